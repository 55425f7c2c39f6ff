// Menus, and guards on buttons.

document.addEventListener("click", (event) => {
  const { target } = event;
  // The second half of a double click would send a form again, and show the answer to that.
  if (event.detail > 1 && target.closest("form[method=post]:not(.page-state) button")) event.preventDefault();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.matches("input[readonly]")) target.select();
});

document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".menu[open]")) target.querySelector(".sheet").scrollIntoView({ block: "nearest" });
}, true);
