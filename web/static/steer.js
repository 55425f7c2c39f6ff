// The wishes as an expression. Only the latest answer is shown, and never over what has been typed since.

let latest;
document.addEventListener("change", async ({ target: { form } }) => {
  if (!form?.dataset.preview) return;
  const field = document.querySelector("#preview textarea");
  const typed = field.value;
  const asked = (latest = fetch(`${form.dataset.preview}&${new URLSearchParams(new FormData(form))}`));
  const html = await asked.then((response) => response.ok && !response.redirected && response.text()).catch(() => "");
  if (!html || asked !== latest) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  document.querySelector("#preview p").replaceWith(page.querySelector("#preview p"));
  if (field.value === typed) field.value = page.querySelector("#preview textarea").value;
});
