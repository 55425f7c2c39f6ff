// Parts of a page that update themselves. Each asks for an ordinary page and takes what it needs from it.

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
    const offers = [...page.querySelectorAll(".card")].filter(({ id }) => !document.getElementById(id));
    for (const card of offers.slice(0, OFFERS_PER_RATING)) list.insertBefore(card, unseen);
  }).catch(() => {});
});

// The server marks a part with data-poll for as long as it has something to report. Elements marked data-follows are
// updated with it, if the answer has one with the same id.
async function poll() {
  const part = document.querySelector("[data-poll]");
  if (!part) return;
  const page = !document.hidden && (await load(part.dataset.poll).catch(() => null));
  const inUse = (element) => element.querySelector(":focus-visible, :active");
  if (page && !inUse(part)) {
    for (const element of [part, ...document.querySelectorAll("[data-follows]")]) {
      if (!inUse(element)) swap(`#${element.id}`, page);
    }
  }
  setTimeout(poll, POLL_MILLISECONDS);
}
setTimeout(poll, POLL_MILLISECONDS);

// A part marked data-load is slow to make, and is fetched only when the reader comes near it.
for (const part of document.querySelectorAll("[data-load]")) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    load(part.dataset.load).then((page) => swap(`#${part.id}`, page), () => {});
  }, { rootMargin: "100%" });
  observer.observe(part);
}
