// What has been said, in words, and the list of it all with the command that applies it.
"use strict";

const SHOWN_CHARACTERS = 70;
const SENTENCES = {
  same_as: (one, other) => (other ? [one, " means ", other] : [one, " refers to nothing earlier"]),
  not_same_as: (one, other) => [one, " does not mean ", other],
  speaker: (one, other) => [other ?? "Nobody in the text", " says ", one],
  not_speaker: (one, other) => [other, " does not say ", one],
  merge_with: (one, other) => [one, " is one entry with ", other],
  split_from: (one, other) => [one, " is split from ", other],
  name: (one, _, { name }) => [one, " is renamed ", inQuotes(name)],
  drop: (one) => [one, " is dropped from the catalogue"],
};

function inQuotes(words) {
  const letters = [...words.trim().replace(/^["“‘]|["”]$/g, "")];
  return element("q", {}, letters.slice(0, SHOWN_CHARACTERS).join(""), letters.length > SHOWN_CHARACTERS && "…");
}

// A place is a document's id, then the start, the end and the words.
function inWords({ kind, places, record }) {
  const isAcross = places.length > 1 && places[0][0] !== places[1][0];
  const [one, other] = places.map(([id, [, , words]]) => [inQuotes(words), isAcross && ` in ${id}`]);
  return [SENTENCES[kind](one, other, record), "."];
}

// The button goes with its line, so the focus moves to where the keys still work.
function undoButton(act) {
  return element("button", { class: "undo", click({ target }) { target.closest("[tabindex]").focus({ preventScroll: true }); act(); } }, "Undo");
}

const saidLine = (said) => element("p", { class: "said" }, element("span", {}, inWords(said)), undoButton(() => undo(said)));
const keyButton = (label, key, click) => element("button", { click, "aria-keyshortcuts": key }, label, " ", element("kbd", {}, key));
const keyOf = (event) => isPlainKey(event) && !event.repeat && event.key.toUpperCase();
const placeLink = ([doc, [start, end]], ...label) => link({ doc, span: `${start}-${end}` }, ...label);

function howToApply() {
  const faults = state.corrections.filter(({ fault }) => fault).length;
  const applied = ["The results have been updated with these", faults > 0 && `, except for ${number(faults)} marked below`, "."];
  if (state.isApplied) return state.corrections.length > 0 && element("p", {}, applied);
  const command = element("code", {}, state.command);
  return [
    element("p", {}, "The results do not have the latest changes yet. This command applies them, and the review can stay open:"),
    element("p", { class: "command" }, command,
      navigator.clipboard && element("button", { click: () => navigator.clipboard.writeText(state.command) }, "Copy")),
    state.command.includes(" INPUT ") && note("An earlier release made these results. Put your files or folders in the place of INPUT."),
  ];
}

function correctionList(summary) {
  const known = new Set(summary.documents.map(({ id }) => id));
  function cells(said) {
    const [[id]] = said.places;
    const about = [known.has(id) ? placeLink(said.places[0], id) : `${id} is not in these results`, said.record.sample && " · chosen at random"];
    return [[saidLine(said), element("small", {}, about), said.fault && element("small", { class: "fault" }, `Not applied: ${said.fault}`)]];
  }
  return element("div", { class: "sheet" }, element("h1", {}, "Corrections"), live("div", () => [
    note(`${count(state.corrections.length, "correction")} in ${state.file}`),
    howToApply(),
    state.corrections.length ? table(["The latest first"], state.corrections.toReversed(), cells)
      : element("p", {}, "Choose a marked phrase in a document, or open an entity, to correct it."),
  ]));
}

extension.sections.corrections = {
  view: correctionList,
  get label() {
    return live("span", () => ["Corrections", (state.corrections.length > 0 || !state.isApplied)
      && ` (${number(state.corrections.length)}${state.isApplied ? "" : ", not yet applied"})`]);
  },
};
