// The table of a model whose export has cells: a row for each file, and the doubtful ones first.

import { busy, byId, element, inTurn, json } from "./client.js";
import { open } from "./opening.js";
import { isSame, modelShown, on, percent, rowAt, select, shortened, shown } from "./shown.js";

const DOUBTS_SHOWN = 12;
// The cells of each document, with the version that they are from.
const tables = new Map();
// Rows keep their ranks until another model's table is shown, so that none moves while it is corrected.
let ranked = { model: null, ranks: new Map() };
let fetching = null;

// A file with many rows has them shown only while it is open.
function rowsOfAll() {
  return (modelShown()?.documents ?? []).flatMap(({ id, name }) => {
    const { headings, rows = [] } = tables.get(id)?.cells ?? {};
    if (String(headings) !== String(shown.view.cells.headings) || (rows.length > 1 && id !== shown.view.id)) return [];
    return rows.map(([n, cells]) => {
      // An empty cell is looked for where its row has other values.
      const near = cells.findLast((cell) => cell.spans.length);
      const own = cells.map((cell, column) => ({ ...cell, id, name, near, key: `${id} ${n} ${column}`, heading: headings[column] }));
      return { key: `${id} ${n}`, name, n, cells: own };
    });
  });
}

const doubtfulCells = (rows) => rows.flatMap((row) => row.cells).filter((cell) => cell.doubtful).sort((a, b) => a.confidence - b.confidence);

function draw() {
  const { view } = shown;
  byId("table").hidden = !view?.cells;
  if (!view?.cells) return;
  if (ranked.model !== view.model) ranked = { model: view.model, ranks: new Map() };
  const [rows, { ranks }] = [rowsOfAll(), ranked];
  for (const { key, cells } of rows) {
    if (!ranks.has(key)) ranks.set(key, Math.min(1, ...cells.filter((cell) => cell.doubtful).map((cell) => cell.confidence)));
  }
  rows.sort((a, b) => ranks.get(a.key) - ranks.get(b.key));
  const isMixed = rows.some((row) => row.cells[0]?.id !== view.id);
  const head = element("tr", {}, ...[isMixed ? "File" : "Row", ...view.cells.headings].map((text) => element("th", {}, text)));
  const body = rows.map(({ name, n, cells }) => element(
    "tr", { className: isMixed && cells[0]?.id === view.id ? "current" : "" },
    element("th", {}, isMixed ? shortened(name, 28) : String(n + 1)), ...cells.map(cellElement),
  ));
  const more = view.cells.left ? [element("caption", {}, `${view.cells.left} more rows, none of them more doubtful, are in the download.`)] : [];
  byId("table").replaceChildren(element("table", {}, ...more, element("thead", {}, head), element("tbody", {}, ...body)));
  drawDoubts(doubtfulCells(rows));
  drawChoice();
}

function cellElement(cell) {
  const title = [cell.value, `${percent(cell.confidence)} sure`, cell.note].filter(Boolean).join("\n");
  const onclick = () => inTurn(() => goTo(cell));
  return element("td", { cell, title, onclick, className: cell.doubtful ? "doubtful" : "" }, element("bdi", {}, shortened(cell.value, 60)));
}

function drawDoubts(cells) {
  byId("review-title").textContent = `Doubtful cells: ${cells.length || "none"}`;
  byId("review").replaceChildren(...cells.slice(0, DOUBTS_SHOWN).map((cell) => element("li", {}, element(
    "a", { href: "#rows", title: cell.name, onclick: (event) => (event.preventDefault(), inTurn(() => goTo(cell))) },
    element("b", {}, percent(cell.confidence)), element("bdi", {}, cell.value || "(empty)"),
    element("span", { className: "chip plain" }, cell.heading),
  ))));
}

function drawChoice(from) {
  const { selected, view } = shown;
  const holds = ({ id, label, spans }) => id === view.id && spans.some(([start, end]) => isSame(selected, { start, end, label }));
  const all = [...byId("table").querySelectorAll("td")];
  const own = all.find((each) => holds(each.cell));
  // Another cell's span, once it is selected, is no longer a value for the cell before it.
  if (own && from && own.cell.key !== shown.cell?.key) shown.cell = { ...own.cell, span: selected, place: selected };
  const chosen = all.find((each) => each.cell.key === shown.cell?.key) ?? own;
  for (const each of all) each.classList.toggle("chosen", each === chosen);
  chosen?.scrollIntoView({ block: "nearest" });
}

async function goTo(cell, instead) {
  const filled = cell.spans.length ? cell : cell.near;
  await open(cell.id, { at: filled && [...filled.spans[0], filled.label], instead });
  const place = shown.selected;
  shown.cell = { ...cell, place, span: filled === cell && place?.label === cell.label ? place : null };
  select(filled === cell ? place : null);
}

// Go to the doubtful cell after the one that is being corrected, if there is one.
export function nextCell() {
  const cells = shown.view.cells ? doubtfulCells(rowsOfAll()) : [];
  const next = cells[(cells.findIndex((cell) => cell.key === shown.cell?.key) + 1) % cells.length];
  return next && goTo(next);
}

// Begin at the least sure of the doubtful cells of these documents, one of which has just been opened.
export async function firstCell(ids = [shown.view?.id]) {
  if (!shown.view?.cells) return;
  if (ids.length > 1) await fetching;
  const first = doubtfulCells(rowsOfAll()).find(({ id }) => ids.includes(id));
  if (first) await goTo(first, true);
}

// The cell that is being corrected, as it is now.
export function currentCell() {
  return rowsOfAll().flatMap((row) => row.cells).find(({ key }) => key === shown.cell.key) ?? shown.cell;
}

// Whether the selection would give another value to the cell that is being corrected.
export function fillsCell() {
  const { cell, selected, view } = shown;
  if (!view.cells || !view.hues.has(cell?.label) || selected.label === cell.label) return false;
  return view.cells.rows.length === 1 || !cell.place || rowAt(cell.place.start) === rowAt(selected.start);
}

async function fetchOthers() {
  const stale = () => shown.view?.cells && modelShown()?.documents.find(({ id, version }) => (
    id !== shown.view.id && ![tables.get(id)?.version, tables.get(id)?.listed].includes(version)
  ));
  for (let next; (next = stale()); draw()) {
    tables.set(next.id, { version: next.version, cells: await json(`documents/${next.id}/cells`) });
  }
}

function update() {
  const { view } = shown;
  // The list of documents is older than this view, until it is next refreshed.
  const listed = modelShown()?.documents.find(({ id }) => id === view.id)?.version;
  if (view?.cells) tables.set(view.id, { version: view.version, listed, cells: view.cells });
  draw();
  if (!fetching) busy((fetching = fetchOthers().finally(() => (fetching = null))));
}
on("view", update);
on("state", update);
on("selection", drawChoice);
