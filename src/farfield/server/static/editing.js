// What the mouse and the keys do to the document that is shown.

import { byId, inTurn, json } from "./client.js";
import {
  arrange, choices, doubts, draw, drawLabels, isSame, offsetAt, parentOf, rowAt, select, shown,
  textOf, wordsOf,
} from "./view.js";

function take({ view, undo }) {
  draw(view);
  byId("undo").disabled = !undo;
}

export async function load(id) {
  const kept = shown.view?.id === id ? shown.selected : null;
  take(await json(`documents/${id}`));
  byId("status").textContent = "Saved";
  const first = shown.view.rows[shown.order[0]];
  const doubtful = doubts().filter((span) => shown.view.kind !== "rows" || first.spans.includes(span));
  select(kept ?? doubtful[0] ?? wordsOf(first)[0]);
}

async function send(edit, next = shown.selected) {
  const { id, version } = shown.view;
  byId("status").textContent = "Saving…";
  try {
    take(await json(`documents/${id}`, { version, ...edit }));
  } catch (error) {
    if (error.status === 409) await load(id);
    else select(shown.selected);
    byId("status").textContent = "That change was not saved";
    throw error;
  }
  byId("status").textContent = "Saved";
  select(typeof next === "function" ? next() : next);
}

// A correction inside a span vouches for that span too.
function mark({ start, end, label }, next = { start, end, label }) {
  const outer = rowAt(start).spans.filter((span) => (
    label.startsWith(`${span.label}/`) && span.start < end && start < span.end
  ));
  const spans = outer.map((span) => [Math.min(span.start, start), Math.max(span.end, end), span.label]);
  return send({ do: "mark", spans: [...spans, [start, end, label]] }, next);
}

// The spans of a row, and the words that are in none.
function stops(row) {
  const parents = new Set(Object.keys(shown.view.hues).map(parentOf));
  const leaves = row.spans.filter((span) => !parents.has(span.label));
  const free = wordsOf(row).filter((word) => (
    /[\p{L}\p{N}]/u.test(textOf(word)) && !leaves.some((span) => span.start < word.end && word.start < span.end)
  ));
  return [...row.spans, ...free].sort((a, b) => a.start - b.start);
}

function neighbour(step) {
  const { rows } = shown.view;
  let at = shown.order.indexOf(rows.indexOf(rowAt(shown.selected.start))) + step;
  for (; at in shown.order; at += step) {
    if (stops(rows[shown.order[at]]).length) return rows[shown.order[at]];
  }
}

function walk(step) {
  const { selected } = shown;
  const row = rowAt(selected.start);
  let own = stops(row);
  // Inside a span, words are reached one by one once one of them is selected.
  if (!selected.label && !own.some((stop) => isSame(stop, selected))) {
    own = [...wordsOf(row).map((word) => own.find((stop) => stop.start === word.start) ?? word)];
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
  const rows = view.kind === "rows" ? [view.rows[n]] : view.rows.slice(Math.max(n - 2, 0), n + 3);
  const places = rows.flatMap(wordsOf).map((word) => word[edge]);
  const to = step > 0 ? places.find((at) => at > selected[edge]) : places.findLast((at) => at < selected[edge]);
  return resize({ [edge]: to });
}

function resize(edges) {
  const moved = { ...shown.selected, ...edges };
  if (moved.start < moved.end) return moved.label ? mark(moved) : select(moved);
}

const onRow = (action, more) => send({ do: action, at: shown.selected.start, ...more }, nearSelection);

function nearSelection() {
  const at = Math.min(shown.selected.start, shown.characters.length);
  const own = stops(rowAt(at));
  return own.find((stop) => isSame(stop, shown.selected)) ?? own.find((stop) => stop.end > at) ?? own[0];
}

const leastSure = () => doubts()[0] ?? shown.selected;

const ACTIONS = {
  left: () => walk(-1),
  right: () => walk(1),
  up: () => neighbour(-1) && select(stops(neighbour(-1))[0]),
  down: () => neighbour(1) && select(stops(neighbour(1))[0]),
  next: () => select(doubts()[doubts().indexOf(shown.selected) + 1] ?? leastSure()),
  word: () => select(wordsOf(rowAt(shown.selected.start)).find((word) => word.end > shown.selected.start)),
  startLeft: () => move("start", -1),
  startRight: () => move("start", 1),
  endLeft: () => move("end", -1),
  endRight: () => move("end", 1),
  label: () => byId("label").focus(),
  accept: () => (shown.selected.label ? mark(shown.selected, leastSure) : byId("label").focus()),
  erase() {
    const { start, end, label = "" } = shown.selected;
    return mark({ start, end, label: `${parentOf(label)}/O`.replace(/^\//, "") });
  },
  acceptRow() {
    const { start, end } = rowAt(shown.selected.start);
    return send({ do: "accept", start, end }, () => (neighbour(1) ? stops(neighbour(1))[0] : shown.selected));
  },
  acceptAll: () => send({ do: "accept", start: 0, end: shown.characters.length }),
  undo: () => send({ do: "undo" }, () => shown.selected && nearSelection()),
  type: () => rowAt(shown.selected.start).element.querySelector("select")?.focus(),
  split: () => onRow("split"),
  join: () => onRow("join"),
  removeRow: () => onRow("remove"),
  insert() {
    const text = prompt("The row to add after this one:");
    return text && onRow("insert", { text });
  },
};
const KEYS = {
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down", n: "next", w: "word",
  "Shift+ArrowLeft": "endLeft", "Shift+ArrowRight": "endRight", ",": "startLeft", ".": "startRight",
  l: "label", Enter: "accept", Delete: "erase", Backspace: "erase", a: "acceptRow",
  "Shift+A": "acceptAll", u: "undo", "Control+z": "undo",
};
const ROW_KEYS = { t: "type", s: "split", j: "join", i: "insert", x: "removeRow" };

function act(name) {
  inTurn(() => {
    if (shown.selected || ["undo", "acceptAll"].includes(name)) return ACTIONS[name]();
    select(shown.order.flatMap((n) => stops(shown.view.rows[n]))[0]);
  });
}

const backToDocument = () => byId("rows").focus({ preventScroll: true });

byId("rows").addEventListener("keydown", (event) => {
  if (event.target !== event.currentTarget || event.altKey) return;
  const shift = event.shiftKey && /^(Arrow|[A-Z]$)/.test(event.key) ? "Shift+" : "";
  const key = (event.ctrlKey || event.metaKey ? "Control+" : "") + shift + event.key;
  const name = KEYS[key] ?? (shown.view.kind === "rows" && ROW_KEYS[key]);
  if (!name) return;
  event.preventDefault();
  // The letters that follow must reach the field at once, and not be taken for commands.
  if (["label", "type"].includes(name) && shown.selected) ACTIONS[name]();
  else act(name);
});

let lastClicked = null;

byId("rows").addEventListener("click", (event) => {
  if (event.target.closest("select")) return;
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  const from = range && offsetAt(range.startContainer, range.startOffset);
  const to = range && offsetAt(range.endContainer, range.endOffset);
  const span = event.target.closest("mark")?.span;
  getSelection().removeAllRanges();
  backToDocument();
  const rows = from === null || to === null ? [] : [...new Set([rowAt(from), rowAt(to)])];
  const words = rows.flatMap(wordsOf).filter((word) => (
    from === to ? word.start <= from && from <= word.end : word.start < to && from < word.end
  ));
  const touched = words.length ? { start: words[0].start, end: words.at(-1).end } : null;
  if (from === to && words.length > 1) Object.assign(touched, words.find((word) => /[\p{L}\p{N}]/u.test(textOf(word))));
  inTurn(() => {
    if (event.shiftKey && touched && shown.selected) {
      return resize(touched.start < shown.selected.start ? { start: touched.start } : { end: touched.end });
    }
    // A second click goes from a span to the one around it.
    const outer = span?.element.parentElement.closest("mark")?.span;
    const again = span && [lastClicked, shown.selected].every((each) => each && isSame(span, each));
    lastClicked = span;
    const clicked = from === to || !touched ? ((again && outer) || span) : null;
    select(clicked ?? touched ?? shown.selected, { scroll: false });
  });
});

byId("rows").addEventListener("change", ({ target }) => {
  const { start, end } = shown.view.rows[target.closest(".line").dataset.row];
  const type = target.value;
  inTurn(() => send({ do: "type", at: start, type }, () => (
    shown.selected?.start >= start && shown.selected.start <= end ? shown.selected : stops(rowAt(start))[0]
  )));
});

byId("label").addEventListener("input", drawLabels);
byId("label").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const typed = event.target.value.trim();
  const label = typed && (byId("labels").firstChild?.value ?? typed);
  backToDocument();
  if (!label) return;
  inTurn(() => {
    const isNew = !choices().includes(label) && shown.view.ownLabels;
    if (!isNew || confirm(`Add the new label “${label}”?`)) return mark({ ...shown.selected, label });
  });
});

addEventListener("keydown", (event) => {
  const inType = event.target.matches(".about select");
  if (!shown.view || !(event.key === "Escape" || (inType && event.key === "Enter"))) return;
  event.preventDefault();
  backToDocument();
});

addEventListener("click", (event) => {
  const button = event.target.closest("[data-action], #undo, #labels button");
  const link = event.target.closest("aside a");
  if (link) {
    event.preventDefault();
    select(link.span);
  } else if (button?.value) {
    inTurn(() => mark({ ...shown.selected, label: button.value }));
  } else if (button) {
    act(button.dataset.action ?? "undo");
  }
  if (link || button) backToDocument();
});

byId("sorted").addEventListener("change", () => {
  arrange();
  select(shown.selected);
});
