// The page around a document: adding and choosing documents, downloads, and teaching.

import { byId, complain, download, element, inTurn, json } from "./client.js";
import { load } from "./editing.js";
import { shown } from "./view.js";

const TITLES = { references: "References", entities: "Names", resume: "A résumé" };
let state = { models: [], documents: [], teaching: {} };
let timer;

const modelShown = () => state.models.find((model) => model.name === shown.view?.model);
const titleOf = (name) => (Object.hasOwn(TITLES, name) ? TITLES[name] : name);

function fill(id, options) {
  const [select, key] = [byId(id), options.map((option) => option.outerHTML).join()];
  if (select.key === key) return;
  const chosen = select.selectedIndex < 0 ? null : select.value;
  select.key = key;
  select.replaceChildren(...options);
  if ([...select.options].some((option) => option.value === chosen)) select.value = chosen;
}

async function refresh() {
  state = await json("state");
  const models = state.models.map(({ name }) => new Option(titleOf(name), name));
  fill("model", [...models, new Option("My own labels, with no model yet…", "")]);
  const groups = state.models.map(({ name }) => {
    const own = state.documents.filter((each) => each.model === name);
    return element("optgroup", { label: titleOf(name) }, ...own.map((each) => new Option(each.name, each.id)));
  });
  fill("documents", [new Option("Saved documents…", ""), ...groups.filter((group) => group.children.length)]);
  byId("documents").hidden = !state.documents.length;
  byId("file").textContent = state.file;
  drawTeaching();
}

async function open(id) {
  for (const part of ["main", "aside", "#tools", "#new"]) document.querySelector(part).hidden = !id;
  byId("start").hidden = Boolean(id);
  byId("documents").value = id;
  history.replaceState(null, "", id ? `#document=${id}` : location.pathname);
  if (!id) {
    shown.view = shown.selected = null;
    byId("status").textContent = "";
    return byId("text").focus();
  }
  try {
    await load(id);
  } catch (error) {
    await open("");
    throw error;
  }
  fill("format", Object.keys(modelShown().formats).map((name) => new Option(name)));
  byId("model").value = shown.view.model;
  byId("own").hidden = true;
  drawTeaching();
}

// Each body is a text or a file. One that cannot be read does not stop the others.
async function add(bodies) {
  const [ids, problems] = [[], []];
  for (const [n, body] of bodies.entries()) {
    const query = new URLSearchParams({ model: byId("model").value || byId("own-name").value.trim() });
    if (!byId("model").value) {
      const labels = byId("own-labels").value.split(",").map((label) => label.trim()).filter(Boolean);
      if (!labels.length) throw new Error("name at least one label, such as “price”.");
      for (const label of labels) query.append("label", label);
    }
    byId("status").textContent = `Reading ${n + 1} of ${bodies.length}…`;
    try {
      const added = await json(`documents?${query}`, body);
      ids.push(...added.ids);
      problems.push(...added.warnings);
      await refresh();
      byId("model").value = query.get("model");
    } catch (error) {
      problems.push(error.message);
    }
  }
  byId("status").textContent = "";
  if (ids.length) {
    byId("text").value = "";
    await open(ids[0]);
    byId("rows").focus({ preventScroll: true });
  }
  complain(problems.join(" "));
}

function addFiles(files) {
  const bodies = [...files].map((file) => {
    const form = new FormData();
    form.append("file", file);
    return form;
  });
  if (bodies.length) inTurn(() => add(bodies));
}

function drawTeaching() {
  const model = modelShown();
  const own = model && state.teaching.model === model.name ? state.teaching : {};
  const lines = [
    own.running && `${own.stage}…`,
    own.error && `Teaching failed: ${own.error}`,
    own.outcome,
    model?.taught && `These documents are read with ${model.taught}.`,
    model && !model.given && !model.taught && !own.model && "There is no model yet. Mark the spans of a few documents, accept them, and press Teach.",
  ].filter(Boolean);
  byId("teaching").hidden = !lines.length;
  byId("teaching-text").textContent = lines.join(" ");
  Object.assign(byId("progress"), { hidden: !own.running, value: own.fraction ?? 0 });
  byId("use").hidden = !own.file || own.file === model.taught;
  byId("original").hidden = !(model?.taught && model.given);
  byId("teach").disabled = Boolean(state.teaching.running);
  clearTimeout(timer);
  if (state.teaching.running) timer = setTimeout(() => inTurn(refresh, { quiet: true }), 400);
}

async function use(taught) {
  await json("use", { model: shown.view.model, taught });
  await refresh();
  await open(shown.view.id);
}

const CLICKS = {
  new: () => open(""),
  use: () => use(true),
  original: () => use(false),
  async teach() {
    await json("teach", { model: shown.view.model });
    await refresh();
    byId("teaching").scrollIntoView();
  },
  download() {
    const [{ id, name }, to] = [shown.view, byId("format").value];
    const file = name.replace(/\.\w{1,5}$/, "") + modelShown().formats[to];
    return download(`documents/${id}/download?${new URLSearchParams({ to })}`, file);
  },
  corrections: () => download(`corrections?${new URLSearchParams({ model: shown.view.model })}`, "corrections.jsonl"),
  async remove() {
    if (!confirm("Remove this document, with its corrections?")) return;
    await json(`documents/${shown.view.id}`, null, "DELETE");
    await open("");
    await refresh();
  },
};
for (const [id, job] of Object.entries(CLICKS)) byId(id).addEventListener("click", () => inTurn(job));

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  inTurn(() => add([{ text: byId("text").value }]));
});
byId("files").addEventListener("change", ({ target }) => {
  addFiles(target.files);
  target.value = "";
});
byId("model").addEventListener("change", ({ target }) => (byId("own").hidden = Boolean(target.value)));
byId("documents").addEventListener("change", ({ target: { value } }) => inTurn(() => open(value)));

for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") addFiles(event.dataTransfer.files);
  });
}

// Another tab may have gone on with the same document.
addEventListener("focus", () => inTurn(async () => {
  await refresh();
  const saved = state.documents.find((each) => each.id === shown.view?.id);
  if (shown.view && saved?.version !== shown.view.version) await open(saved?.id ?? "");
}, { quiet: true }));

inTurn(async () => {
  await refresh();
  const id = new URLSearchParams(location.hash.slice(1)).get("document");
  await open(state.documents.some((each) => each.id === id) ? id : "");
  if (shown.view) byId("rows").focus({ preventScroll: true });
});
