// Why an "it" has its label: in words first, and the counts on request.
"use strict";

const IT_LABELS = {
  referential: "refers to something",
  extraposition: "stands in for a later clause",
  cleft: "puts a phrase in focus",
  other_expletive: "refers to nothing",
};
const IT_MEANINGS = {
  referential: "It points to something in the text or the situation, as in “She bought a boat and painted it”.",
  extraposition: "It names nothing, and holds the place of a clause that follows, as in “It is clear that she left”.",
  cleft: "It names nothing, and sets off the phrase that follows, as in “It was Ann who called”.",
  other_expletive: "It is the empty word of weather, time or an idiom, as in “It is raining”.",
};
const QUERY_MEANINGS = {
  n_w: "the sentence turned round with “what”",
  n_it: "these words after “it”",
  n_others: "these words after a word that refers",
  n_it_step: "fewer of the words, after “it”",
  n_others_step: "fewer of the words, after a word that refers",
  n_it_phrase: "the verb phrase after “it”",
  n_others_phrase: "the verb phrase after a word that refers",
  n_it_marker: "up to the clause’s first word, after “it”",
  n_others_marker: "up to the clause’s first word, after a word that refers",
  n_it_clause: "the verb phrase and any clause, after “it”",
  n_verb: "the verb of the clause",
  n_verb_object: "that verb with an object",
  n_it_context: "“it” in this place",
  n_they_context: "a word that refers in this place",
};
// Each count with "it" and its rival, from the most words to the fewest.
const RIVAL_COUNTS = [
  ["n_it", "n_others"], ["n_it_step", "n_others_step"], ["n_it_marker", "n_others_marker"],
  ["n_it_phrase", "n_others_phrase"], ["n_it_context", "n_they_context"],
];
let areCountsOpen = false;

function itEvidence({ label, probability, verdict, reason, queries }, index) {
  const sureness = label === "referential" ? 1 - probability : probability;
  return element(
    "section", { class: "evidence" },
    element("h2", {}, element("i", {}, "it"), ` ${IT_LABELS[label]}`),
    // A rule gives 0 or 1, which is a verdict and no measure of certainty.
    element("p", {}, IT_MEANINGS[label], sureness < 1 && ` The model is ${percent(sureness)} sure.`),
    queries.length > 0 && element("p", {}, countsInWords(queries), verdictInWords(verdict, label)),
    element(
      "details", { open: areCountsOpen, toggle: (event) => (areCountsOpen = event.target.open) },
      element("summary", {}, queries.length ? "The counts and their corpus" : "The recorded decision"),
      queries.length > 0 && countsInFull(queries, index),
      note(`Label: ${label}. Probability that it refers to nothing: ${probability.toFixed(2)}. `, reason),
    ),
  );
}

function countsInWords(queries) {
  const asked = new Map(queries.map((query) => [query.name, query]));
  const rivals = RIVAL_COUNTS.map((names) => names.map((name) => asked.get(name)))
    .find(([withIt, without]) => withIt && without && withIt.count + without.count > 0);
  if (!rivals) return "The reference corpus has too few phrases like this one to help.";
  const [withIt, without] = rivals;
  const example = withIt.pattern.split(" ").map((slot) => slot.split("|")[0].replaceAll("_", " ")).filter(Boolean).join(" ");
  return `The reference corpus has phrases like “${example}” ${count(withIt.count, "time")}, and `
    + `${count(without.count, "time")} with a word that refers, such as “this” or “they”, in place of “it”.`;
}

function verdictInWords(verdict, label) {
  if (verdict === null || verdict === (label === "extraposition")) return "";
  return verdict
    ? " By the counts alone it would stand in for a clause, but the grammar and the words outweigh them."
    : " The counts alone would not show this; the grammar and the words do.";
}

function countsInFull(queries, index) {
  const corpus = index ? `the text from which the index “${index}” was built`
    : "corefine’s starter index: about 100 million words of English news, speeches, podcasts, essays and web pages";
  return element(
    "div", {},
    element("p", {}, `The reference corpus is ${corpus}. Words that are common after “it”, and rare after a word `
      + "that always refers, suggest an “it” that names nothing. In a pattern, | means “or”."),
    table(["Pattern", "#Found"], queries, (query) => [
      [element("code", {}, query.pattern.replaceAll("|", "|\u200b")),
        element("small", {}, [QUERY_MEANINGS[query.name], query.name, query.note].filter(Boolean).join(" · "))],
      number(query.count),
    ]),
  );
}
