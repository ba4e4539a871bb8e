// The edits of the document that is shown, and the steps that this tab can undo.

import { byId, inTurn, json, query, report } from "./client.js";
import { doubts, notifyHere, reload } from "./opening.js";
import { askFor, pick } from "./picker.js";
import { isSame, isWord, on, overlaps, parentOf, rowAt, select, shortened, shown, take, textOf, wordsOf } from "./shown.js";

// A tab's storage outlasts a reload. The steps themselves are the server's, and end with its run.
const stepsKey = () => `farfield steps ${shown.state.run} ${shown.view.id}`;
const steps = () => JSON.parse(sessionStorage.getItem(stepsKey()) ?? "[]");
const keepSteps = (all) => sessionStorage.setItem(stepsKey(), JSON.stringify(all.slice(-100)));
const drawUndo = () => (byId("undo").disabled = !shown.view || !steps().length);
on("view", drawUndo);
on("state", drawUndo);

// `next` is what to select afterwards, or a function that finds it.
export async function send(edit, next = nearSelection) {
  const { id, tab, version } = shown.view;
  const saving = setTimeout(() => report("Saving…"), 150);
  let answer;
  try {
    answer = await json(`documents/${id}`, { version, tab, ...edit });
  } catch (error) {
    clearTimeout(saving);
    report("That change was not saved.");
    if (error.status !== 409) throw error;
    const isUndo = edit.do === "undo";
    notifyHere(isUndo ? error.message : `${error.message} Your last change was not made: look again, and repeat it.`);
    if (isUndo) keepSteps(steps().slice(0, -1));
    return reload();
  }
  clearTimeout(saving);
  if (answer.notice) notifyHere(`${answer.notice} Those changes stay, and only your own step was undone.`);
  if (edit.do === "undo") keepSteps(steps().slice(0, -1));
  else if (answer.step) keepSteps([...steps(), answer.step]);
  report(`${answer.did}. Saved.`);
  take({ ...answer, did: edit.do === "undo" ? null : answer.did });
  select(typeof next === "function" ? next() : next);
  return true;
}

export const undo = () => steps().length && send({ do: "undo", step: steps().at(-1) });

const blankOver = ({ start, end, label = "" }) => [start, end, `${parentOf(label)}/O`.replace(/^\//, "")];

// A correction inside a span vouches for that span too.
function around({ start, end, label }) {
  const outer = rowAt(start).spans.filter((span) => label.startsWith(`${span.label}/`) && overlaps(span, { start, end }));
  return outer.map((span) => [Math.min(span.start, start), Math.max(span.end, end), span.label]);
}

export function mark({ start, end, label }, next = { start, end, label }, first = []) {
  return send({ do: "mark", spans: [...first, ...around({ start, end, label }), [start, end, label]] }, next);
}

export function erase() {
  const [start, end, label] = blankOver(shown.selected);
  return mark({ start, end, label });
}

// The selected words become the value of the cell that is being corrected, in place of its last.
export async function fillCell() {
  const { label, span } = shown.cell;
  const isShared = span && shown.view.spans.some((other) => !isSame(other, span) && overlaps(other, span) && parentOf(other.label) === parentOf(label));
  const filled = { ...shown.selected, label };
  const replaced = span && (span.known || !isShared) ? [blankOver(span)] : [];
  if (await mark(filled, filled, replaced)) shown.cell.span = shown.selected;
}

export function askValue({ heading, label, value }) {
  const option = (text, typed) => ({ text, run: () => inTurn(() => send({ do: "type", label, value: typed })) });
  const arrange = (_, typed) => [...(typed ? [option(`Set it to “${typed}”`, typed)] : []), option("Leave it empty", "")];
  pick(`The value of “${heading}”`, [], { hint: "", typed: value, arrange });
}

export function resize(edges) {
  const moved = { ...shown.selected, ...edges };
  if (moved.start < moved.end) return moved.label ? mark(moved) : select(moved);
}

// The spans of a row, and the words that are in none.
export function stops(row) {
  const leaves = row.spans.filter((span) => !shown.view.parents.has(span.label));
  const free = wordsOf(row).filter((word) => isWord(word) && !leaves.some((span) => overlaps(span, word)));
  return [...row.spans, ...free].sort((a, b) => a.start - b.start);
}

function nearSelection() {
  if (!shown.selected) return null;
  const at = Math.min(shown.selected.start, shown.view.characters.length);
  const own = stops(rowAt(at));
  return own.find((stop) => isSame(stop, shown.selected)) ?? own.findLast((stop) => stop.start <= at) ?? own[0];
}

export const leastSure = () => doubts()[0] ?? shown.selected;
export const onRow = (action, more) => send({ do: action, at: shown.selected.start, ...more });

// The labels that the selection can take: the outer ones, and those of each span around it.
export function choices() {
  const { start, end } = shown.selected;
  const outer = rowAt(start).spans.filter((span) => span.start <= start && end <= span.end);
  const parents = ["", ...outer.map((span) => span.label)];
  const labels = [...shown.view.hues.keys()].filter((label) => parents.includes(parentOf(label)));
  return labels.sort((a, b) => b.split("/").length - a.split("/").length);
}

export const label = (name) => inTurn(() => mark({ ...shown.selected, label: name }));

export function askLabel() {
  // A word that only begins a label may be meant as a new one. A letter or two are not.
  function withNew(found, typed) {
    if (!shown.view.anyLabel || !typed || found[0]?.text === typed) return found;
    const added = { text: `Add the label “${typed}”`, run: () => label(typed) };
    const isMeant = typed.length < 3 || found[0]?.text.toLowerCase() === typed.toLowerCase();
    return isMeant ? [...found, added] : [added, ...found];
  }
  const options = choices().map((text) => ({ text, current: text === shown.selected.label, run: () => label(text) }));
  const hint = shown.view.anyLabel ? "Type to search, or a new label" : undefined;
  pick(`A label for “${shortened(textOf(shown.selected), 40)}”`, options, { arrange: withNew, hint });
}

export function askClass(span) {
  if (!span) return;
  const { start, end, layer, choices: names } = span;
  const choose = (name) => inTurn(() => send({ do: "mark", spans: [...around({ start, end, label: layer }), [start, end, layer + name]] }));
  const options = names.map((text) => ({ text, current: layer + text === span.label, run: () => choose(text) }));
  pick(`The ${layer.split("/").at(-1).slice(0, -1)} of “${shortened(textOf(span), 40)}”`, options);
}

export function link(source, targets) {
  // Words that are given a link get the label that linked spans have.
  const linked = shown.view.spans.filter((span) => span.links.length).map((span) => span.label);
  const isLinkable = source.label && (!targets.length || !linked.length || linked.includes(source.label));
  const span = { ...source, label: isLinkable ? source.label : (linked[0] ?? choices()[0]) };
  inTurn(() => send({ do: "link", span: [span.start, span.end, span.label], targets }, span));
}

// `kept` are the targets that stay, beside the one that is chosen.
export function askLink(kept = []) {
  const { selected, view } = shown;
  if (!view.links) return;
  const options = json(`documents/${view.id}/targets?${query({ tab: view.tab })}`).then((all) => all.map(([target, text]) => (
    { text, current: target[0] === selected.links?.[0]?.target[0], run: () => link(selected, [...kept, target]) }
  )));
  pick(`What “${shortened(textOf(selected), 40)}” refers to`, options);
}

export const askRow = () => askFor("The row to add after this one", "Add", (text) => inTurn(() => onRow("insert", { text })));

// Changes that followed a correction go back, and the correction stays.
export async function putBack(changes) {
  const left = shown.view.changes.filter((change) => !changes.includes(change));
  const edits = Object.groupBy(changes.map((change) => change.back), (edit) => edit.do);
  const keep = edits.keep ? [{ do: "keep", spans: edits.keep.flatMap((edit) => edit.spans) }] : [];
  for (const edit of [...keep, ...(edits.link ?? [])]) if (!(await send(edit))) return;
  return left;
}
