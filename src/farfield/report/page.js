"use strict";

const detail = document.getElementById("detail");
let lit = [];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function light(mark, className) {
  mark.classList.add(className);
  lit.push(mark);
}

function explain(mark) {
  for (const old of lit) old.classList.remove("chosen", "cited");
  lit = [];
  light(mark, "chosen");

  const { label, confidence, change, fault } = mark.dataset;
  const chip = element("span", label, "chip");
  chip.style.cssText = mark.style.cssText;
  const head = element("p", "");
  head.append(element("b", mark.textContent.slice(0, 80)), " ", chip, " ");
  if (confidence) head.append(element("small", `${confidence} confident`));
  detail.replaceChildren(head);
  if (fault) detail.append(element("p", fault));

  if (change) {
    const reason = document.getElementById(change);
    detail.append(...reason.cloneNode(true).children);
    for (const link of reason.querySelectorAll(".evidence a")) {
      light(document.getElementById(link.hash.slice(1)), "cited");
    }
  } else if (!mark.closest(".gold")) {
    detail.append(element("p", "No rule changed this span.", "hint"));
  }
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("mark")) explain(target);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#d']");
  if (!link) return;
  event.preventDefault();
  const mark = document.getElementById(link.hash.slice(1));
  if (mark.closest(".local")) document.getElementById("show-local").checked = true;
  if (mark.closest(".same")) document.getElementById("only-differences").checked = false;
  mark.scrollIntoView({ block: "center" });
  // Focus stays in the review list, so that Tab goes on to the next doubtful span.
  if (link.closest("#review")) explain(mark);
  else mark.focus();
});
