// One dialog for every choice. Nothing is chosen before Enter or a click, unlike in a <select>.

import { busy, byId, element } from "./client.js";

const MOST_SHOWN = 200;
const [dialog, field, list] = ["picker", "picker-text", "picker-options"].map(byId);
let asked;

// An option is {text, detail, current, run}. `options` may be a promise of them, and `arrange` can
// change those that fit what was typed.
export function pick(title, options, { hint = "Type to search", typed = "", arrange = (found) => found } = {}) {
  const own = (asked = { options: [], arrange });
  own.loaded = busy(Promise.resolve(options).then((all) => {
    own.options = all;
    if (asked === own) draw();
  }));
  byId("picker-title").textContent = title;
  Object.assign(field, { value: typed, placeholder: hint });
  list.replaceChildren();
  dialog.showModal();
  field.select();
}

export function askFor(title, verb, run) {
  const arrange = (_, typed) => (typed ? [{ text: `${verb} “${typed}”`, run: () => run(typed) }] : []);
  pick(title, [], { hint: "", arrange });
}

function draw() {
  const typed = field.value.trim();
  const lower = typed.toLowerCase();
  const tests = [
    (text) => text === typed,
    (text) => [text, text.split("/").at(-1)].some((name) => name.toLowerCase() === lower),
    (text) => [text, text.split("/").at(-1)].some((name) => name.toLowerCase().startsWith(lower)),
    (text) => lower.split(" ").every((word) => text.toLowerCase().includes(word)),
  ];
  const found = new Set(tests.flatMap((test) => asked.options.filter((option) => test(option.text))));
  const options = asked.arrange([...found], typed);
  const at = typed ? 0 : Math.max(options.findIndex((option) => option.current), 0);
  const from = Math.max(at - MOST_SHOWN / 2, 0);
  list.replaceChildren(...options.slice(from, from + MOST_SHOWN).map((option, n) => element(
    "li", { option, role: "option", id: `option-${n}` },
    element("bdi", {}, option.text), element("small", {}, option.detail ?? ""),
  )));
  point(list.children[at - from]);
}

const pointed = () => list.querySelector("[aria-selected=true]");

function point(item) {
  if (!item) return;
  pointed()?.removeAttribute("aria-selected");
  item.ariaSelected = true;
  item.scrollIntoView({ block: "nearest" });
  field.setAttribute("aria-activedescendant", item.id);
}

function choose(item) {
  if (!item || !dialog.open) return;
  dialog.close();
  byId("rows").focus({ preventScroll: true });
  item.option.run();
}

field.addEventListener("input", draw);
field.addEventListener("keydown", (event) => {
  if (event.isComposing || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key !== "Enter") point(pointed()?.[event.key === "ArrowUp" ? "previousSibling" : "nextSibling"]);
  else if (!event.repeat) asked.loaded.then(() => choose(pointed()));
});
dialog.addEventListener("click", ({ target }) => (target === dialog ? dialog.close() : choose(target.closest("li"))));
