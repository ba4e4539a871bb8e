// The pages of a PDF or a scan, with the spans drawn on them. Words can be selected here too.

import { busy, byId, element, inTurn, json, query, request } from "./client.js";
import { firstWhere, on, parentOf, rowAt, select, shown, textOf, wordsBetween } from "./shown.js";

// A click this many points from a word still means it.
const REACH = 14;
const [ZOOM_STEP, MOST_ZOOM] = [1.35, 4];
const pane = byId("pages");
// `words` are in the order of the text. `key` says which text they belong to.
let printed = { key: null, id: null, words: [] };
let [zoom, pictures, dragged] = [1, Promise.resolve(), null];
const inSight = new Set();

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const pair of Object.entries(attributes)) made.setAttribute(...pair);
  made.append(...children);
  return made;
}

on("view", () => {
  const { view } = shown;
  byId("original-pages").hidden = !view?.printed;
  const key = view?.printed ? [view.id, view.tab, view.text].join() : null;
  if (key === printed.key) return;
  if (printed.id !== view?.id) clear();
  printed = { key, id: view?.id, words: [] };
  if (key) busy(load(printed));
});

function clear() {
  observer.disconnect();
  inSight.clear();
  for (const picture of pane.querySelectorAll("image")) URL.revokeObjectURL(picture.href.baseVal);
  pane.replaceChildren();
}

async function load(own) {
  const { pages, words } = await json(`documents/${own.id}/words?${query({ tab: shown.view.tab })}`);
  if (own !== printed) return;
  own.words = words.map(([start, end, page, left, top, right, bottom]) => ({ start, end, page, left, top, right, bottom }));
  if (!pane.children.length) {
    pane.append(...pages.map(pageElement));
    fitToWords();
  }
  draw();
}

function pageElement([width, height], n) {
  const size = { width: width || 595, height: height || 842 };
  const layers = ["paper", "spans", "selection"].map((name) => shape("g", { class: name }));
  const drawing = shape("svg", { viewBox: `0 0 ${size.width} ${size.height}` }, ...layers);
  const page = element("div", { className: "page", number: n + 1, size }, drawing);
  page.style.aspectRatio = size.width / size.height;
  observer.observe(page);
  return page;
}

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) inSight.delete(target);
    else if (target.isConnected) {
      inSight.add(target);
      drawSpans(target);
      // One at a time, which leaves a worker free for edits.
      pictures = busy(pictures.then(() => inSight.has(target) && drawPaper(target)));
    }
  }
}, { root: pane, rootMargin: "20%" });

// Without the file, as for the output of another OCR program, the words are set in their boxes.
async function drawPaper(page) {
  const paper = page.firstChild.firstChild;
  if (paper.querySelector("image")) return;
  if (shown.view.pictures) {
    const picture = await (await request(`documents/${printed.id}/pages/${page.number}`)).blob();
    return paper.append(shape("image", { ...page.size, href: URL.createObjectURL(picture), preserveAspectRatio: "none" }));
  }
  paper.replaceChildren(...wordsOn(page).map((word) => shape("text", {
    x: word.left, y: 0.8 * word.bottom + 0.2 * word.top, "font-size": 0.9 * (word.bottom - word.top),
    textLength: word.right - word.left, lengthAdjust: "spacingAndGlyphs",
  }, textOf(word))));
}

const wordsOn = (page) => printed.words.filter((word) => word.page === page.number);

// Signs are about half as wide as letters and digits.
const widthOf = (start, end) => end - start - (textOf({ start, end }).match(/[.,;:()[\]'-]/g)?.length ?? 0) / 2;

// A box on each printed line of a span. Part of a word gets its share.
function boxesOf({ start, end }) {
  const { words } = printed;
  const boxes = [];
  for (let n = firstWhere(words, (word) => word.end > start); words[n]?.start < end; n++) {
    const [word, last] = [words[n], boxes.at(-1)];
    const x = (at) => word.left + ((word.right - word.left) * widthOf(word.start, at)) / widthOf(word.start, word.end);
    const box = { ...word, left: x(Math.max(start, word.start)), right: x(Math.min(end, word.end)) };
    const [middle, height] = [(box.top + box.bottom) / 2, box.bottom - box.top];
    const goesOn = last?.page === box.page && last.top < middle && middle < last.bottom && box.left - last.right < 3 * height;
    if (!goesOn) boxes.push(box);
    else Object.assign(last, { left: Math.min(last.left, box.left), right: Math.max(last.right, box.right) });
  }
  return boxes;
}

// Sections, and the parts of a field, would only hide the fields.
function isDrawn({ label }) {
  const { blocks } = shown.view;
  return !blocks.has(label) && (!label.includes("/") || blocks.has(parentOf(label)) || shown.view.anyLabel);
}

function rectangles(page, span, margin, attributes) {
  return boxesOf(span).filter((box) => box.page === page.number).map(({ left, top, right, bottom }) => shape("rect", {
    x: left - margin - 0.5, y: top - margin, width: right - left + 2 * margin + 1, height: bottom - top + 2 * margin,
    rx: 1.5, ...attributes,
  }, shape("title", {}, span.label ?? "")));
}

// Only the spans that are new to a page are drawn, since an edit changes few.
function drawSpans(page) {
  const [words, layer, { spans, hues, usual }] = [wordsOn(page), page.firstChild.children[1], shown.view];
  const own = spans.filter((span) => span.end > words[0]?.start && span.start < words.at(-1).end);
  const old = page.drawnFor === printed.words ? page.drawn : (layer.replaceChildren(), new Map());
  Object.assign(page, { drawn: new Map(), drawnFor: printed.words });
  for (const span of own.filter((each) => isDrawn(each) && each.label !== usual)) {
    const key = [span.start, span.end, span.label, hues.get(span.label)].join();
    const attributes = { style: `--hue:${hues.get(span.label) ?? 0}`, "data-label": span.label };
    page.drawn.set(key, old.get(key) ?? layer.appendChild(shape("g", {}, ...rectangles(page, span, 0, attributes))));
  }
  for (const [key, group] of old) if (!page.drawn.has(key)) group.remove();
  const chosen = dragged?.words ?? shown.selected;
  page.firstChild.lastChild.replaceChildren(...(chosen ? rectangles(page, chosen, 1.5, { class: "chosen" }) : []));
}

function draw(from) {
  const [box] = shown.selected && from !== "pages" ? boxesOf(shown.selected) : [];
  if (box) bringIntoSight(box);
  inSight.forEach(drawSpans);
  drawNumber();
}
on("selection", (from) => printed.key && draw(from));

function bringIntoSight(box) {
  const page = pane.children[box.page - 1];
  const scale = page.offsetWidth / page.size.width;
  const [top, left] = [page.offsetTop + box.top * scale, page.offsetLeft + box.left * scale];
  const [bottom, right] = [top + (box.bottom - box.top) * scale, left + (box.right - box.left) * scale];
  if (top < pane.scrollTop + 20 || bottom > pane.scrollTop + pane.clientHeight - 40) {
    pane.scrollTop = top - pane.clientHeight / 2;
  }
  if (left < pane.scrollLeft || right > pane.scrollLeft + pane.clientWidth) {
    pane.scrollLeft = Math.min(left - 8, (left + right - pane.clientWidth) / 2);
  }
}

function drawNumber() {
  const middle = pane.scrollTop + pane.clientHeight / 2;
  const number = firstWhere(pane.children, (page) => page.offsetTop > middle);
  byId("page-number").textContent = number ? `Page ${number} of ${pane.children.length}` : "";
}
pane.addEventListener("scroll", drawNumber);

function zoomTo(wanted) {
  const middle = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
  zoom = Math.min(Math.max(wanted, 1), MOST_ZOOM);
  pane.style.setProperty("--zoom", zoom);
  pane.scrollTop = middle * pane.scrollHeight - pane.clientHeight / 2;
}
byId("larger").addEventListener("click", () => (zoomTo(zoom * ZOOM_STEP), draw()));
byId("smaller").addEventListener("click", () => (zoomTo(zoom / ZOOM_STEP), draw()));

// At first the margins are out of sight, so that the print is as large as it can be.
function fitToWords() {
  const share = (word, side) => word[side] / pane.children[word.page - 1].size.width;
  const margin = printed.words.reduce((least, word) => Math.min(least, share(word, "left"), 1 - share(word, "right")), 0.25) - 0.03;
  zoomTo(1 / (1 - 2 * margin));
  pane.scrollTo(margin * pane.scrollWidth, 0);
}

// The offset of the character that is printed under the pointer.
function offsetUnder(event) {
  const page = event.target.closest(".page");
  if (!page) return undefined;
  const frame = page.getBoundingClientRect();
  const [x, y] = [event.clientX - frame.left, event.clientY - frame.top].map((at) => (at * page.size.width) / frame.width);
  const away = (word) => Math.hypot(Math.max(word.left - x, x - word.right, 0), 2 * Math.max(word.top - y, y - word.bottom, 0));
  const [word] = wordsOn(page).filter((each) => away(each) < REACH).sort((a, b) => away(a) - away(b));
  const share = word && Math.min(Math.max((x - word.left) / (word.right - word.left || 1), 0), 0.999);
  return word && word.start + Math.floor(share * (word.end - word.start));
}

pane.addEventListener("pointerdown", (event) => {
  const from = event.button ? undefined : offsetUnder(event);
  dragged = from === undefined ? null : { from, x: event.clientX, y: event.clientY };
});
pane.addEventListener("pointermove", (event) => {
  const hasMoved = dragged && event.buttons && Math.hypot(event.clientX - dragged.x, event.clientY - dragged.y) > 4;
  const to = hasMoved ? offsetUnder(event) : undefined;
  if (to === undefined) return;
  dragged.words = wordsBetween(Math.min(dragged.from, to), Math.max(dragged.from, to) + 1);
  inSight.forEach(drawSpans);
});
addEventListener("pointercancel", () => (dragged = null));
addEventListener("pointerup", () => {
  if (!dragged) return;
  const { from, words } = dragged;
  dragged = null;
  byId("rows").focus({ preventScroll: true });
  const span = rowAt(from).spans.findLast((each) => isDrawn(each) && each.start <= from && from < each.end);
  const wanted = words ?? span ?? wordsBetween(from, from + 1);
  inTurn(() => select(wanted, "pages"));
});
