// Opening a document, and keeping what is shown the same as what is saved.

import { byId, element, inTurn, json, notify, query, report } from "./client.js";
import { isWord, on, refresh, select, shown, take, wordsOf } from "./shown.js";

export function doubts() {
  const { hasSpans, spans, rows } = shown.view;
  return (hasSpans ? spans : rows.flatMap((row) => row.classes)).filter((span) => span.isRated && !span.known)
    .sort((a, b) => a.confidence - b.confidence);
}

// A notice about the document that is shown stays for as long as that does.
export const notifyHere = (...given) => (notify(...given).dataset.document = shown.view.id);

// `at` is a span of the whole document to select: [start, end, label].
// With `seen`, the version that this tab had, a notice says what has happened since.
export async function load(id, { tab, at, seen } = {}) {
  const answer = await json(`documents/${id}?${query({ tab, at: at?.join(), seen })}`);
  take(answer);
  if (answer.notice) notifyHere(`${answer.notice} It is now shown as it is saved.`);
  const { wanted, cuts, order } = shown.view;
  if (wanted) return select({ start: wanted[0], end: wanted[1], label: wanted[2] });
  const doubtful = doubts().find((span) => !cuts.length || order[0].spans.includes(span));
  select(shown.selected ?? doubtful ?? order.slice(0, 9).flatMap(wordsOf).find(isWord));
}

export const reload = (more) => load(shown.view.id, { tab: shown.view.tab, ...more });

// Without an id, the form for a new document is shown. Back returns to each place,
// unless the next was opened `instead` of it.
export async function open(id, options) {
  const address = id ? `#document=${id}` : "";
  const remember = options?.instead ? "replaceState" : "pushState";
  if (location.hash !== address) history[remember](null, "", address || location.pathname);
  await showAddress(options);
}

export async function showAddress(options) {
  const id = new URLSearchParams(location.hash.slice(1)).get("document");
  if (id !== shown.view?.id) report("");
  try {
    if (id) await load(encodeURIComponent(id), options);
    else take(null);
  } catch (error) {
    history.replaceState(null, "", location.pathname);
    take(null);
    throw error;
  } finally {
    byId(shown.view ? "rows" : "text").focus({ preventScroll: true });
  }
}
addEventListener("popstate", () => location.hash.startsWith("#token=") || inTurn(showAddress));

on("view", () => {
  const { view } = shown;
  for (const old of document.querySelectorAll("#notices [data-document]")) if (old.dataset.document !== view?.id) old.remove();
  for (const part of ["main", "aside", "#tools", "#new"]) document.querySelector(part).hidden = !view;
  byId("start").hidden = Boolean(view);
  document.title = view ? `${view.name} · farfield` : "farfield";
  const tabs = Object.entries(view?.tabs ?? {});
  byId("tabs").replaceChildren(...(tabs.length > 1 ? tabs : []).map(([tab, title]) => element("button", {
    ariaCurrent: tab === view.tab, onclick: () => inTurn(() => load(view.id, { tab })),
  }, title)));
  byId("about-tab").textContent = view?.about ?? "";
});

// Another tab, or another program, may have gone on with the same document.
addEventListener("focus", () => inTurn(async () => {
  await refresh();
  if (!shown.view) return;
  const saved = shown.state.models.flatMap((model) => model.documents).find(({ id }) => id === shown.view.id);
  if (!saved) {
    notify(`“${shown.view.name}” was removed elsewhere.`);
    await open("");
  } else if (saved.version !== shown.view.version) await reload({ seen: shown.view.version });
}, { quiet: true }));
