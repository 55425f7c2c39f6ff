// Menus, and guards on buttons.

const DOUBLE_TAP_MILLISECONDS = 400;
let last = {};

// The second half of a double click or tap would send a form again, or switch a toggle back.
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!event.detail || !(button?.form?.method === "post" || button?.closest(".toast"))) return;
  const tappedAgain = event.pointerType === "touch" && event.timeStamp - last.time < DOUBLE_TAP_MILLISECONDS;
  const again = button === last.button && (event.detail > 1 || tappedAgain);
  last = { button, time: event.timeStamp };
  if (!again) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.matches("input[readonly]")) target.select();
});

document.querySelector(".bookmarklet")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.dispatchEvent(new CustomEvent("notice", { detail: { message: "Drag it to your bookmarks bar." } }));
});

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".menu[open]")) target.querySelector(".sheet").scrollIntoView({ block: "nearest" });
}, true);

// A picture that cannot be had leaves no broken icon. One may have failed before this script ran.
document.addEventListener("error", ({ target }) => target.matches?.("img") && target.classList.add("failed"), true);
for (const image of document.images) if (image.complete && !image.naturalWidth) image.classList.add("failed");
