// The reading view: wide blocks, and the player.

// What scrolls sideways must be reachable by keyboard.
const watchWidth = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
for (const block of document.querySelectorAll('.prose :is(pre, table, math[display="block"])')) watchWidth.observe(block);
for (const cell of document.querySelectorAll(".prose :is(th, td)")) cell.classList.toggle("wordy", cell.textContent.length > 30);
for (const image of document.querySelectorAll(".prose img:not([alt])")) image.alt = image.closest("a") ? "Image" : "";

// Some links load this page again, as Play does. Back should still lead to the list.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-replace]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.replace(link.href);
});

const media = document.querySelector(".player :is(audio, video)");
if (media) {
  const position = `position ${document.querySelector(".reading").dataset.page}`;
  const speed = document.querySelector(".player select");
  const reportFailure = () => {
    document.querySelector(".player .alarm").textContent = "This browser could not play it. Try opening the file.";
  };
  if (media.error) reportFailure();
  media.addEventListener("error", reportFailure);

  media.currentTime = Number(localStorage.getItem(position));
  media.addEventListener("timeupdate", () => media.ended || localStorage.setItem(position, Math.floor(media.currentTime)));
  media.addEventListener("ended", () => localStorage.removeItem(position));

  speed.parentElement.hidden = false;
  speed.value = localStorage.getItem("speed") ?? "1";
  media.playbackRate = media.defaultPlaybackRate = Number(speed.value);
  speed.addEventListener("change", () => localStorage.setItem("speed", (media.playbackRate = Number(speed.value))));
}
