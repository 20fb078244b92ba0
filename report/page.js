"use strict";

// Maximum distance in pixels from the pointer to a marker whose tooltip is shown.
const MAX_TOOLTIP_DISTANCE = 24;

const tooltip = document.getElementById("tooltip");

// Sorts a table by the column of header: numbers descending, text ascending.
// A repeated call reverses the order. Missing values are always last.
function sortTable(header) {
  const table = header.closest("table");
  const isNumeric = header.classList.contains("numeric");
  const previousOrder = header.getAttribute("aria-sort");
  const isAscending = previousOrder ? previousOrder === "descending" : !isNumeric;
  for (const other of table.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isAscending ? "ascending" : "descending");

  const collator = new Intl.Collator(undefined, { numeric: true });
  const entries = Array.from(table.tBodies[0].rows, (row) => {
    const cell = row.cells[header.cellIndex];
    return { row, key: isNumeric ? cell.dataset.value : cell.textContent };
  });
  entries.sort((a, b) => {
    if (!a.key || !b.key) return !a.key - !b.key;
    return (isNumeric ? a.key - b.key : collator.compare(a.key, b.key)) * (isAscending ? 1 : -1);
  });
  for (const { row } of entries) table.tBodies[0].append(row);
}

// Returns the SVG title of the marker nearest to the pointer, or null.
function findNearestTitle(event) {
  let nearestTitle = null;
  let minDistance = MAX_TOOLTIP_DISTANCE;
  for (const title of event.target.closest("svg")?.querySelectorAll("title") ?? []) {
    const box = title.parentNode.getBoundingClientRect();
    const distance = Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
    if (distance <= minDistance) {
      nearestTitle = title;
      minDistance = distance;
    }
  }
  return nearestTitle;
}

// Replaces the browser's tooltips, which touch screens do not show.
function updateTooltip(event) {
  const title = findNearestTitle(event);
  tooltip.hidden = !title;
  if (!title) return;
  tooltip.textContent = title.textContent;
  tooltip.style.left = "0";
  const maxLeft = document.documentElement.clientWidth - tooltip.offsetWidth - 4;
  const left = Math.min(event.clientX - tooltip.offsetWidth / 2, maxLeft);
  tooltip.style.left = `${Math.max(4, left)}px`;
  tooltip.style.top = `${event.clientY - tooltip.offsetHeight - 14}px`;
}

document.addEventListener("click", (event) => {
  const header = event.target.closest("th[scope=col]");
  if (header) sortTable(header);
  updateTooltip(event);
});
document.addEventListener("mousemove", updateTooltip);
document.addEventListener("scroll", () => { tooltip.hidden = true; });
