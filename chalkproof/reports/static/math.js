// Typeset each `.math` element as it comes into the open. The page is never scanned for dollar signs.
"use strict";

const known = new Map();

function typeset(latex, display) {
  const key = `${display} ${latex}`;
  if (!known.has(key)) known.set(key, MathJax.tex2svg(latex, { display }));
  return known.get(key).cloneNode(true);
}

// A line may break beside a picture, which would leave a full stop alone on the next.
function keepPunctuationWith(element) {
  const after = element.nextSibling;
  const marks = after?.nodeType === Node.TEXT_NODE && after.data.match(/^[.,;:)]/);
  if (marks) {
    element.append(marks[0]);
    after.deleteData(0, 1);
  }
}

function typesetOpenFormulas() {
  const waiting = [...document.querySelectorAll(".math:not(.typeset)")];
  for (const element of waiting.filter((each) => !each.closest("details:not([open]) > :not(summary)"))) {
    const display = element.classList.contains("display");
    const style = element.parentElement.classList.contains("formula") ? "\\displaystyle " : "";
    const latex = element.textContent;
    element.replaceChildren(typeset(style + latex, display));
    element.style.setProperty("--least", `calc(0.7 * ${element.querySelector("svg").getAttribute("width")})`);
    if (!display) keepPunctuationWith(element);
    element.dataset.latex = latex;
    element.classList.add("typeset");
  }
}

window.MathJax = {
  loader: { load: ["ui/safe"] },
  options: { enableMenu: false, safeOptions: { allow: { URLs: "none" } } },
  // These would fetch files, write HTML, or pass off an error as text.
  tex: {
    packages: { "[-]": ["require", "autoload", "html", "action", "noerrors", "noundefined"] },
    macros: { bm: ["\\boldsymbol{#1}", 1], mathbbm: ["\\mathbb{#1}", 1], mathds: ["\\mathbb{#1}", 1] },
    // Such a formula is shown as it was typed, which says more to a reader than the error would.
    formatError: (jax) => jax.formatError({ message: jax.latex }),
  },
  svg: { fontCache: "none" },
  startup: {
    typeset: false,
    pageReady() {
      MathJax.startup.document.updateDocument();
      typesetOpenFormulas();
      document.addEventListener("toggle", typesetOpenFormulas, true);
      addEventListener("beforeprint", typesetOpenFormulas);
      document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
      document.documentElement.dataset.ready = "true";
    },
  },
};
