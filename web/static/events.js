// Tells the server which cards were on screen and which pages were opened, in batches.

const SEEN_MILLISECONDS = 1000;
const OPENED_MILLISECONDS = 3000;
const BATCH_MILLISECONDS = 4000;
const MAX_BATCH = 200;

const address = document.body.dataset.events;
const waiting = { seen: new Set(), opened: new Set(), read: new Set() };
let timer;

async function send() {
  clearTimeout(timer);
  timer = null;
  const batch = Object.entries(waiting).map(([name, pages]) => [name, [...pages].slice(0, MAX_BATCH)]);
  if (batch.every(([, pages]) => !pages.length)) return;
  for (const [name, pages] of batch) for (const page of pages) waiting[name].delete(page);
  const response = await fetch(address, { method: "POST", body: new URLSearchParams(batch), keepalive: true }).catch(() => null);
  // What could not be stored goes with the next batch.
  if (!response || response.status >= 500) for (const [name, pages] of batch) for (const page of pages) waiting[name].add(page);
  else if (batch.some(([name, pages]) => name !== "seen" && pages.length)) document.dispatchEvent(new Event("stalestate"));
}

function note(name, page) {
  waiting[name].add(page);
  if (name === "seen") timer ??= setTimeout(send, BATCH_MILLISECONDS);
  else send();
}

addEventListener("pagehide", send);
document.addEventListener("visibilitychange", () => document.hidden && send());

/** Calls `then` once an element has stayed in view for so long, in a tab that is being looked at. Gives `watch`. */
function whenDweltOn(milliseconds, then, options) {
  const timers = new Map();
  const watched = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, intersectionRatio } of entries) {
      clearTimeout(timers.get(target));
      if (intersectionRatio > 0 && intersectionRatio >= options.threshold) timers.set(target, setTimeout(done, milliseconds, target));
    }
  }, options);

  function done(element) {
    watched.delete(element);
    observer.unobserve(element);
    then(element);
  }

  function restart() {
    observer.disconnect();
    for (const running of timers.values()) clearTimeout(running);
    if (!document.hidden) for (const element of watched) observer.observe(element);
  }
  document.addEventListener("visibilitychange", restart);

  return (element) => {
    watched.add(element);
    if (!document.hidden) observer.observe(element);
  };
}

// A card is seen by its title, clear of a phone's tabs. Only lists that offer pages count: Saved is not passed over.
const list = document.querySelector('.cards:is([data-kind="picks"], [data-kind="latest"])');
if (list) {
  const options = { threshold: 0.9, rootMargin: "0px 0px -70px 0px" };
  const watch = whenDweltOn(SEEN_MILLISECONDS, (title) => note("seen", title.closest(".card").dataset.page), options);
  const watchCards = (cards) => cards.forEach((card) => watch(card.querySelector("h2")));
  watchCards([...list.children]);
  new MutationObserver((changes) => changes.forEach(({ addedNodes }) => watchCards(addedNodes))).observe(list, { childList: true });
}

// The server records an open when it is asked for the article. It cannot see a visit to the original.
for (const kind of ["click", "auxclick"]) {
  document.addEventListener(kind, ({ target, button }) => {
    const page = target.closest("a[data-original]")?.dataset.original;
    if (page && button < 2) note("opened", page);
  });
}

const article = document.querySelector(".reading");
if (article) {
  const { page } = article.dataset;
  const here = new URL(location.href);
  if ("openPending" in article.dataset) {
    // Someone who steps through a list may only be skipping past this page.
    const stepped = here.searchParams.get("via") === "step";
    if (stepped) note("read", page);
    whenDweltOn(stepped ? OPENED_MILLISECONDS : 0, () => note("opened", page), { threshold: 0 })(article);
  }
  here.searchParams.set("via", "return");
  history.replaceState(null, "", here);
  for (const link of document.querySelectorAll("a[data-step]")) link.search += "&via=step";
}
