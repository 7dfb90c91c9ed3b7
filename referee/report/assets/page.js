// The theme switch and the sortable tables.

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

function sortBy(table, heading) {
  const opposite = { ascending: "descending", descending: "ascending" };
  const order = opposite[heading.getAttribute("aria-sort")] ?? heading.dataset.first ?? "descending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const sign = order === "ascending" ? 1 : -1;
  const compare = (a, b) => {
    if (a.tagName === "TH") return sign * a.textContent.localeCompare(b.textContent);
    // A figure that does not exist goes last either way.
    const missing = ("value" in b.dataset) - ("value" in a.dataset);
    return missing || sign * (a.dataset.value - b.dataset.value) || 0;
  };
  const [body, column] = [table.tBodies[0], heading.cellIndex];
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
}

function makeSortable(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = html("button", { type: "button" }, heading.textContent);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.replaceChildren(button);
  }
}

document.documentElement.classList.add("scripted");
setUpTheme();
document.querySelectorAll("table.sortable").forEach(makeSortable);
