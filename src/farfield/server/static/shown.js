// The document that is shown and its selection. The modules that draw listen for changes of each.
// Offsets count code points, as the server's do.

import { element, json } from "./client.js";

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{N}+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+|\S/gu;

// `selected` is a span, or words without a label: {start, end, label}.
// `cell` is the cell of the table that is being corrected, and `state` all else that is saved.
export const shown = { view: null, selected: null, cell: null, state: { models: [], teaching: {} } };

const listeners = { state: [], view: [], selection: [] };
export const on = (name, listener) => listeners[name].push(listener);
const tell = (name, ...more) => listeners[name].forEach((listener) => listener(...more));

export const textOf = ({ start, end }) => shown.view.characters.slice(start, end).join("");
export const isSame = (a, b) => Boolean(a && b) && a.start === b.start && a.end === b.end && a.label === b.label;
export const overlaps = (a, b) => a.start < b.end && b.start < a.end;
export const parentOf = (label) => label.slice(0, Math.max(label.lastIndexOf("/"), 0));
export const percent = (share) => `${Math.floor(100 * share)}%`;
export const isWord = (word) => /[\p{L}\p{N}]/u.test(textOf(word));
export const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
export const modelNamed = (name) => shown.state.models.find((model) => model.name === name);
export const modelShown = () => modelNamed(shown.view?.model);

// The index of the first item for which a test holds, if it holds for all after that too.
export function firstWhere(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const rowAt = (offset) => shown.view.rows[firstWhere(shown.view.rows, (row) => offset <= row.end)];

export function wordsOf(row) {
  const text = textOf(row);
  let [start, passed] = [row.start, 0];
  return [...text.matchAll(WORD)].map((word) => {
    start += [...text.slice(passed, word.index)].length;
    passed = word.index;
    return { start, end: start + [...word[0]].length };
  });
}

// The whole words between two offsets, or the word at one.
export function wordsBetween(from, to) {
  const words = [...new Set([rowAt(from), rowAt(to)])].flatMap(wordsOf);
  if (from === to) {
    const near = words.filter((word) => word.start <= from && from <= word.end);
    return near.find(isWord) ?? near[0];
  }
  const touched = words.filter((word) => overlaps(word, { start: from, end: to }));
  return touched.length ? { start: touched[0].start, end: touched.at(-1).end } : undefined;
}

export function chip(label, tag = "span") {
  const made = element(tag, { className: "chip", title: label }, label.split(/[>/]/).at(-1));
  if (shown.view.hues.has(label)) made.style.setProperty("--hue", shown.view.hues.get(label));
  else made.classList.add("plain");
  return made;
}

export async function refresh() {
  shown.state = await json("state");
  tell("state");
}

// Show the server's answer, or nothing.
export function take(answer) {
  const before = shown.view;
  shown.view = answer && unpacked(answer);
  const isKept = answer && before?.id === shown.view.id && before.tab === shown.view.tab;
  if (!isKept) shown.selected = null;
  if (before?.id !== shown.view?.id) shown.cell = null;
  tell("view", isKept ? before : null);
}

// `from` is the pane in which the person made the selection, which must not move.
export function select(wanted, from) {
  const row = wanted && rowAt(wanted.start);
  const words = row && { start: wanted.start, end: Math.min(wanted.end, shown.view.characters.length) };
  shown.selected = row ? (row.spans.find((span) => isSame(span, wanted)) ?? words) : null;
  tell("selection", from);
}

const spanOf = ([start, end, label, chance, known]) => ({ start, end, label, confidence: chance ?? 1, known, isRated: chance !== null });

function unpacked({ view, version, pictures, did }) {
  const characters = [...view.text];
  const [spans, hues] = [view.spans.map(spanOf), new Map(view.hues)];
  const rows = cutIntoRows(characters, spans);
  const holding = (offset) => rows[firstWhere(rows, (row) => offset <= row.end)];
  for (const { layer, choices, spans: classes } of view.classifiers) {
    for (const span of classes.map(spanOf)) holding(span.start).classes.push({ ...span, layer, choices });
  }
  for (const span of view.links ? spans : []) span.links = [];
  for (const [source, target, text, confidence] of view.links ?? []) {
    const span = holding(source[0]).spans.find((each) => isSame(each, spanOf(source)));
    span?.links.push({ target, text });
    if (span && !span.known) Object.assign(span, { confidence: Math.min(span.confidence, confidence), isRated: true });
  }
  for (const start of view.unreviewed) holding(start).done = false;
  const isNumbered = view.cuts.some(([name]) => name);
  rows.forEach((row, n) => {
    const [name, chance] = view.cuts[n] ?? ["", 1];
    const all = [...row.spans, ...row.classes];
    row.name = isNumbered ? name || "–" : String(n + 1);
    row.confidence = row.spans.length ? all.reduce((so, span) => so * span.confidence, chance) : 0;
    row.done &&= row.classes.every((span) => span.known);
  });
  const parents = new Set([...hues.keys()].map(parentOf).filter(Boolean));
  // Where no rows are cut, the spans that hold others are sections, and are drawn as blocks.
  const blocks = view.cuts.length || view.anyLabel ? new Set() : parents;
  const hasSpans = hues.size > 0 || view.anyLabel;
  return { ...view, hasSpans, version, pictures, did, characters, spans, hues, rows, parents, blocks, usual: usualOf(spans, parents, characters.length) };
}

// A label that most of a long text has, such as that of a paper's body, would hide the others.
function usualOf(spans, parents, length) {
  const size = (own) => own.reduce((sum, span) => sum + span.end - span.start, 0);
  const isUsual = ([label, own]) => !parents.has(label) && own.length > 20 && size(own) > 0.6 * length;
  return [...Map.groupBy(spans, (span) => span.label)].find(isUsual)?.[0];
}

// The text, cut at the line ends that no span crosses.
function cutIntoRows(characters, spans) {
  const rows = [];
  let [start, first, next, reach] = [0, 0, 0, 0];
  for (let end = 0; end <= characters.length; end++) {
    if (end < characters.length && characters[end] !== "\n") continue;
    for (; spans[next]?.start <= end; next++) reach = Math.max(reach, spans[next].end);
    if (reach > end) continue;
    rows.push({ start, end, spans: spans.slice(first, next), classes: [], done: true });
    [start, first] = [end + 1, next];
  }
  return rows;
}
