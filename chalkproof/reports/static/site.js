// Search, the filter by verdict, and the controls. Text is only ever set as text, never as HTML.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const MOST_RESULTS = 20;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Every word must occur, and one in the title or the id counts for more.
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const scored = window.searchIndex.map((entry) => {
    const head = `${entry.title} ${entry.id}`.toLowerCase();
    const body = `${entry.topic} ${entry.verdict} ${entry.text}`.toLowerCase();
    const score = words.reduce((total, word) => total * (head.includes(word) ? 4 : +body.includes(word)), 1);
    return { entry, score, at: entry.text.toLowerCase().indexOf(words[0]) };
  });
  return scored.filter(({ score }) => score).sort((a, b) => b.score - a.score).slice(0, MOST_RESULTS);
}

function badge({ verdict, erratum }) {
  const words = `${window.verdictMarks[verdict]} ${verdict}${erratum ? " as printed" : ""}`;
  return verdict && make("span", { className: `badge ${verdict}` }, words);
}

function resultItem({ entry, at }) {
  const start = Math.max(0, at - 40);
  const excerpt = `${entry.topic} · ${start ? "…" : ""}${entry.text.slice(start, start + 110)}…`;
  return make("li", {}, make("a", { href: entry.address }, badge(entry), entry.title, make("small", {}, excerpt)));
}

function setUpSearch() {
  const [input, found] = [document.getElementById("search"), document.getElementById("found")];
  function show() {
    const items = search(input.value).map(resultItem);
    found.replaceChildren(...(items.length ? items : [make("li", {}, make("p", {}, "Nothing matches."))]));
    found.hidden = !input.value.trim();
  }
  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  document.addEventListener("click", (event) => (found.hidden ||= event.target !== input));
  document.addEventListener("keydown", (event) => {
    const stops = found.hidden ? [input] : [input, ...found.querySelectorAll("a")];
    const at = stops.indexOf(document.activeElement);
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") found.hidden = true;
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if ((event.key === "/" && at < 0) || (move && at >= 0)) {
      event.preventDefault();
      stops[move ? at + move : 0]?.focus();
    }
  });
}

function setUpFilters() {
  const buttons = all("[data-filter]");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
      const chosen = all("[data-filter][aria-pressed=true]").map((each) => each.dataset.filter);
      for (const item of all("[data-kind]")) {
        item.classList.toggle("filtered", chosen.length > 0 && !chosen.includes(item.dataset.kind));
      }
    });
  }
}

// A set visits what is added while it is being read, so this follows the edges to any depth.
function reachable(start, edges, from, to) {
  const reached = new Set([start]);
  for (const id of reached) {
    for (const edge of edges) if (edge.dataset[from] === id) reached.add(edge.dataset[to]);
  }
  return reached;
}

function setUpGraph() {
  const [nodes, edges] = [all(".node"), all(".edge")];
  function trace(id) {
    const chains = [reachable(id, edges, "user", "used"), reachable(id, edges, "used", "user")];
    const apart = (...ids) => !chains.some((chain) => ids.every((each) => chain.has(each)));
    for (const node of nodes) node.classList.toggle("dimmed", apart(node.dataset.id));
    for (const edge of edges) edge.classList.toggle("dimmed", apart(edge.dataset.used, edge.dataset.user));
  }
  const clear = () => all(".dimmed").forEach((element) => element.classList.remove("dimmed"));
  for (const node of nodes) {
    for (const event of ["mouseenter", "focus"]) node.addEventListener(event, () => trace(node.dataset.id));
    for (const event of ["mouseleave", "blur"]) node.addEventListener(event, clear);
  }
}

function setUpControls() {
  const [menu, unfold] = [document.getElementById("menu"), document.getElementById("unfold")];
  const setOpen = (steps, open) => steps.forEach((step) => (step.open = open));
  menu.addEventListener("click", () => {
    menu.setAttribute("aria-expanded", menu.getAttribute("aria-expanded") !== "true");
  });
  const [contents, here] = [document.getElementById("contents"), document.querySelector("[aria-current]")];
  contents.scrollTop = here.offsetTop - contents.clientHeight / 2;
  contents.addEventListener("click", () => menu.setAttribute("aria-expanded", false));
  document.getElementById("theme").addEventListener("click", switchTheme);
  unfold?.addEventListener("click", () => {
    const open = unfold.classList.toggle("opened");
    setOpen(all("details"), open);
    unfold.textContent = open ? "Close every step" : "Open every step";
  });
  let closedBeforePrint = [];
  addEventListener("beforeprint", () => setOpen((closedBeforePrint = all("details:not([open])")), true));
  addEventListener("afterprint", () => setOpen(closedBeforePrint, false));
}

setUpSearch();
setUpFilters();
setUpGraph();
setUpControls();
