// A card's controls without a reload. The page changes at once, and changes back if the server refuses.

const MAX_PAGES = 1000;
const AFFECTS_OTHER_CARDS = ["mute_site", "mute_author", "source_level"];
// An act sets one control of a form, `from` one state `to` another. A state is a `value`, which may be `imported`.
const unanswered = [];
const undos = [];
// Acts are sent one at a time, so that the last click is also the last to be stored. Gives false if the last failed.
let sending = Promise.resolve();

function say(message, { undoable = false } = {}) {
  document.dispatchEvent(new CustomEvent("notice", { detail: { message, undoable } }));
}

/** A control is one button that toggles, or several of which at most one is pressed. */
const buttonsOf = (form, name) => [...form.elements].filter((one) => one.name === name && one.hasAttribute("aria-pressed"));

/** What a control shows, as the value that would set it. */
function shown(form, name) {
  const buttons = buttonsOf(form, name);
  const pressed = buttons.find((button) => button.getAttribute("aria-pressed") === "true");
  if (!pressed) return "0";
  return buttons.length > 1 ? pressed.value : "1";
}

function show(form, name, value) {
  const buttons = buttonsOf(form, name);
  for (const button of buttons) {
    if (buttons.length === 1) button.value = value === "1" ? "0" : "1";
    button.setAttribute("aria-pressed", value === (buttons.length > 1 ? button.value : "1"));
  }
}

async function post({ form, name, to }) {
  const body = new URLSearchParams(new FormData(form));
  body.set(name, to.value);
  if (to.imported) body.set("imported", "1");
  const options = { method: "POST", body, headers: { Accept: "application/json" }, keepalive: true };
  const response = await fetch(form.action, options).catch(() => null);
  if (!response) return { message: "Likelier cannot be reached. Try again when it is running." };
  return response.json().catch(() => ({ message: "Reload the page and try again." }));
}

const actsOn = ({ form, name }) => unanswered.filter((act) => act.form === form && act.name === name);

async function store(act) {
  const { message, before } = await (act.answer ??= post(act));
  unanswered.shift();
  const [next] = actsOn(act);
  const stored = before ? act.to : act.from;
  if (next) Object.assign(next.from, stored);
  else show(act.form, act.name, stored.value);
  if (!before) {
    if (act.undone) undos.push(act.undone);
    else if (undos.includes(act)) undos.splice(undos.indexOf(act), 1);
    say(`Not stored. ${message}`);
    return false;
  }
  // An undo that is already waiting shares this object, and so puts back what the server really had.
  Object.assign(act.from, before);
  say(message, { undoable: !act.undone });
  act.form.dispatchEvent(new CustomEvent("statechange", { bubbles: true }));
  if (AFFECTS_OTHER_CARDS.includes(act.name)) refresh();
  return true;
}

function change(act) {
  act.from = { value: shown(act.form, act.name) };
  show(act.form, act.name, act.to.value);
  unanswered.push(act);
  sending = sending.then(() => store(act));
  return act;
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".page-state") || !event.submitter) return;
  event.preventDefault();
  const menu = event.submitter.closest(".menu[open]");
  if (menu) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
  undos.push(change({ form: event.target, name: event.submitter.name, to: { value: event.submitter.value } }));
});

document.querySelector("#toast button").addEventListener("click", () => {
  const undone = undos.pop();
  if (undone) change({ form: undone.form, name: undone.name, to: undone.from, undone });
  else say("Nothing to undo.");
});

// A link or a form waits for the acts before it, so that the next page shows them and a failure is seen.
window.addEventListener("click", async (event) => {
  const control = event.target.closest("a[href]:not([target]), form:not(.page-state, [method=dialog]) button");
  if (!control || !unanswered.length || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.detail < 2 && (await sending) !== false) control.click();
}, true);

// Closing or reloading cannot be made to wait, so each control's last act goes at once.
window.addEventListener("pagehide", () => {
  for (const act of unanswered) {
    const last = actsOn(act).at(-1);
    act.answer ??= last.answer ??= post(last);
  }
});

/** Shows what the server holds now, after the acts that are waiting. */
function refresh() {
  const forms = [...document.querySelectorAll(".page-state")].slice(-MAX_PAGES);
  if (!forms.length) return;
  const pages = forms.map((form) => form.elements.page.value).join(",");
  sending = sending.then(async () => {
    const answer = fetch(`${forms[0].action}&pages=${pages}`);
    const states = await answer.then((response) => response.json()).catch(() => ({}));
    for (const form of forms) {
      for (const [name, value] of Object.entries(states[form.elements.page.value] ?? {})) {
        if (!actsOn({ form, name }).length) show(form, name, value);
      }
    }
    document.dispatchEvent(new CustomEvent("staterefresh"));
  });
}

// Back restores a list as it was left, and another tab may have changed one of its pages.
window.addEventListener("pageshow", (event) => {
  if (event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") refresh();
});
document.addEventListener("visibilitychange", () => document.hidden || refresh());
document.addEventListener("stalestate", refresh);
