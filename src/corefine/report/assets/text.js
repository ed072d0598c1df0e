// One page of a document's text, with its marks.
"use strict";

// The page as an element, and the element of each mark on it.
function renderPage(content, edition, page, isShown) {
  const [first, last] = edition.breaks.slice(page, page + 2);
  const article = element("article", { "aria-label": "Text" });
  const nodes = new Map();
  const open = [{ node: article, end: last }];
  let done = first;

  function writeUpTo(position) {
    while (open.length) {
      const { node, end } = open.at(-1);
      node.append(edition.text.slice(done, (done = Math.min(position, end))));
      if (end > position) return;
      open.pop();
    }
  }
  for (const mark of edition.hasMarks ? content.marks : []) {
    const start = edition.at(mark.start);
    if (start < first || start >= last || !isShown(mark)) continue;
    writeUpTo(start);
    const node = mark.quotation ? speakerElement(mark.quotation) : markElement(mark, edition === content.resolved);
    open.at(-1).node.append(node);
    if (!mark.quotation) open.push({ node, end: Math.min(edition.at(mark.end), open.at(-1).end) });
    nodes.set(mark, node);
  }
  writeUpTo(last);
  return { article, nodes };
}

function markElement({ chain, it, isMatch, replaced }, isResolved) {
  if (isMatch) return element("mark", { class: "match", tabindex: 0 });
  const isEmpty = it && it.label !== "referential";
  const classes = [isEmpty ? "empty" : chain?.colour ?? "single", isResolved && replaced && "replaced"];
  return element("mark", {
    class: classes.filter(Boolean).join(" "),
    tabindex: 0,
    title: isEmpty || !chain ? `it ${IT_LABELS[it.label]}` : chain.name,
  });
}

// The style sheet writes the name, so it is no part of the text that a reader copies.
function speakerElement({ speaker }) {
  return element("button", {
    class: `speaker ${speaker?.colour ?? "single"}`,
    "data-name": speaker?.name ?? "?",
    "aria-label": speaker ? `Said by ${speaker.name}` : "Said by someone unknown",
  });
}

function legend(hasChains) {
  const key = (style, ...label) => element("span", { class: `key ${style}` }, ...label);
  const it = () => element("i", {}, "it");
  return element("p", { class: "legend" },
    hasChains ? [key("colour-0", "in a chain"), key("single", "mentioned once")] : key("single", it(), " refers to something"),
    key("empty", it(), " refers to nothing"),
    hasChains && element("span", { class: "keys" }, element("kbd", {}, "←"), " ", element("kbd", {}, "→"), " follow a chain"));
}
