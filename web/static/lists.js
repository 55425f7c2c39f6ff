// Keeping your place in a list: More, and an address that leads back to the same cards.

const STALE_MILLISECONDS = 3_600_000;
const list = document.querySelector(".cards[data-address]");

/** Changes fields of this history entry's address. A null removes one. */
function setAddress(fields, base = location.href) {
  const address = new URL(base, location.href);
  for (const [name, value] of Object.entries(fields)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  history.replaceState(null, "", address);
}

function returnToCard() {
  const asked = new URLSearchParams(location.search);
  const card = document.getElementById(`page-${asked.get("at")}`);
  setAddress({}, list.dataset.address);
  if (card) {
    card.focus({ preventScroll: true });
    const { top, bottom } = card.querySelector("h2").getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) card.scrollIntoView({ block: "center" });
  } else if (asked.has("list") && asked.get("list") !== new URLSearchParams(location.search).get("list")) {
    scrollTo(0, 0); // A fresh list has replaced an old one, whose scroll position means nothing here.
  }
}

async function showMore(link, byKeyboard) {
  const focused = document.activeElement;
  const response = await fetch(link.href).catch(() => null);
  const html = response?.ok && !response.redirected ? await response.text().catch(() => "") : "";
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.querySelector("main")) {
    const cause = response ? "Reload the page and try again." : "Likelier cannot be reached.";
    link.nextElementSibling.textContent = `No more cards could be loaded. ${cause}`;
    return;
  }
  const cards = [...page.querySelectorAll(".cards > .card")].filter(({ id }) => !document.getElementById(id));
  list.append(...cards);
  // The keyboard goes on to the first new card, unless it has gone elsewhere meanwhile.
  if (document.activeElement === focused) cards[0]?.focus({ preventScroll: !byKeyboard });
  link.parentElement.replaceWith(page.querySelector(".onward") ?? "");
  const address = page.querySelector(".cards")?.dataset.address;
  if (!address) return;
  setAddress({ start: new URLSearchParams(location.search).get("start") }, address);
  list.dataset.address = location.href;
}

if (list) {
  // Showing a page comes before the browser restores its scroll position, and an animation frame after.
  addEventListener("pageshow", () => requestAnimationFrame(returnToCard));

  list.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
    const card = target.closest("h2 a")?.closest(".card");
    if (card && !(ctrlKey || metaKey || shiftKey)) setAddress({ at: card.dataset.page }, list.dataset.address);
  });

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-more]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.hasAttribute("aria-busy")) return;
    link.setAttribute("aria-busy", "true");
    link.nextElementSibling.textContent = "";
    await showMore(link, event.detail === 0);
    link.removeAttribute("aria-busy");
  });

  // A phone keeps a tab for days without reloading it.
  let hiddenAt = Infinity;
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) hiddenAt = Date.now();
    else if (Date.now() - hiddenAt > STALE_MILLISECONDS) document.querySelector(".stale").hidden = false;
  });
}
