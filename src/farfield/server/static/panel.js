// Beside the document: the selection, what changed, the findings, and what is least sure.

import { byId, element, inTurn } from "./client.js";
import { askLabel, askLink, choices, label, link, putBack } from "./editing.js";
import { doubts, load, reload } from "./opening.js";
import { chip, on, percent, select, shortened, shown, textOf } from "./shown.js";
import { currentCell, fillsCell } from "./table.js";

const DOUBTS_SHOWN = 12;
const CHANGES_SHOWN = 100;

function linkTo(job, ...children) {
  const onclick = (event) => (event.preventDefault(), inTurn(job));
  return element("a", { href: "#rows", onclick }, ...children);
}

const button = (onclick, ...children) => element("button", { onclick }, ...children);
const words = (text, most = 60) => element("bdi", {}, shortened(text, most));

on("view", () => {
  const { view } = shown;
  if (!view) return;
  byId("on-spans").hidden = !view.hasSpans;
  byId("cutting").hidden = !view.cuts.length;
  byId("row-noun").textContent = view.cuts.length ? "Row" : view.blocks.size ? "Section" : "Line";
  drawChanges(view.changes);
  byId("found").hidden = !view.findings.length;
  byId("findings").replaceChildren(...view.findings.map(([kind, message, at]) => {
    const parts = [element("b", {}, kind), " ", element("bdi", {}, message)];
    return element("li", {}, ...(at ? [linkTo(() => reload({ at }), ...parts)] : parts));
  }));
  if (view.cells) return;
  const left = doubts().slice(0, DOUBTS_SHOWN);
  byId("review-title").textContent = left.length ? "Least sure first" : "";
  byId("review").replaceChildren(...left.map((span) => element("li", {}, linkTo(
    () => select(span), element("b", {}, percent(span.confidence)), words(textOf(span), 80), chip(span.label),
  ))));
});

function drawChanges(changes) {
  const { did, changedTabs, tabs, id } = shown.view;
  const back = (some) => () => inTurn(async () => {
    const left = await putBack(some);
    if (left) drawChanges((shown.view.changes = left));
  });
  const items = changes.slice(0, CHANGES_SHOWN).map((change) => element(
    "li", {}, linkTo(() => select(change), ...described(change)), ...(change.back ? [button(back([change]), "Put back")] : []),
  ));
  if (changes.length > items.length) items.push(element("li", {}, `… and ${changes.length - items.length} more`));
  items.push(...changedTabs.map((tab) => element("li", {}, linkTo(() => load(id, { tab }), "The tab ", element("b", {}, tabs[tab]), " changed with it."))));
  const title = did ? "What else changed" : "Decided by context";
  byId("changed").hidden = !did && !items.length;
  byId("changes-title").textContent = items.length ? title + (changes.length ? `: ${changes.length}` : "") : "Nothing else changed";
  byId("changes").replaceChildren(...items);
  const undoable = changes.filter((change) => change.back);
  Object.assign(byId("put-back"), { hidden: undoable.length < 2, onclick: back(undoable) });
}

function described({ before, after, reason, evidence = [] }) {
  const side = (spans) => (spans.length ? spans.flatMap(([text, name]) => [words(text, 32), " ", name && chip(name), " "]) : ["no label "]);
  const isRelabelled = before?.length === 1 && after.length === 1 && before[0][0] === after[0][0];
  const line = before ? [element("p", {}, ...side(before), "→ ", ...(isRelabelled ? [chip(after[0][1])] : side(after)))] : [];
  const why = evidence.length ? `${reason} (${evidence.map(([text]) => shortened(text, 30)).join(", ")})` : reason;
  return [...line, element("p", { className: "hint" }, why)];
}

on("selection", () => {
  const { selected, cell, view } = shown;
  byId("actions").hidden = !selected;
  byId("cell").replaceChildren(...(cell && view.cells ? aboutCell(currentCell()) : []));
  if (!selected) {
    const asked = cell ? "Drag over the words that belong in this cell, if there are any." : "Click a span, or drag over some words.";
    return byId("selected").replaceChildren(asked);
  }
  const state = element("small", {}, selected.known ? " checked ✓" : selected.isRated ? ` ${percent(selected.confidence)} sure` : "");
  byId("selected").replaceChildren(words(textOf(selected), 70), " ", ...(selected.label ? [chip(selected.label), state] : []));
  byId("accept").firstChild.textContent = fillsCell() ? `Use for “${cell.heading}”` : selected.label ? "Accept" : "Choose a label";
  byId("labels").replaceChildren(
    ...choices().map((name) => Object.assign(chip(name, "button"), {
      value: name, tabIndex: -1, ariaPressed: name === selected.label, onclick: () => label(name),
    })),
    button(askLabel, view.anyLabel ? "New label " : "Find ", element("kbd", {}, "l")),
  );
  byId("linking").replaceChildren(...(view.links ? linksOf(selected) : []));
});

function aboutCell({ heading, value, note }) {
  const typing = Object.assign(button(null, "Type ", element("kbd", {}, "v")), { hidden: !shown.view.cells.canBeTyped });
  typing.dataset.action = "value";
  return [typing, element("b", {}, `${heading}: `), words(value || "(empty)"), element("p", { className: "hint" }, note)];
}

function linksOf(source) {
  const targets = (source.links ?? []).map((each) => each.target);
  const lines = (source.links ?? []).map(({ target, text }) => element(
    "span", { className: "target" }, linkTo(() => reload({ at: target }), "→ ", words(text, 90)),
    Object.assign(button(() => link(source, targets.filter((each) => each !== target)), "×"), { ariaLabel: "Remove this link" }),
  ));
  const change = button(() => askLink(), targets.length ? "Link to another " : "Link to… ", element("kbd", {}, "k"));
  return [...lines, change, ...(targets.length ? [button(() => askLink(targets), "Add a link")] : [])];
}
