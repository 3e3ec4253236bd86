// Conveniences only: every page works without this script.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if (event.key === "/" && !typing) {
    event.preventDefault();
    document.querySelector("input[type=search]")?.focus();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.requestSubmit();
  }
});

// In a table wider than the page, bring the marked cell into view.
for (const cell of document.querySelectorAll("td.marked")) {
  const frame = cell.closest(".scroll");
  frame.scrollLeft = cell.offsetLeft - frame.clientWidth / 2;
}

// The same for the ranked column, which among horizons may be the last.
for (const cell of document.querySelectorAll("th.ranked")) {
  const frame = cell.closest(".scroll");
  frame.scrollLeft = cell.offsetLeft + cell.offsetWidth - frame.clientWidth;
}

// Back may bring a page out of the browser's memory with what was typed after it was shown.
window.addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  for (const form of document.querySelectorAll("form[autocomplete=off]")) form.reset();
});

// A menu lies over the ranking, so it closes at a click elsewhere or at Escape.
function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
}
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

// After a click on a table's heading, typing replaces its name.
const named = document.querySelector(".mender input[autofocus]");
named?.setSelectionRange(0, named.value.length);
