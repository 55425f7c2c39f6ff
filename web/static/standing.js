// Rating, saving and hiding without a reload. The page changes at once, and changes back if the server refuses.

const toast = document.querySelector(".toast");
const undoButton = toast.querySelector("button");
const undos = [];
const TOAST_MILLISECONDS = 6000;
let fading;
let sending = Promise.resolve();

function say(message, { undoable = false } = {}) {
  toast.firstElementChild.textContent = message;
  undoButton.hidden = !undoable;
  clearTimeout(fading);
  if (message) fading = setTimeout(say, TOAST_MILLISECONDS, "");
}

/** What a form shows for `stars`, `saved` or `hidden`, as the value that would set it. */
function shown(form, name) {
  const pressed = form.querySelector(`[name="${name}"][aria-pressed="true"]`);
  if (!pressed) return "0";
  return name === "stars" ? pressed.value : "1";
}

function show(form, name, value) {
  for (const button of form.querySelectorAll(`[name="${name}"][aria-pressed]`)) {
    if (name !== "stars") button.value = value === "1" ? "0" : "1";
    button.setAttribute("aria-pressed", value === (name === "stars" ? button.value : "1"));
  }
}

async function post(form, name, value, imported) {
  const body = new URLSearchParams(new FormData(form));
  body.set(name, value);
  if (imported) body.set("imported", "1");
  const options = { method: "POST", body, headers: { Accept: "application/json" }, keepalive: true };
  const response = await fetch(form.action, options).catch(() => {
    throw new Error("Likelier cannot be reached. Try again when it is running.");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok || !answer) throw new Error(answer?.message ?? "Reload the page and try again.");
  return answer;
}

function change(form, name, value, { undoable = false, imported = false }) {
  const before = shown(form, name);
  show(form, name, value);
  // One at a time, so that the last click is also the last to be stored.
  sending = sending.then(async () => {
    try {
      const answer = await post(form, name, value, imported);
      if (undoable) undos.push([form, name, before, { imported: answer.imported }]);
      say(answer.message, { undoable });
      form.dispatchEvent(new CustomEvent("standing", { bubbles: true, detail: name }));
    } catch (error) {
      show(form, name, before);
      say(`Not stored. ${error.message}`);
    }
  });
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".standing") || !event.submitter) return;
  event.preventDefault();
  change(event.target, event.submitter.name, event.submitter.value, { undoable: true });
});

undoButton.addEventListener("click", async () => {
  await sending;
  if (undos.length) change(...undos.pop());
  else say("Nothing to undo.");
});

// Back restores a list as it was left, which may be before one of its pages was rated in the reading view.
window.addEventListener("pageshow", async (event) => {
  const forms = [...document.querySelectorAll(".standing")];
  const restored = event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (!restored || !forms.length) return;
  const pages = forms.map((form) => form.elements.page.value).join(",");
  const query = new URLSearchParams({ profile: forms[0].elements.profile.value, pages });
  const standings = await fetch(`${forms[0].action}?${query}`).then((response) => response.json()).catch(() => ({}));
  for (const form of forms) {
    for (const [name, value] of Object.entries(standings[form.elements.page.value] ?? {})) show(form, name, `${value}`);
  }
});
