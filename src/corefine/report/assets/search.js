// Search the whole texts. A word matches itself and its plural or, if neither occurs, the words that it begins.
"use strict";

const MIN_PREFIX = 2;
const WORD = /[\p{L}\p{N}]+/gu;
const ACCENTED_WORD = /[\p{L}\p{N}\u0300-\u036f]+/gu;

// report/word_index.py must cut and fold a text in the same way.
const searchWords = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().match(WORD) ?? [];

function wordsMatching(term, known) {
  const whole = known.filter((word) => word === term || word === `${term}s`);
  return whole.length || term.length < MIN_PREFIX ? whole : known.filter((word) => word.startsWith(term));
}

// How often each document has the term.
async function documentsWith(summary, term) {
  const fileOf = (word) => Math.max(0, countWhile(summary.firstWords, (first) => first <= word) - 1);
  const range = summary.firstWords.map((_, file) => file).slice(fileOf(term), fileOf(`${term}\uffff`) + 1);
  const files = term.length < MIN_PREFIX ? [...new Set([term, `${term}s`].map(fileOf))] : range;
  const loading = files.filter((file) => file < summary.firstWords.length).map((file) => load(`words-${file}`));
  const postings = new Map((await Promise.all(loading)).flat());
  const times = new Map();
  for (const word of wordsMatching(term, [...postings.keys()])) {
    const pairs = postings.get(word);
    for (let at = 0; at < pairs.length; at += 2) times.set(pairs[at], (times.get(pairs[at]) ?? 0) + pairs[at + 1]);
  }
  return times;
}

// The documents that have every word, by TF-IDF. Those whose title or byline has them come first.
async function searchDocuments(summary, query) {
  const terms = [...new Set(searchWords(query))];
  const found = await Promise.all(terms.map((term) => documentsWith(summary, term)));
  const score = (doc) => found.reduce(
    (sum, times) => sum + Math.log1p(times.get(doc)) * Math.log1p(summary.documents.length / times.size), 0);
  const isNamed = ({ title, byline }) => {
    const words = searchWords(`${title} ${byline}`);
    return terms.every((term) => words.includes(term));
  };
  return [...(found[0]?.keys() ?? [])]
    .filter((doc) => found.every((times) => times.has(doc)))
    .map((doc) => ({ doc, isNamed: isNamed(summary.documents[doc]), score: score(doc) }))
    .sort((one, other) => other.isNamed - one.isNamed || other.score - one.score)
    .map(({ doc }) => doc);
}

// Where the query stands as a phrase or, if nowhere, where its words do.
function matchesIn(text, query) {
  const terms = searchWords(query);
  if (!terms.length) return [];
  const words = [...text.matchAll(ACCENTED_WORD)].flatMap(({ 0: written, index }) => (
    searchWords(written).map((word) => ({ word, start: index, end: index + written.length }))));
  const known = [...new Set(words.map(({ word }) => word))];
  const wanted = terms.map((term) => new Set(wordsMatching(term, known)));
  const phrases = words.flatMap(({ start }, at) => (
    wanted.every((forms, step) => forms.has(words[at + step]?.word)) ? { start, end: words[at + terms.length - 1].end } : []));
  return phrases.length ? phrases : words.filter(({ word }) => wanted.some((forms) => forms.has(word)));
}
