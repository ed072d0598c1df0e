// What every view uses. Text from documents enters the page only as text nodes, never as markup.
"use strict";

const ROWS_AT_ONCE = 100;
const KEPT_FILES = 40;
const loaded = new Map();
const received = new Map();
let filesUnderWay = 0;

// What a script that builds on the report may replace.
const extension = {
  readData: runDataFile,
  // Further sections: for each a `label` and a `view`.
  sections: {},
  // These two are called as a view is made. document.js and lists.js show what they may return.
  inDocument: () => ({}),
  inEntry: () => ({}),
};

// The latest files of each kind are kept, so that a search for words does not push out a novel.
function load(name) {
  const kind = name.replace(/\d+$/, "");
  const kept = loaded.get(kind) ?? loaded.set(kind, new Map()).get(kind);
  const data = kept.get(name) ?? showingWait(extension.readData(name)).catch((error) => {
    kept.delete(name);
    throw error;
  });
  kept.delete(name);
  kept.set(name, data);
  if (kept.size > KEPT_FILES) kept.delete(kept.keys().next().value);
  return data;
}

function showingWait(promise) {
  const countFiles = (step) => (document.getElementById("loading").textContent = (filesUnderWay += step) ? "Loading…" : "");
  countFiles(1);
  return promise.finally(() => countFiles(-1));
}

function runDataFile(name) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src: `data/${name}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      if (received.has(name)) resolve(received.get(name));
      else reject(new ReportError(`data/${name}.js is missing or damaged. Copy the whole report folder.`));
      received.delete(name);
    };
    document.head.append(script);
  });
}

// Each data file calls this.
function receive(name, items) {
  received.set(name, items);
}

// Its message is for the reader.
class ReportError extends Error {}

// The item that a number in the address stands for, if any.
const itemAt = (items, written) => (/^\d+$/.test(written ?? "") ? items[Number(written)] : undefined);

// How many of the first items pass a test that fails for all the rest.
function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

// A key that is neither part of a shortcut nor meant for a field.
const isPlainKey = ({ altKey, ctrlKey, metaKey, target }) => !(altKey || ctrlKey || metaKey || target.matches("select, input:not([type=checkbox])"));

function address(parameters) {
  return `#${new URLSearchParams(Object.entries(parameters).filter(([, value]) => (value ?? "") !== ""))}`;
}

const link = (parameters, ...children) => element("a", { href: address(parameters) }, ...children);
const note = (...children) => element("p", { class: "note" }, ...children);
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const percent = (share) => (share > 0.99 ? "over 99%" : `${Math.round(100 * share)}%`);
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f.'’]/g, "").toLowerCase();

// The indexes of the folded texts that hold every word of the query.
function matching(folded, query) {
  const words = fold(query).split(/\s+/);
  const found = [];
  folded.forEach((text, index) => words.every((word) => text.includes(word)) && found.push(index));
  return found;
}

function searchBox(label, value, onInput) {
  const input = (event) => onInput(event.target.value);
  return element("input", { type: "search", placeholder: label, "aria-label": label, maxlength: MAX_QUERY_CHARACTERS, value, input });
}

// Fills `container` a few items at a time, and returns the button that adds more.
function fillGradually(container, items, render, first = 0) {
  let shown = 0;
  const more = element("button", { class: "more", click: () => add(ROWS_AT_ONCE) }, "Show more");
  function add(rows) {
    container.append(...items.slice(shown, (shown += rows)).map(render));
    more.hidden = shown >= items.length;
  }
  add(Math.max(first, ROWS_AT_ONCE));
  return more;
}

// A heading that starts with "#" is that of a column of numbers.
function table(headings, items, cells, firstRows) {
  const align = (column) => ({ class: headings[column].startsWith("#") && "number" });
  const head = headings.map((text, column) => element("th", { scope: "col", ...align(column) }, text.replace("#", "")));
  const body = element("tbody", {});
  const row = (item) => element("tr", {}, cells(item).map((cell, column) => element("td", align(column), cell)));
  const more = fillGradually(body, items, row, firstRows);
  return element("div", {}, element("table", {}, element("thead", {}, element("tr", {}, head)), body), more);
}
