// One page of a document's text, with its marks.
"use strict";

// The page as an element, and the element of each mark on it. A match is drawn inside the mentions that it
// touches, so it may be several `pieces`; its element is the first.
function renderPage(content, edition, page, isShown, matches) {
  const [first, last] = edition.breaks.slice(page, page + 2);
  const article = element("article", { "aria-label": "Text" });
  const [nodes, pieces] = [new Map(), new Map()];
  const open = [{ node: article, end: last }];
  const ahead = edition.hasMarks ? matches.filter(({ start, end }) => edition.at(end) > first && edition.at(start) < last).reverse() : [];
  let done = first;

  function writeText(node, stop) {
    while (done < stop) {
      while (ahead.length && edition.at(ahead.at(-1).end) <= done) ahead.pop();
      const match = ahead.at(-1);
      const isInside = match && edition.at(match.start) <= done;
      const words = edition.text.slice(done, (done = Math.min(stop, match ? edition.at(isInside ? match.end : match.start) : stop)));
      const piece = isInside && element("mark", { class: "match", tabindex: node === article && !nodes.has(match) ? 0 : -1 }, words);
      node.append(piece || words);
      if (piece) pieces.set(piece, match);
      if (piece && !nodes.has(match)) nodes.set(match, piece);
    }
  }
  function writeUpTo(position) {
    while (open.length) {
      const { node, end } = open.at(-1);
      writeText(node, Math.min(position, end));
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
  return { article, nodes, pieces };
}

function markElement({ chain, it, replaced }, isResolved) {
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
