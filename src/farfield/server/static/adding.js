// The form that reads new documents, and files that are dropped on the page.

import { byId, inTurn, json, notify, query, report } from "./client.js";
import { open } from "./opening.js";
import { pick } from "./picker.js";
import { modelNamed, on, refresh, shown } from "./shown.js";
import { firstCell } from "./table.js";

const ENCODINGS = {
  cp1252: "Western European", cp1250: "Central European", cp1251: "Cyrillic", "koi8-r": "Cyrillic, older",
  cp1253: "Greek", cp1254: "Turkish", cp1255: "Hebrew", cp1256: "Arabic", cp1257: "Baltic", gb18030: "Chinese",
  big5: "Chinese, traditional", cp932: "Japanese", cp949: "Korean", mac_roman: "Western European, from an old Mac",
};
const menu = byId("model");
const drawOwn = () => (byId("own").hidden = Boolean(menu.value));
const choose = (model) => ((menu.value = model), drawOwn());

on("state", () => {
  const options = shown.state.models.map(({ name, title }) => new Option(title, name));
  options.push(new Option("My own labels, with no model yet…", ""));
  const names = (all) => [...all].map((option) => option.value).join("\n");
  if (names(options) !== names(menu.options)) {
    const chosen = menu.selectedIndex < 0 ? null : menu.value;
    menu.replaceChildren(...options);
    choose(options.some((option) => option.value === chosen) ? chosen : menu.value);
  }
  byId("file").textContent = shown.state.file;
});
on("view", () => shown.view && choose(shown.view.model));
menu.addEventListener("change", drawOwn);

function upload(source, more) {
  const asked = query({ ...more, model: menu.value || byId("own-name").value.trim() });
  if (!menu.value) {
    const labels = byId("own-labels").value.split(",").map((label) => label.trim()).filter(Boolean);
    if (!labels.length) throw new Error("name at least one label, such as “price”.");
    for (const label of labels) asked.append("label", label);
  }
  const form = new FormData();
  form.append("file", source);
  return json(`documents?${asked}`, source instanceof File ? form : { text: source });
}

// Each source is a text or a file. One that cannot be read does not stop the others.
async function add(sources, encoding, instead) {
  const [ids, undecoded] = [[], []];
  let suits;
  for (const [n, source] of sources.entries()) {
    report(sources.length > 1 ? `Reading ${n + 1} of ${sources.length}…` : "Reading…");
    try {
      const added = await upload(source, { encoding, hint: n === 0 });
      ids.push(...added.ids);
      suits ??= added.suits;
      added.warnings.forEach((warning) => notify(warning));
      if (source === byId("text").value) byId("text").value = "";
      if (!menu.value) await refresh().then(() => choose(byId("own-name").value.trim()));
    } catch (error) {
      suits ??= error.suits;
      if (error.needs === "encoding") undecoded.push([source, error.message]);
      else notify(error.message, { error: true });
    }
  }
  report("");
  await refresh();
  if (ids.length) await open(ids[0], { instead }).then(() => firstCell(ids));
  if (undecoded.length) offerEncodings(undecoded.map(([source]) => source), undecoded[0][1], menu.value);
  if (suits) offerModel(modelNamed(suits), sources, encoding, ids);
}

function offerEncodings(sources, message, model) {
  const again = (name) => () => inTurn(() => (choose(model), add(sources, name)));
  const options = Object.entries(ENCODINGS).map(([name, script]) => ({ text: `${script} (${name})`, run: again(name) }));
  const arrange = (found, typed) => (typed && !found.length ? [{ text: typed, run: again(typed) }] : found);
  const others = sources.length > 1 ? ` So it is with ${sources.length - 1} more.` : "";
  notify(message + others, { actions: { "Name the encoding": () => pick("The file's encoding", options, { arrange }) } });
}

// Documents that have been corrected since are kept.
function offerModel({ name, title }, sources, encoding, ids) {
  const versions = () => shown.state.models.flatMap((model) => model.documents).filter(({ id }) => ids.includes(id));
  const first = new Set(versions().map(({ version }) => version));
  const again = () => inTurn(async () => {
    choose(name);
    await add(sources, encoding, ids.includes(shown.view?.id));
    if (shown.view?.model !== name) return;
    for (const { id, version } of versions()) if (first.has(version)) await json(`documents/${id}`, null, "DELETE");
    await refresh();
  });
  const notice = notify(`“${title}” seems to suit this document better.`, { actions: { "Read it that way": again } });
  hint = { notice, ids };
}

// The hint goes when another document is shown.
let hint;
on("view", () => hint?.ids.includes(shown.view?.id) || hint?.notice.remove());

const addFiles = (files) => files.length && inTurn(() => add(files));

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  if (document.body.ariaBusy !== "true" || !byId("status").textContent) inTurn(() => add([byId("text").value]));
});
byId("files").addEventListener("change", ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
});
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") addFiles([...event.dataTransfer.files]);
  });
}
