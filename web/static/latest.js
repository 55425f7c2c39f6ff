// Keeps Latest's unread counts true as entries are read.

const chooser = document.querySelector("[data-counts]");
let latest;

async function recount() {
  const asked = (latest = fetch(chooser.dataset.counts).then((response) => (response.ok ? response.json() : null)));
  const counts = await asked.catch(() => null);
  if (!counts || asked !== latest) return;
  for (const counter of document.querySelectorAll("[data-count]")) {
    const count = counts[counter.dataset.count];
    counter.textContent = count ? count.toLocaleString("en") : (counter.dataset.zero ?? "");
  }
}

for (const name of ["statechange", "staterefresh"]) document.addEventListener(name, recount);
