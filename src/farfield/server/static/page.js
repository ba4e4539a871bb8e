// The page around a document: choosing one, downloads, and the menu.

import "./text.js";
import "./table.js";
import "./pages.js";
import "./panel.js";
import "./gestures.js";
import "./adding.js";
import "./teaching.js";
import { byId, download, inTurn, json, query, report } from "./client.js";
import { open, reload, showAddress } from "./opening.js";
import { askFor, pick } from "./picker.js";
import { modelShown, on, refresh, shown } from "./shown.js";
import { firstCell } from "./table.js";

const option = (text, job, more) => ({ text, run: () => inTurn(job), ...more });

function drawName() {
  byId("documents").hidden = !shown.state.models.some((model) => model.documents.length);
  byId("documents").textContent = shown.view?.name ?? "Saved documents";
}
on("state", drawName);
on("view", drawName);

function chooseDocument() {
  const options = () => shown.state.models.flatMap(({ title, documents }) => documents.map(({ id, name }) => (
    option(name, () => open(id).then(() => firstCell()), { detail: title, current: id === shown.view?.id })
  )));
  pick("Open a document", refresh().then(options));
}

function chooseFormat() {
  const [{ id, name }, { formats, documents, joins, name: model }] = [shown.view, modelShown()];
  const get = (to, file, all) => () => download(`documents/${id}/download?${query({ to, all })}`, file + formats[to]);
  const own = Object.keys(formats).map((to) => option(to, get(to, name.replace(/\.\w{1,5}$/, "")), { detail: "this document" }));
  const all = Object.keys(joins && documents.length > 1 ? formats : {}).map((to) => (
    option(`${to}, of all ${documents.length} documents`, get(to, model, true))
  ));
  pick("Download as", shown.view.cells ? [...all, ...own] : [...own, ...all]);
}

async function rename(old, name) {
  await json("rename", { model: shown.view.model, old, new: name });
  await refresh();
  await reload();
  report(`Renamed “${old}” to “${name}” in all documents. Saved.`);
}

async function remove() {
  await json(`documents/${shown.view.id}`, null, "DELETE");
  history.replaceState(null, "", location.pathname);
  await showAddress();
  await refresh();
}

function chooseMore() {
  const { model, name } = shown.view;
  const sure = [{ text: "Keep it", run() {} }, option("Remove it, with its corrections", remove)];
  pick("More", refresh().then(() => [
    option("Download this model's corrections", () => download(`corrections?${query({ model })}`, "corrections.jsonl")),
    ...modelShown().own.map((old) => ({
      text: `Rename the label “${old}”`,
      run: () => askFor(`A new name for “${old}”`, "Rename it to", (typed) => inTurn(() => rename(old, typed))),
    })),
    { text: "Remove this document", run: () => pick(`Remove “${name}”?`, sure) },
  ]));
}

const CLICKS = { documents: chooseDocument, download: chooseFormat, more: chooseMore, new: () => inTurn(() => open("")) };
for (const [id, job] of Object.entries(CLICKS)) byId(id).addEventListener("click", job);

inTurn(() => refresh().then(() => showAddress()).then(() => firstCell()));
