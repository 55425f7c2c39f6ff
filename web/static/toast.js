// The message at the foot of the screen. A "notice" event on the document shows one.

const SHOWN_MILLISECONDS = 6000;
const toast = document.querySelector("#toast");
// A form that the server sent with this page, to undo the act that led here.
const offered = document.querySelector("form.toast");
let fading;

/** It stays while it is pointed at. The styles keep it tappable as it fades, so a late tap hits nothing below. */
function fadeLater(element, milliseconds = SHOWN_MILLISECONDS) {
  clearTimeout(fading);
  fading = setTimeout(() => {
    const pointedAt = matchMedia("(hover: hover)").matches && element.matches(":hover");
    if (pointedAt || element.querySelector(":focus-visible")) fadeLater(element);
    else element.classList.add("gone");
  }, milliseconds);
}

document.addEventListener("notice", ({ detail: { message, undoable } }) => {
  if (offered) offered.hidden = true;
  toast.firstElementChild.textContent = message;
  toast.lastElementChild.hidden = !undoable;
  toast.classList.remove("gone");
  fadeLater(toast);
});

if (offered) fadeLater(offered, 3 * SHOWN_MILLISECONDS);
