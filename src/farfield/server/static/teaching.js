// Teaching, and the line that says which model reads the documents.

import { byId, inTurn, json, notify } from "./client.js";
import { reload } from "./opening.js";
import { modelShown, on, refresh, shown } from "./shown.js";

let timer;

function aboutModel({ taught, given }) {
  if (taught?.gone && taught.used) {
    return `${taught.file} is no longer there, so ${given ? "the original model" : "no model"} reads these documents. Teach again to replace it.`;
  }
  if (taught && !taught.gone) return taught.used ? `These documents are read with ${taught.file}.` : `${taught.file} was taught, and is not in use.`;
  if (given && shown.view.anyLabel && !shown.view.hues.size) return "Drag over the words of a field, and give them a label. The other lines follow.";
  return given ? "" : "There is no model yet. Mark all the spans in a few lines, and press Teach.";
}

function draw() {
  const [model, { teaching }] = [modelShown(), shown.state];
  const own = teaching.model === model?.name ? teaching : {};
  const isCurrent = !own.file || (own.file === model.taught?.file && !model.taught.gone);
  const lines = own.running ? [`${own.stage}…`] : [
    own.error && `Teaching failed: ${own.error}`, isCurrent && own.outcome, model && aboutModel(model),
  ].filter(Boolean);
  const taught = own.running || model?.taught?.gone ? null : model?.taught;
  byId("teaching").hidden = !lines.length;
  byId("teaching-text").textContent = lines.join(" ");
  Object.assign(byId("progress"), { hidden: !own.running, value: own.fraction ?? 0 });
  byId("use").hidden = !taught || taught.used;
  byId("original").hidden = !taught?.used;
  byId("teach").disabled = Boolean(teaching.running);
  clearTimeout(timer);
  if (teaching.running) timer = setTimeout(() => inTurn(follow, { quiet: true }), 400);
}
on("state", draw);
on("view", draw);

async function follow() {
  await refresh();
  const { running, file, model, warnings = [] } = shown.state.teaching;
  warnings.forEach((warning) => notify(`Teaching: ${warning}`));
  if (!running && file && model === shown.view?.model) await reload();
}

async function use(taught) {
  await json("use", { model: shown.view.model, taught });
  await refresh();
  await reload();
}

byId("teach").addEventListener("click", () => inTurn(async () => {
  await json("teach", { model: shown.view.model });
  await follow();
}));
byId("use").addEventListener("click", () => inTurn(() => use(true)));
byId("original").addEventListener("click", () => inTurn(() => use(false)));
