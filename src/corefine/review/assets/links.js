// In a document's panel: confirm a link or a speaker, deny it, or point to the right one.
"use strict";

const KINDS_BY_TELLING = ["pronoun", "verb", "nominal", "name"];
let isEntryOpen = false;

const wordsAt = (content, { start, end }) => content.original.text.slice(start, end);
const pointsOf = (text, units) => units - (text.slice(0, units).match(/[\ud800-\udbff]/g)?.length ?? 0);

// Of some mentions of a chain, the nearest among those that say best who is meant.
function namingMention(content, mentions, near) {
  const named = new Set(wordsOf(mentions[0]?.chain.name ?? ""));
  const isOwnName = (mention) => mention.kind === "name" && wordsOf(wordsAt(content, mention)).some((word) => named.has(word));
  const telling = (mention) => KINDS_BY_TELLING.indexOf(mention.kind) + isOwnName(mention);
  const distance = ({ start, end }) => Math.max(near.start - end, start - near.end, 0);
  return mentions.filter((mention) => mention !== near).map((mention) => [telling(mention), distance(mention), mention])
    .sort((one, other) => other[0] - one[0] || one[1] - other[1])[0]?.[2];
}

// The mention that corefine takes a mark for, or for the speaker of.
function proposalFor(content, mark) {
  const earlier = mark.chain?.mentions.slice(0, mark.chain.mentions.indexOf(mark));
  return namingMention(content, (mark.quotation ? mark.quotation.speaker?.mentions : earlier) ?? [], mark);
}

function questionOf(isQuotation, words, otherWords) {
  if (isQuotation) return otherWords ? ["Does ", inQuotes(otherWords), " say this?"] : "No speaker was found. Is that right?";
  return otherWords ? ["Does ", inQuotes(words), " mean ", inQuotes(otherWords), "?"] : [inQuotes(words), " refers to nothing earlier. Is that right?"];
}

// The words that the reader has selected on the page, which starts at `start` in the text.
function selectedSpan(start) {
  const [article, selection] = [document.querySelector("article"), getSelection()];
  const range = selection.rangeCount > 0 && selection.getRangeAt(0);
  const words = range && article.contains(range.commonAncestorContainer) && range.toString();
  if (!words || !words.trim()) return null;
  const before = new Range();
  before.setStart(article, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const end = start + before.toString().length + words.trimEnd().length;
  return { start: end - words.trim().length, end };
}

extension.inDocument = ({ listed, content, panel, showOriginal }) => {
  const { text } = content.original;
  const units = unitsOf(text);
  const pointer = (span) => span && { doc_id: listed.id, start: pointsOf(text, span.start), end: pointsOf(text, span.end) };
  const spanKey = (isQuotation, start, end) => `${Boolean(isQuotation)} ${start}-${end}`;
  const footer = element("div", { id: "review", class: "live", tabindex: -1, said: markSaid });
  let shown = { chosen: undefined, nodes: new Map() };
  let [proposal, isPointing, keys] = [undefined, false, {}];
  panel.append(footer);

  // A correction whose words are no longer at its place belongs to no mark.
  function saidByMark() {
    const found = Map.groupBy(
      state.corrections.filter(({ record, places: [[id, [start, end, words]]] }) => (
        id === listed.id && !record.entry && words.replace(/\s/g, " ") === text.slice(units(start), units(end)).replace(/\s/g, " "))),
      ({ record, places: [[, [start, end]]] }) => spanKey(record.quotation, units(start), units(end)));
    return (mark) => (!mark.isMatch && found.get(spanKey(mark.quotation, mark.start, mark.end))) || [];
  }

  // Whether the results agree with it.
  function agrees({ kind, places: [, other] }, mark) {
    if (!other) return !proposalFor(content, mark);
    const [start, end] = other[1].slice(0, 2).map(units);
    const isInChain = (mark.chain ?? mark.quotation?.speaker)?.mentions.some((mention) => mention.start === start && mention.end === end);
    return kind.startsWith("not_") ? !isInChain : Boolean(isInChain);
  }

  function markSaid() {
    const saidOf = saidByMark();
    for (const [mark, node] of shown.nodes) {
      const last = saidOf(mark).at(-1);
      node.classList.toggle("proposed", mark === proposal && !isPointing);
      if (last) node.dataset.verdict = agrees(last, mark) ? "✓" : "✗";
      else delete node.dataset.verdict;
    }
  }

  const tell = (other, prefix = "") => say(prefix + (shown.chosen.quotation ? "speaker" : "same_as"), pointer(shown.chosen), pointer(other));

  function point(isOn) {
    isPointing = isOn;
    if (isOn) showOriginal();
    draw();
    (shown.nodes.get(shown.chosen) ?? panel).focus({ preventScroll: true });
  }

  async function pointAt(other) {
    if (!other) return warn("Select the words in the text first.");
    if (!await tell(other)) return;
    getSelection().removeAllRanges();
    point(false);
  }

  function button(label, key, act) {
    keys[key] = act;
    return keyButton(label, key, act);
  }

  function pointingControls({ quotation }) {
    return [
      element("p", { class: "question" }, quotation ? "Click a mention of the speaker" : ["Click what ", inQuotes(wordsAt(content, shown.chosen)), " means"],
        ", in the text or in the list of names. If the words have no mark, select them."),
      element("p", { class: "buttons" }, button("Use the selected words", "S", () => pointAt(selectedSpan(shown.start))),
        keyButton("Cancel", "Esc", () => point(false))),
    ];
  }

  function judgingControls(mark) {
    const { list, entry } = mark.chain?.listed ?? {};
    keys.N = () => point(true);
    keys.U = () => saidByMark()(mark).slice(-1).forEach(undo);
    return [
      element("p", { class: "question" }, questionOf(mark.quotation, wordsAt(content, mark), proposal && wordsAt(content, proposal))),
      element("p", { class: "buttons" },
        button("Yes", "Y", () => tell(proposal)),
        proposal && button("No", "N", () => tell(proposal, "not_")),
        button(proposal ? "Point to the right one" : "No, point to it", "P", () => point(true)),
        proposal && button(mark.quotation ? "Nobody" : "Nothing earlier", "0", () => tell(null))),
      live("div", () => saidByMark()(mark).map(saidLine)),
      list === "entities" && entryDetails(entry, mark.chain),
    ];
  }

  function entryDetails(entry, chain) {
    const summary = element("summary", {}, "Catalogue entry");
    const details = element("details", { open: isEntryOpen, toggle: () => (isEntryOpen = details.open) }, summary);
    load("entities").then((entries) => {
      const [name, , , documents, mentions] = entries[entry];
      summary.append(" ", inQuotes(name));
      const hasOthers = documents > 1 || mentions > chain.mentions.length;
      details.append(entryControls(entry, name, hasOthers && splitButton(entry, listed.id, [chain.id], "Split this chain off")));
    }, (error) => warn(error.message));
    return details;
  }

  function draw() {
    const { chosen } = shown;
    keys = {};
    proposal = chosen && proposalFor(content, chosen);
    footer.classList.toggle("pointing", isPointing);
    const controls = chosen && !chosen.isMatch && (isPointing ? pointingControls : judgingControls)(chosen);
    footer.replaceChildren(...element("div", {}, controls).childNodes);
    markSaid();
  }

  // A click that ends a selection does not count.
  function takes(mark, isFromList) {
    if (!isPointing) return false;
    const { chosen } = shown;
    const chain = mark.quotation ? mark.quotation.speaker : isFromList && mark.chain;
    const other = chain ? namingMention(content, chain.mentions, chosen) : !mark.quotation && mark !== chosen && mark;
    if (other && (isFromList || !selectedSpan(shown.start))) pointAt(other);
    return true;
  }

  function takesKey(event, focused) {
    const key = keyOf(event);
    if (isPointing && key === "ENTER" && focused) return takes(focused);
    const act = isPointing && event.key === "Escape" ? () => point(false) : keys[key];
    act?.();
    return Boolean(act);
  }

  function follow(now) {
    const isOther = now.chosen !== shown.chosen;
    shown = now;
    if (!isOther) return markSaid();
    if (footer.contains(document.activeElement)) panel.focus({ preventScroll: true });
    isPointing = false;
    draw();
  }

  // A link from a correction gives its place, since the numbers of the marks change with an update.
  function markAt(route) {
    const [start, end] = route.get("span")?.split("-").map((offset) => units(Number(offset))) ?? [];
    return content.marks.find((mark) => mark.start === start && mark.end === end) ?? content.marks.find((mark) => mark.start >= start);
  }

  return { showsAll: true, follow, takes, takesKey, markAt };
};
