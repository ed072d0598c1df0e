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
let areCountsOpen = false;

function itEvidence(it, index) {
  const { label, probability, reason, queries } = it;
  return element(
    "section", { class: "evidence" },
    element("h2", {}, element("i", {}, "it"), ` ${IT_LABELS[label]}`),
    element("p", {}, clauseOf(it) ? ["It names nothing, and holds the place of ", clauseInWords(it), "."] : IT_MEANINGS[label]),
    element("p", { class: "decided" }, whatDecided(it), countsInWords(it)),
    element(
      "details", { open: areCountsOpen, toggle: (event) => (areCountsOpen = event.target.open) },
      element("summary", {}, queries.length ? "The counts and their corpus" : "The recorded decision"),
      queries.length > 0 && countsInFull(queries, index),
      note(`Label: ${label}. Probability that it refers to nothing: ${probability.toFixed(2)}. `, reason),
    ),
  );
}

// The plain words are read from the recorded reason, so they cannot differ from it. it/reasons.py writes it.
// Results of format version 1 record no deciding counts, and the baseline only names its rule.
const RECORDED_CLAUSE = /^(?:Does it|It could) stand in for the [\w-]+ "(.*?)( \.\.\.)?"(?:\? The counts say|\. Equation 3)/s;
const RECORDED_RIVALS = /such wording (never|once|[\d,]+ times) with "it" and (never|once|[\d,]+ times) with a pronoun/;
const RECORDED_TURNED_ROUND = /the same thought as "what \.\.\. is" (never|once|[\d,]+ times)/;
const RECORDED_ENCODER = /The encoder reads it as referring to (nothing|something)/;

// The words of the clause that an "it" stands in for, if it does.
const clauseOf = ({ label, reason }) => label === "extraposition" && RECORDED_CLAUSE.exec(reason)?.[1];
const afterClause = (reason) => reason.replace(RECORDED_CLAUSE, "");

function clauseInWords({ reason }) {
  const [, words, cut] = RECORDED_CLAUSE.exec(reason);
  return element("q", {}, words, cut && " …");
}

function whatDecided({ label, probability, verdict, reason }) {
  if (reason.startsWith("Paice and Husk: ")) return `A rule of ${reason.replace(": ", " decided: ")}`;
  const recorded = afterClause(reason);
  if (!recorded.includes(" the model ")) {
    return verdict === null ? "The rule decided, as it found no clause for it to stand in for." : "The counts decided.";
  }
  const isEmpty = label !== "referential";
  const encoder = RECORDED_ENCODER.exec(recorded)?.[1];
  const views = [["the counts", verdict === null ? null : verdict === (label === "extraposition")],
    ["the encoder’s reading of the sentence", encoder ? (encoder === "nothing") === isEmpty : null]];
  const those = (agree) => views.filter(([, agrees]) => agrees === agree).map(([name]) => name).join(" and ");
  const stances = [those(true) && `, in line with ${those(true)}`, those(false) && `, ${those(true) && "but "}against ${those(false)}`];
  return `The model decided from the grammar and the words${stances.join("")}. It is ${percent(isEmpty ? probability : 1 - probability)} sure.`;
}

function countsInWords({ label, verdict, reason }) {
  const recorded = afterClause(reason);
  const [rivals, turnedRound] = [RECORDED_RIVALS, RECORDED_TURNED_ROUND].map((pattern) => pattern.exec(recorded));
  const found = (rivals && `has such wording ${rivals[1]} with “it”, and ${rivals[2]} with a word that must refer, such as “they”`)
    || (turnedRound && `has the same thought in the form “what … is” ${turnedRound[1]}`)
    || (recorded.includes("the index lacks such wording") && "lacks such wording");
  if (verdict === null || !RECORDED_CLAUSE.test(reason)) return found && ` The reference corpus ${found}.`;
  return [` By the counts, it ${verdict ? "stands" : "does not stand"} in for `, label === "extraposition" ? "that clause" : clauseInWords({ reason }),
    found ? `: the reference corpus ${found}.` : "."];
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
