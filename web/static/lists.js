// Parts of a page that change in place. Each asks for an ordinary page and takes what it needs from it.

const POLL_MILLISECONDS = 1500;
const OFFERS_PER_RATING = 3;

async function load(address) {
  const response = await fetch(address);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function swap(selector, page) {
  const [old, fresh] = [document, page].map((root) => root.querySelector(selector));
  if (old && fresh && !old.isEqualNode(fresh)) old.replaceWith(fresh);
}

const newCards = (page) => [...page.querySelectorAll(".cards > .card")].filter(({ id }) => !document.getElementById(id));

/** A list of saved, hidden or rated pages shrinks as cards are taken off it, so it goes on after those still in it. */
function continuation(link) {
  const address = new URL(link.href);
  const member = document.querySelector(".cards").dataset.of;
  if (member) {
    const first = Number(new URLSearchParams(location.search).get("offset"));
    const kept = document.querySelectorAll(`.cards [name="${member}"][aria-pressed="true"]`).length;
    address.searchParams.set("offset", first + kept);
  }
  return address;
}

document.addEventListener("click", async (event) => {
  const more = event.target.closest("a[data-more]");
  if (!more || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (more.ariaBusy) return;
  more.ariaBusy = "true";
  const focused = document.activeElement;
  try {
    const page = await load(continuation(more));
    const cards = newCards(page);
    document.querySelector(".cards").append(...cards);
    // The keyboard goes on to the first new card, unless it has gone elsewhere meanwhile.
    if (document.activeElement === focused) cards[0]?.focus({ preventScroll: event.detail > 0 });
    swap(".onward", page);
  } catch {
    location.assign(more.href);
  }
});

// While a profile is new, each rating brings better pages to rate. They go in below the screen's edge: nothing jumps.
let offering = Promise.resolve();
document.addEventListener("statechange", () => {
  const progress = document.querySelector(".progress");
  if (!progress) return;
  offering = offering.then(async () => {
    const page = await load(progress.dataset.address);
    swap(".progress > div", page);
    swap(".progress > a", page);
    if (page.querySelector(".progress > a:not([hidden])")) return;
    const list = document.querySelector(".cards");
    const unseen = [...list.children].find((card) => card.getBoundingClientRect().top > innerHeight) ?? null;
    for (const card of newCards(page).slice(0, OFFERS_PER_RATING)) list.insertBefore(card, unseen);
  }).catch(() => {});
});

// A crawl's progress. The server marks the part with data-poll for as long as it has something to report.
async function poll() {
  const part = document.querySelector("[data-poll]");
  if (!part) return;
  const page = !document.hidden && (await load(part.dataset.poll).catch(() => null));
  if (page && !part.querySelector(":focus-visible, :active")) swap(`#${part.id}`, page);
  setTimeout(poll, POLL_MILLISECONDS);
}
setTimeout(poll, POLL_MILLISECONDS);

document.addEventListener("click", (event) => {
  const { target } = event;
  // The second half of a double click would send a form again, and show the answer to that.
  if (event.detail > 1 && target.closest("form[method=post]:not(.page-state) button")) event.preventDefault();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.matches("input[readonly]")) target.select();
});

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".menu[open]")) target.querySelector(".sheet").scrollIntoView({ block: "nearest" });
}, true);
