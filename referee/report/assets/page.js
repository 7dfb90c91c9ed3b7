// The theme switch, and tables that sort and scroll.

const THEME_KEY = "referee-theme";

/** A browser may forbid storage, and then the choice lasts only as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  const isDark = () => (chosen ? chosen === "dark" : system.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", isDark());
  };
  system.addEventListener("change", apply);
  byId("theme").addEventListener("click", () => {
    chosen = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, chosen));
    apply();
  });
  apply();
}

/** A column sorts by its cells' figures if any has one, and otherwise by their text. */
function sortBy(table, heading) {
  const [body, column] = [table.tBodies[0], heading.cellIndex];
  const hasFigures = [...body.rows].some((row) => "value" in row.cells[column].dataset);
  const opposite = { ascending: "descending", descending: "ascending" };
  const first = heading.dataset.first ?? (hasFigures ? "descending" : "ascending");
  const order = opposite[heading.getAttribute("aria-sort")] ?? first;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const sign = order === "ascending" ? 1 : -1;
  const textOf = (cell) => (cell.querySelector(".name") ?? cell).textContent.trim();
  const compare = (a, b) => {
    if (!hasFigures) return sign * compareNames(textOf(a), textOf(b));
    // A figure that does not exist goes last either way.
    const missing = ("value" in b.dataset) - ("value" in a.dataset);
    return missing || sign * (a.dataset.value - b.dataset.value) || 0;
  };
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
}

function makeSortable(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = html("button", { type: "button" }, heading.textContent);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.replaceChildren(button);
  }
}

/** Keeps `data-more` on the side at which a box cuts its content off, since a phone shows no scroll bar. */
function markCutEdge(box) {
  const mark = () => {
    const cut = box.scrollWidth - box.clientWidth;
    if (cut > 1) box.dataset.more = box.scrollLeft < cut - 1 ? "right" : "left";
    else delete box.dataset.more;
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(mark));
  for (const each of [box, ...box.children]) observer.observe(each);
  box.addEventListener("scroll", mark, { passive: true });
}

document.documentElement.classList.add("scripted");
setUpTheme();
document.querySelectorAll("table.sortable").forEach(makeSortable);
document.querySelectorAll(".scrolls, .links").forEach(markCutEdge);
