"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const STEP = 25;
const works = all("#works li");
const texts = works.map((work) => plain(work.textContent));
const [search, clear, tally] = document.getElementById("filters").children;
const more = document.getElementById("more");
let chosen = null; // a year's bar or a paper's row
let limit = STEP;

function plain(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function fitsChosen({ year, by }) {
  if (!chosen) return true;
  const { paper, from, to } = chosen.dataset;
  return paper ? by.split("\n").includes(paper) : year && +from <= +year && +year <= +to;
}

function show() {
  const words = plain(search.value).split(/\s+/);
  let found = 0;
  works.forEach((work, n) => {
    const fits = fitsChosen(work.dataset) && words.every((word) => texts[n].includes(word));
    work.hidden = !fits || ++found > limit;
  });
  more.hidden = found <= limit;
  tally.value = `${found.toLocaleString("en")} ${found === 1 ? "work" : "works"}`;
  clear.hidden = !chosen;
  if (chosen) clear.textContent = `${chosen.dataset.paper ? "Cited by " : ""}${chosen.dataset.name} ✕`;
}

function highlight(figure) {
  const row = figure?.dataset.row;
  const near = new Set([row]);
  for (const arc of all("[data-rows]")) {
    const ends = arc.dataset.rows.split(" ");
    arc.classList.toggle("dim", Boolean(row) && !ends.includes(row));
    if (ends.includes(row)) ends.forEach((end) => near.add(end));
  }
  for (const paper of all("[data-row]")) {
    paper.classList.toggle("dim", Boolean(row) && !near.has(paper.dataset.row));
  }
}

function choose(figure) {
  chosen?.classList.remove("chosen");
  chosen = figure === chosen ? null : figure;
  chosen?.classList.add("chosen");
  limit = STEP;
  highlight(chosen);
  show();
}

function reveal() {
  const work = document.getElementById(location.hash.slice(1));
  if (!works.includes(work)) return;
  work.hidden = false;
  work.firstElementChild.open = true;
  work.scrollIntoView({ block: "center" });
}

for (const figure of all("svg g")) {
  figure.tabIndex = 0;
  figure.setAttribute("role", "button");
  figure.onclick = () => choose(figure);
  figure.onkeydown = (event) => event.key === "Enter" && choose(figure);
  figure.onmouseenter = () => highlight(figure);
  figure.onmouseleave = () => highlight(chosen);
}
search.oninput = () => { limit = STEP; show(); };
clear.onclick = () => choose(null);
more.onclick = () => { limit *= 4; show(); };
window.onhashchange = reveal;
search.parentElement.hidden = false;
show();
reveal();
