// Shows what the controls come to, in words and as an expression. Only the latest answer is shown, and never over what
// has been typed since.

let latest;
document.addEventListener("change", async ({ target: { form } }) => {
  if (!form?.dataset.preview) return;
  const field = document.querySelector("#expression textarea");
  const typed = field.value;
  const asked = (latest = fetch(`${form.dataset.preview}&${new URLSearchParams(new FormData(form))}`));
  const html = await asked.then((response) => !response.redirected && response.text()).catch(() => "");
  if (!html || asked !== latest) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  const problem = page.querySelector(".problem");
  const meaning = document.querySelector("#preview");
  meaning.classList.toggle("alarm", Boolean(problem));
  meaning.replaceChildren(...((problem ?? page.querySelector("#preview"))?.childNodes ?? []));
  if (!problem && field.value === typed) field.value = page.querySelector("#expression textarea")?.value ?? typed;
});
