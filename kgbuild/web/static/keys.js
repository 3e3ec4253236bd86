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
