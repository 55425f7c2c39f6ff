// The keyboard. Keys press controls that are on the page, so a key can do nothing that a click cannot.

const CARD_CONTROLS = {
  0: ".unrate",
  s: '[name="saved"]',
  h: '[name="hidden"]',
  m: '[name="read"]',
  o: "h2 a",
  v: ".site",
  t: ".tweaks > summary",
  ...Object.fromEntries([1, 2, 3, 4, 5].map((stars) => [stars, `.stars [value="${stars}"]`])),
};
// A dialog holds the focus for a moment after it closes, and a key pressed then is meant for the page.
const TAKES_KEYS = ":is(input, select, textarea):not(dialog *), dialog[open]";
const PREFIX_MILLISECONDS = 1500;
let prefixedAt = -Infinity;

const cards = () => [...document.querySelectorAll(".card")];

/** Whether a card's title can be seen: on the screen, and under neither the progress bar nor a phone's tabs. */
function inView(card) {
  const { top, bottom } = card.querySelector("h2").getBoundingClientRect();
  const tabs = document.querySelector(".places");
  const floor = getComputedStyle(tabs).position === "fixed" ? tabs.getBoundingClientRect().top : innerHeight;
  const ceiling = Math.max(0, document.querySelector(".progress")?.getBoundingClientRect().bottom ?? 0);
  const middle = (top + bottom) / 2;
  return middle > ceiling && middle < floor;
}

/** The card that has the focus, while it is on the screen. */
function focusedCard() {
  const card = document.activeElement.closest(".card");
  return card && inView(card) ? card : null;
}

function select(card) {
  document.querySelector(".card.current")?.classList.remove("current");
  card.classList.add("current");
  card.focus({ preventScroll: true });
}

function move(step) {
  const all = cards();
  const from = focusedCard();
  const to = from ? all[all.indexOf(from) + step] : (all.find(inView) ?? all[0]);
  if (to) {
    select(to);
    to.scrollIntoView({ block: "nearest" });
  } else if (step > 0) document.querySelector("[data-more]")?.click();
}

/** If the chosen card has been scrolled away, the key acts on nothing, and only chooses a card that can be seen. */
function pressOnCard(key) {
  const reading = document.querySelector(".reading");
  const scrolledAway = document.activeElement.closest(".card") && !focusedCard();
  const card = reading ?? focusedCard() ?? cards().find(inView);
  const control = card?.querySelector(CARD_CONTROLS[key]);
  if (!control) return;
  if (!reading) select(card);
  if (scrolledAway) return;
  if (key === "t") control.focus();
  control.click();
}

function closeMenu() {
  const menu = document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.firstElementChild.focus();
}

/** In a field on this page: words typed while another page loaded would be taken for keys, and rate or hide a card. */
function search() {
  const field = document.querySelector('[type="search"]');
  field?.closest("dialog")?.showModal();
  field?.focus();
  field?.select();
}

function press({ key, target, timeStamp }) {
  const prefixed = timeStamp - prefixedAt < PREFIX_MILLISECONDS;
  prefixedAt = key === "g" ? timeStamp : -Infinity;
  const link = document.querySelector(`:not([hidden]) > [data-key="${CSS.escape(prefixed ? `g ${key}` : key)}"]`);
  if (link) link.click();
  else if (prefixed) return false;
  else if (key === "/") search();
  else if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "Enter" && target.matches(".card")) pressOnCard("o");
  else if (key in CARD_CONTROLS) pressOnCard(key);
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return closeMenu();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(TAKES_KEYS)) return;
  if (event.repeat && !(["j", "k"].includes(event.key) && cards().length)) return;
  if (press(event)) event.preventDefault();
});

document.addEventListener("focusout", ({ target, relatedTarget }) => {
  const card = target.closest?.(".card");
  if (card && !card.contains(relatedTarget)) card.classList.remove("current");
});

window.addEventListener("pagehide", () => document.querySelector("dialog[open]")?.close());

const help = document.querySelector('[data-key="?"]');
if (help) {
  help.hidden = false;
  help.addEventListener("click", () => document.querySelector(".keys").showModal());
}
