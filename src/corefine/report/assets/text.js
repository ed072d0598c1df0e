// One page of a document's text, with its marks.
"use strict";

const CLAUSE_REACH = 1000;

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
  for (const { start, end, was } of edition.mended?.filter((verb) => verb.end > first && verb.start < last) ?? []) {
    wrapWords(article, start - first, end - first, { class: "replaced", title: `Changed from “${was}”` });
  }
  return { article, nodes, pieces };
}

// Puts a stretch of an element's text into spans, one for each text node that it touches, so it may cross any marks.
function wrapWords(root, start, end, attributes) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const ranges = [];
  for (let at = 0; at < end && walker.nextNode(); at += walker.currentNode.length) {
    const [node, range] = [walker.currentNode, new Range()];
    if (at + node.length <= start) continue;
    range.setStart(node, Math.max(0, start - at));
    range.setEnd(node, Math.min(node.length, end - at));
    ranges.push(range);
  }
  for (const range of ranges) range.surroundContents(element("span", attributes));
}

// Marks the words that the chosen mark is about: a quotation's, or the clause that an "it" stands in for.
function markWordsOf(chosen, article, content, edition, page) {
  for (const span of article.querySelectorAll(".about")) span.replaceWith(...span.childNodes);
  const about = chosen?.quotation ? chosen : chosen?.it && findClause(content.original.text, chosen);
  if (!about || !edition.hasMarks) return;
  const [start, end] = [about.start, about.end].map((offset) => edition.at(offset) - edition.breaks[page]);
  wrapWords(article, start, end, { class: "about" });
}

// The recorded clause has single spaces, whatever the text has.
function findClause(text, { it, end }) {
  const words = clauseOf(it);
  const found = words && new RegExp(words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll(" ", "\\s+")).exec(text.slice(end, end + CLAUSE_REACH));
  return found && { start: end + found.index, end: end + found.index + found[0].length };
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
function speakerElement({ speaker, isUnsure }) {
  return element("button", {
    class: `speaker ${speaker?.colour ?? "single"}${isUnsure ? " unsure" : ""}`,
    "data-name": speaker ? `${isUnsure ? "perhaps " : ""}${speaker.name}` : "?",
    "aria-label": speaker ? saidBy({ speaker, isUnsure }) : "Said by someone unknown",
  });
}

const saidBy = ({ speaker, isUnsure }) => `${isUnsure ? "Perhaps said" : "Said"} by ${speaker.name}`;

function legend(hasChains) {
  const key = (style, ...label) => element("span", { class: `key ${style}` }, ...label);
  const it = () => element("i", {}, "it");
  return element("p", { class: "legend" },
    hasChains ? [key("colour-0", "in a chain"), key("single", "mentioned once")] : key("single", it(), " refers to something"),
    key("empty", it(), " refers to nothing"),
    hasChains && element("span", { class: "keys" }, element("kbd", {}, "←"), " ", element("kbd", {}, "→"), " follow a chain"));
}
