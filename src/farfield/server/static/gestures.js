// What the mouse and the keys do to the document that is shown.

import { byId, inTurn } from "./client.js";
import {
  askClass, askLabel, askLink, askRow, askValue, erase, fillCell, leastSure, mark, onRow, resize, send, stops, undo,
} from "./editing.js";
import { doubts } from "./opening.js";
import { isSame, overlaps, rowAt, select, shown, wordsBetween, wordsOf } from "./shown.js";
import { currentCell, fillsCell, nextCell } from "./table.js";
import { offsetAt, spanOfMark } from "./text.js";

function neighbour(step) {
  const { order } = shown.view;
  for (let at = order.indexOf(rowAt(shown.selected.start)) + step; at in order; at += step) {
    if (stops(order[at]).length) return order[at];
  }
}

function walk(step) {
  const { selected } = shown;
  const row = rowAt(selected.start);
  let own = stops(row);
  // Inside a span, words are reached one by one once one of them is selected.
  if (!selected.label && !own.some((stop) => isSame(stop, selected))) {
    own = wordsOf(row).map((word) => own.find((stop) => stop.start === word.start) ?? word);
  }
  const at = own.findIndex((stop) => isSame(stop, selected));
  const beyond = step > 0 ? own.find((s) => s.start >= selected.end) : own.findLast((s) => s.start < selected.start);
  const next = at < 0 ? beyond : own[at + step];
  const other = next ? null : neighbour(step);
  select(next ?? (other && stops(other).at(step > 0 ? 0 : -1)) ?? selected);
}

function move(edge, step) {
  const { selected, view } = shown;
  const n = view.rows.indexOf(rowAt(selected[edge]));
  const rows = view.cuts.length ? [view.rows[n]] : view.rows.slice(Math.max(n - 2, 0), n + 3);
  const places = rows.flatMap(wordsOf).map((word) => word[edge]);
  const to = step > 0 ? places.find((at) => at > selected[edge]) : places.findLast((at) => at < selected[edge]);
  return resize({ [edge]: to });
}

const isSelected = (span) => (shown.view.hasSpans ? isSame(span, shown.selected) : span.start === shown.selected?.start);

const ACTIONS = {
  left: () => walk(-1),
  right: () => walk(1),
  up: () => neighbour(-1) && select(stops(neighbour(-1))[0]),
  down: () => neighbour(1) && select(stops(neighbour(1))[0]),
  next: () => nextCell() ?? select(doubts()[doubts().findIndex(isSelected) + 1] ?? leastSure()),
  word: () => select(wordsOf(rowAt(shown.selected.start)).find((word) => word.end > shown.selected.start)),
  startLeft: () => move("start", -1),
  startRight: () => move("start", 1),
  endLeft: () => move("end", -1),
  endRight: () => move("end", 1),
  async accept() {
    if (!shown.view.hasSpans) return ACTIONS.acceptRow();
    if (fillsCell()) return fillCell();
    if (!shown.selected.label) return askLabel();
    const wasCell = shown.cell;
    if ((await mark(shown.selected, wasCell ? undefined : leastSure)) && wasCell) await nextCell();
  },
  erase,
  acceptRow() {
    const { start, end } = rowAt(shown.selected.start);
    return send({ do: "accept", start, end }, () => (neighbour(1) ? stops(neighbour(1))[0] : shown.selected));
  },
  acceptAll: () => send({ do: "accept", start: 0, end: shown.view.characters.length }),
  undo,
  split: () => onRow("split"),
  join: () => onRow("join"),
  removeRow: () => onRow("remove"),
};
// These open the picker at once, so that the letters which follow are not taken for commands.
const QUESTIONS = {
  label: () => (shown.view.hasSpans ? askLabel() : QUESTIONS.type()),
  link: () => askLink(),
  insert: askRow,
  type() {
    const { classes } = rowAt(shown.selected.start);
    askClass(classes.find((span) => overlaps(span, shown.selected)) ?? classes[0]);
  },
};
// Only these go on while their key is held down.
const MOVES = {
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down", n: "next", w: "word",
  "Shift+ArrowLeft": "endLeft", "Shift+ArrowRight": "endRight", ",": "startLeft", ".": "startRight",
};
const EDITS = {
  l: "label", t: "type", k: "link", v: "value", Enter: "accept", Delete: "erase", Backspace: "erase", a: "acceptRow",
  "Shift+A": "acceptAll", u: "undo", "Control+z": "undo",
};
const ROW_EDITS = { s: "split", j: "join", i: "insert", x: "removeRow" };

function act(name) {
  const canBeTyped = shown.cell && shown.view.cells?.canBeTyped;
  // An empty cell is accepted by saying that it is empty.
  if (name === "value" || (name === "accept" && canBeTyped && !shown.selected)) return canBeTyped && askValue(currentCell());
  if (name in QUESTIONS) return shown.selected && QUESTIONS[name]();
  inTurn(() => {
    if (shown.selected || ["undo", "acceptAll", "next"].includes(name)) return ACTIONS[name]();
    select(shown.view.order.flatMap(stops)[0]);
  });
}

const backToDocument = () => byId("picker").open || byId("rows").focus({ preventScroll: true });

addEventListener("keydown", (event) => {
  if (!shown.view || byId("picker").open || event.altKey) return;
  if (event.key === "Escape") return backToDocument();
  if (event.key === "Enter" && event.target.matches("button, a, summary")) return;
  const shift = event.shiftKey && /^(Arrow|[A-Z]$)/.test(event.key) ? "Shift+" : "";
  const key = (event.ctrlKey || event.metaKey ? "Control+" : "") + shift + event.key;
  const name = MOVES[key] ?? EDITS[key] ?? (shown.view.cuts.length && ROW_EDITS[key]);
  if (!name) return;
  event.preventDefault();
  if (!event.repeat || key in MOVES) act(name);
});

addEventListener("click", ({ target }) => {
  const action = target.closest("[data-action]")?.dataset.action;
  if (action) act(action);
  if (action || target.closest("aside a, aside button, #tabs, #table")) backToDocument();
});

let lastClicked = null;

byId("rows").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button) return askClass(button.closest(".line").row.classes[button.index]);
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  const from = range && offsetAt(range.startContainer, range.startOffset);
  const to = range && offsetAt(range.endContainer, range.endOffset);
  const words = from === null || to === null ? null : wordsBetween(Math.min(from, to), Math.max(from, to));
  const node = event.target.closest("mark");
  const [span, outer] = [node, node?.parentElement.closest("mark")].map(spanOfMark);
  getSelection().removeAllRanges();
  backToDocument();
  inTurn(() => {
    if (event.shiftKey && words && shown.selected) {
      return resize(words.start < shown.selected.start ? { start: words.start } : { end: words.end });
    }
    // Another click goes from a span to the one around it. A double click selects a word.
    const again = event.detail < 2 && isSame(span, lastClicked) && isSame(span, shown.selected);
    lastClicked = span;
    const isWhole = span && words && span.start === words.start && span.end === words.end;
    const clicked = from === to || !words || isWhole ? (again && outer) || span : null;
    select(clicked ?? words ?? shown.selected, "text");
  });
});
