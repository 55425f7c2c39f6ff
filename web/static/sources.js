// While a crawl runs, and once more when it ends, the parts marked data-live are brought up to date in place.

const REFRESH_MILLISECONDS = 2000;

const isCrawling = (page) => Boolean(page.querySelector("#crawl[data-poll]"));
const isInUse = (part) => part.matches(":has(:focus-visible, :active, [open]), [open]");

/** Replaces the children that changed, and says whether one had to be left because it is in use. */
function update(part, fresh) {
  const sameShape = part.children.length === fresh.children.length;
  const pairs = sameShape ? [...part.children].map((child, n) => [child, fresh.children[n]]) : [[part, fresh]];
  const changed = pairs.filter(([old, latest]) => !old.isEqualNode(latest));
  const free = changed.filter(([old]) => !isInUse(old));
  for (const [old, latest] of free) old.replaceWith(latest);
  return free.length < changed.length;
}

async function refresh() {
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  let again = !response;
  if (response?.ok && !response.redirected) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(part.id);
      if (fresh && update(part, fresh)) again = true;
    }
    again ||= isCrawling(page);
  }
  if (again) setTimeout(refresh, REFRESH_MILLISECONDS);
}

if (isCrawling(document)) setTimeout(refresh, REFRESH_MILLISECONDS);
