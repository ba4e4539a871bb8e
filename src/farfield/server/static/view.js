// Draws a document and its selection. Offsets count code points, as the server's do.
// The only markup that is inserted is the server's, in which users' text is escaped.

import { byId, element } from "./client.js";

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{N}+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+|\S/gu;
const DOUBTS_SHOWN = 12;

// `selected` is a span, or words without a label: {start, end, label}.
export const shown = { view: null, characters: [], order: [], selected: null };

export const textOf = ({ start, end }) => shown.characters.slice(start, end).join("");
export const rowAt = (offset) => shown.view.rows.find((row) => offset <= row.end);
export const isSame = (a, b) => a.start === b.start && a.end === b.end && a.label === b.label;
export const parentOf = (label) => label.slice(0, Math.max(label.lastIndexOf("/"), 0));
const percent = (share) => `${Math.floor(100 * share)}%`;

export function wordsOf(row) {
  const text = textOf(row);
  let [start, passed] = [row.start, 0];
  return [...text.matchAll(WORD)].map((word) => {
    start += [...text.slice(passed, word.index)].length;
    passed = word.index;
    return { start, end: start + [...word[0]].length };
  });
}

export function doubts() {
  const spans = shown.view.rows.flatMap((row) => row.spans).filter((span) => !span.known);
  return spans.sort((a, b) => a.confidence - b.confidence);
}

// The labels that the selection can take: the outer ones, and those of each span around it.
export function choices() {
  const { start, end } = shown.selected;
  const around = rowAt(start).spans.filter((span) => span.start <= start && end <= span.end);
  const parents = ["", ...around.map((span) => span.label)];
  const labels = Object.keys(shown.view.hues).filter((label) => parents.includes(parentOf(label)));
  return labels.sort((a, b) => b.split("/").length - a.split("/").length);
}

export function draw(view) {
  const before = shown.view?.id === view.id ? shown.view : null;
  const kept = before?.rows.length === view.rows.length;
  Object.assign(shown, { view, characters: [...view.text] });
  view.rows.forEach((row, n) => {
    row.spans = row.spans.map(([start, end, label, confidence, known]) => (
      { start, end, label, confidence, known }
    ));
    const old = kept ? before.rows[n] : null;
    row.element = old?.element ?? rowElement(view);
    row.element.dataset.row = n;
    if (old?.html !== row.html) row.element.lastChild.innerHTML = row.html;
    row.element.querySelectorAll("mark").forEach((mark, at) => {
      mark.span = row.spans[at];
      if (mark.span) mark.span.element = mark;
    });
    if (view.kind === "rows") describeRow(row);
  });
  byId("name").textContent = view.name;
  byId("rows").className = view.kind;
  byId("ordering").hidden = byId("cutting").hidden = view.kind !== "rows";
  byId("row-noun").textContent = { rows: "Accept row", sections: "Accept section" }[view.kind] ?? "Accept line";
  if (!kept) arrange();
  drawChanges(view);
  byId("review").replaceChildren(...doubts().slice(0, DOUBTS_SHOWN).map(doubtItem));
}

// The order changes only on request, so that rows do not move under the hand that corrects them.
export function arrange() {
  const { rows, kind } = shown.view;
  shown.order = [...rows.keys()];
  if (kind === "rows" && byId("sorted").checked) {
    shown.order.sort((a, b) => rows[a].confidence - rows[b].confidence);
  }
  byId("rows").replaceChildren(...shown.order.map((n) => rows[n].element));
}

function rowElement(view) {
  const row = element("div", { className: "line" }, element("div", { className: "text" }));
  if (view.kind === "rows") {
    const types = view.types.map((type) => new Option(type));
    const select = element("select", { tabIndex: -1, ariaLabel: "Type" }, ...types);
    const facts = element("span", {}, element("b"), element("span"));
    row.prepend(element("div", { className: "about" }, facts, select));
  }
  return row;
}

function describeRow(row) {
  const [facts, select] = row.element.firstChild.children;
  const texts = [row.number, row.done ? " · checked ✓" : ` · ${percent(row.confidence)} sure`];
  texts.forEach((text, n) => {
    if (facts.children[n].textContent !== text) facts.children[n].textContent = text;
  });
  if (!shown.view.types.includes(row.type) && select.value !== row.type) select.add(new Option(row.type));
  if (select.value !== row.type) select.value = row.type;
  select.classList.toggle("known", row.typeKnown);
}

function linkTo(span, ...children) {
  return element("li", {}, element("a", { href: "#rows", span }, ...children));
}

function chip(label, tag = "span") {
  const made = element(tag, { className: tag === "span" ? "chip" : "" }, label);
  made.style.setProperty("--hue", shown.view.hues[label]);
  return made;
}

function doubtItem(span) {
  const text = element("bdi", {}, textOf(span).slice(0, 80));
  return linkTo(span, element("b", {}, percent(span.confidence)), text, chip(span.label));
}

function drawChanges({ changes, edited }) {
  const title = edited ? "What else changed" : "What the whole document changed";
  byId("changes-title").textContent = `${title}: ${changes.length || "nothing"}`;
  for (const mark of document.querySelectorAll("mark.changed")) mark.classList.remove("changed");
  const items = changes.map(({ html, ...place }) => {
    const span = rowAt(place.start).spans.find((each) => isSame(each, place));
    if (edited) span?.element?.classList.add("changed");
    const item = linkTo(span ?? { start: place.start, end: place.end });
    item.firstChild.innerHTML = html;
    return item;
  });
  byId("changes").replaceChildren(...items);
}

export function select(wanted, { scroll = true } = {}) {
  const row = wanted && rowAt(wanted.start);
  const span = row?.spans.find((each) => isSame(each, wanted));
  shown.selected = row ? (span ?? { start: wanted.start, end: Math.min(wanted.end, shown.characters.length) }) : null;
  for (const old of document.querySelectorAll(".chosen, .current")) old.classList.remove("chosen", "current");
  CSS.highlights.delete("words");
  byId("actions").hidden = !row;
  byId("label").value = "";
  if (!row) return byId("selected").replaceChildren("Click a span, or drag over some words.");
  row.element.classList.add("current");
  if (span) span.element?.classList.add("chosen");
  else CSS.highlights.set("words", new Highlight(rangeOf(shown.selected)));
  if (scroll) (span?.element ?? row.element).scrollIntoView({ block: "nearest" });
  const text = textOf(shown.selected);
  const words = element("bdi", {}, text.length > 70 ? `${text.slice(0, 40)} … ${text.slice(-25)}` : text);
  const state = span?.known ? " checked ✓" : ` ${percent(span?.confidence)} sure`;
  byId("selected").replaceChildren(words, " ", ...(span ? [chip(span.label), state] : ["– choose a label"]));
  drawLabels();
}

export function drawLabels() {
  const typed = byId("label").value.trim().toLowerCase();
  const fits = (label) => [label, label.split("/").at(-1)].some((name) => name.toLowerCase().startsWith(typed));
  const labels = choices().filter(fits);
  labels.sort((a, b) => (b.toLowerCase() === typed) - (a.toLowerCase() === typed));
  byId("labels").replaceChildren(...labels.map((label) => Object.assign(chip(label, "button"), {
    value: label, tabIndex: -1, ariaPressed: label === shown.selected.label,
  })));
}

function rangeOf({ start, end }) {
  const range = new Range();
  range.setStart(...pointAt(start));
  range.setEnd(...pointAt(end));
  return range;
}

function pointAt(offset) {
  const row = rowAt(offset);
  const walker = document.createTreeWalker(row.element.lastChild, NodeFilter.SHOW_TEXT);
  let left = textOf({ start: row.start, end: offset }).length;
  for (let node; (node = walker.nextNode()); left -= node.length) {
    if (left <= node.length) return [node, left];
  }
  return [row.element.lastChild, 0];
}

export function offsetAt(node, within) {
  const text = (node instanceof Element ? node : node.parentElement).closest("#rows .text");
  if (!text) return null;
  const range = new Range();
  range.setStart(text, 0);
  range.setEnd(node, within);
  return shown.view.rows[text.parentElement.dataset.row].start + [...range.toString()].length;
}
