// The text with its spans marked, and the way from a place in it to an offset.

import { byId, element } from "./client.js";
import { isSame, on, percent, rowAt, select, shortened, shown, textOf } from "./shown.js";

// With more rows, those out of sight are not laid out.
const MANY_ROWS = 120;

on("view", (before) => {
  const { view } = shown;
  if (!view) return byId("rows").replaceChildren();
  const unused = Map.groupBy(before?.rows ?? [], (row) => row.look);
  for (const row of view.rows) {
    row.text = textOf(row);
    row.look = lookOf(row);
    row.element = unused.get(row.look)?.shift()?.element ?? rowElement(row);
    row.element.row = row;
  }
  byId("rows").className = [view.cuts.length ? "cut" : "", view.rows.length > MANY_ROWS ? "long" : ""].join(" ");
  // Printed lines are set small enough for most of them to need no second break.
  const lengths = view.printed && !view.cuts.length ? view.text.split("\n").map((line) => line.length).sort((a, b) => a - b) : [];
  const usual = lengths[Math.floor(0.85 * lengths.length)];
  byId("rows").style.setProperty("--characters", usual && usual < 160 ? usual : 1);
  byId("ordering").hidden = !view.cuts.length;
  arrange(before);
  if (!before) byId("rows").scrollTop = 0;
  for (const mark of document.querySelectorAll("mark.changed")) mark.classList.remove("changed");
  for (const change of view.did ? view.changes : []) markOf(change)?.classList.add("changed");
});

byId("sorted").addEventListener("change", () => {
  arrange(null);
  select(shown.selected);
});

// An edit leaves the order as it was, so that rows do not move under the hand that corrects them.
function arrange(before) {
  const { rows, cuts } = shown.view;
  const isSorted = cuts.length && byId("sorted").checked;
  const ranks = new Map(isSorted ? before?.order.map((row, n) => [row.text, n]) : []);
  const texts = new Set(rows.map((row) => row.text));
  const gone = [...ranks].find(([text]) => !texts.has(text))?.[1];
  rows.forEach((row, n) => {
    if (!isSorted) row.rank = n;
    else row.rank = before ? (ranks.get(row.text) ?? gone ?? rows[n - 1]?.rank ?? 0) : row.confidence;
  });
  shown.view.order = rows.toSorted((a, b) => a.rank - b.rank);
  const [list, wanted] = [byId("rows"), new Set(shown.view.order.map((row) => row.element))];
  for (const old of [...list.children]) if (!wanted.has(old)) old.remove();
  let next = list.firstChild;
  for (const line of wanted) {
    if (line === next) next = next.nextSibling;
    else list.insertBefore(line, next);
  }
}

// All that a row's element shows, so that an edit draws only the rows that it changed.
function lookOf(row) {
  const spans = [...row.spans, ...row.classes].map((span) => (
    `${span.start - row.start} ${span.end - row.start} ${span.label} ${span.known} ${captionOf(span)}`
  ));
  return [row.text, shown.view.cuts.length ? row.name + factsOf(row) : "", ...spans].join("\n");
}

const factsOf = (row) => (row.done ? " · checked ✓" : ` · ${percent(row.confidence)} sure`);

function captionOf({ label, links }) {
  const targets = (links ?? []).map((link) => shortened(link.text, links.length > 1 ? 10 : 22));
  return targets.length ? `→ ${targets.join(", ")}` : label.split("/").at(-1);
}

function rowElement(row) {
  const { cuts, classifiers } = shown.view;
  const line = element("div", { className: "line" });
  if (cuts.length || classifiers.length) {
    const facts = cuts.length ? [element("span", {}, element("b", {}, row.name), factsOf(row))] : [];
    line.append(element("div", { className: "about" }, ...facts, ...row.classes.map(classButton(row))));
  }
  const text = line.appendChild(element("div", { className: "text" }));
  line.marks = marked(text, row);
  return line;
}

const classButton = (row) => (span, index) => {
  const name = span.label.slice(span.layer.length) + (span.known ? " ✓" : "");
  const button = element("button", { className: "class menu", tabIndex: -1, index }, name);
  button.title = `${span.layer.split("/").at(-1).slice(0, -1)} of “${shortened(textOf(span), 60)}”`;
  if (row.classes.some((other) => other !== span && other.layer === span.layer)) {
    button.prepend(element("small", {}, `${shortened(textOf(span), 12)}: `));
  }
  return button;
};

// Fill an element with a row's text, and return its marks. One that crosses another is cut short.
function marked(text, row) {
  const open = [{ end: row.end, node: text }];
  let at = row.start;
  function write(end) {
    if (at < end) open.at(-1).node.append(textOf({ start: at, end }));
    at = Math.max(at, end);
  }
  function advance(to) {
    for (; open.length > 1 && open.at(-1).end <= to; open.pop()) write(open.at(-1).end);
    write(to);
  }
  const marks = row.spans.map((span, index) => {
    advance(span.start);
    const node = open.at(-1).node.appendChild(element("mark", { index }));
    Object.assign(node.dataset, { label: span.label, name: captionOf(span) });
    node.classList.toggle("known", span.known);
    node.classList.toggle("usual", span.label === shown.view.usual);
    node.classList.toggle("block", shown.view.blocks.has(span.label));
    node.style.setProperty("--hue", shown.view.hues.get(span.label) ?? 0);
    open.push({ end: Math.min(span.end, open.at(-1).end), node });
    return node;
  });
  advance(row.end);
  return marks;
}

function markOf(span) {
  const row = rowAt(span.start);
  return row?.element.marks[row.spans.findIndex((each) => isSame(each, span))];
}

export const spanOfMark = (mark) => mark?.closest(".line").row.spans[mark.index];

on("selection", (from) => {
  for (const old of byId("rows").querySelectorAll(".chosen, .current")) old.classList.remove("chosen", "current");
  CSS.highlights.delete("words");
  const { selected } = shown;
  if (!selected) return;
  const [line, mark] = [rowAt(selected.start).element, markOf(selected)];
  line.classList.add("current");
  if (mark) mark.classList.add("chosen");
  else CSS.highlights.set("words", new Highlight(rangeOf(selected)));
  const near = mark ?? pointAt(selected.start)[0].parentElement;
  const [place, frame] = [near, byId("rows")].map((each) => each.getBoundingClientRect());
  const isFar = place.bottom < frame.top - 40 || place.top > frame.bottom + 40;
  if (from !== "text") near.scrollIntoView({ block: isFar && place.height < frame.height ? "center" : "nearest" });
});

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
  return text.parentElement.row.start + [...range.toString()].length;
}
