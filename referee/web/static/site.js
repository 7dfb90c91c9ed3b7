// Parts of a page that keep themselves up to date, and a check before a form is sent.

const SCROLLING = ".scrolls, .bounded";
const liveParts = () => [...document.querySelectorAll("[data-live]")];
/** By id, each part as the server last sent it. */
const received = new Map();

function replacePart(part, fresh) {
  const sorted = [...part.querySelectorAll("table.sortable")].map((table) => table.querySelector("[aria-sort]"));
  const scrolled = [...part.querySelectorAll(SCROLLING)].map((box) => [box.scrollLeft, box.scrollTop]);
  part.replaceWith(fresh);
  fresh.querySelectorAll("table.sortable").forEach((table, index) => {
    makeSortable(table);
    const before = sorted[index];
    const heading = before && table.tHead.rows[0].cells[before.cellIndex];
    // A heading has two orders, so it takes two turns at most.
    for (let turn = 0; heading && turn < 2; turn++) {
      if (heading.getAttribute("aria-sort") !== before.getAttribute("aria-sort")) sortBy(table, heading);
    }
  });
  fresh.querySelectorAll(SCROLLING).forEach((box, index) => box.scrollTo(...(scrolled[index] ?? [0, 0])));
  fresh.querySelectorAll(".scrolls").forEach(markCutEdge);
  fresh.querySelectorAll(".output").forEach((box) => box.scrollTo(0, box.scrollHeight));
}

/** Somebody who is selecting text or moving through it by keyboard is not disturbed. */
function isInUse(part) {
  const selection = getSelection();
  const selecting = !selection.isCollapsed && part.contains(selection.anchorNode);
  return selecting || part.querySelector(":focus-visible") !== null;
}

async function refresh() {
  const answer = await fetch(location.href);
  if (!answer.ok || answer.redirected) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of liveParts()) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.outerHTML === received.get(part.id) || isInUse(part)) continue;
    received.set(part.id, fresh.outerHTML);
    replacePart(part, fresh);
  }
}

async function keepUpToDate() {
  while (liveParts().length) {
    const seconds = Math.min(...liveParts().map((part) => part.dataset.live));
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    // The server may be restarting, and then the next round will do.
    if (!document.hidden) await refresh().catch(() => {});
  }
}

for (const input of document.querySelectorAll("input[data-most-bytes]")) {
  input.addEventListener("change", () => {
    input.setCustomValidity(input.files[0]?.size > input.dataset.mostBytes ? input.dataset.tooLarge : "");
    if (input.files.length) input.reportValidity();
  });
}
// A refused form is answered at its own address, where a reload would send it again.
const refusal = document.querySelector(".refusal");
if (refusal) history.replaceState(null, "", refusal.dataset.page);
keepUpToDate();
