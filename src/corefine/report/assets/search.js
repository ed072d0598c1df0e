// Rank the documents for a query, as catalogue/search.py does.
"use strict";

// report/word_index.py files a word of the title or metadata after this sign.
const FIELD_SIGNS = { about: "@", texts: "" };
// The constants of BM25 in SQLite's FTS5.
const [SATURATION, LENGTH_WEIGHT, LEAST_RARITY] = [1.2, 0.75, 1e-6];
const MOST_COMPLETIONS = 200;

const loadTerms = async () => Object.fromEntries(await load("terms"));
const wordFileOf = ({ firstWords }, term) => countWhile(firstWords, (first) => first <= term) - 1;
const loadWords = async (file) => (file < 0 ? [] : load(`words-${file}`));

// The positions of a term in each document that has it.
async function positionsOf(term) {
  const words = await loadWords(wordFileOf(await loadTerms(), term));
  const [found, numbers] = words[countWhile(words, ([word]) => word < term)] ?? [];
  const documents = new Map();
  for (let at = 0; found === term && at < numbers.length; at += 2 + numbers[at + 1]) {
    let position = 0;
    documents.set(numbers[at], numbers.slice(at + 2, at + 2 + numbers[at + 1]).map((step) => (position += step)));
  }
  return documents;
}

async function wordsBeginning(sign, begun) {
  if (begun.length < SHORTEST_BEGINNING) return [];
  const terms = await loadTerms();
  const [first, last] = [begun, `${begun}\uffff`].map((word) => wordFileOf(terms, sign + word));
  const files = await Promise.all(Array.from({ length: last - first + 1 }, (_, step) => loadWords(first + step)));
  return files.flat().filter(([word]) => word.startsWith(sign + begun))
    .sort((one, other) => other[1].length - one[1].length).slice(0, MOST_COMPLETIONS).map(([word]) => word.slice(sign.length));
}

// The documents that have a wording in one field, the best first.
async function documentsWith(field, { parts }) {
  const terms = distinct(parts.flat(2));
  const positions = new Map(await Promise.all(terms.map(async (term) => [term, await positionsOf(FIELD_SIGNS[field] + term)])));
  const lengths = (await loadTerms()).lengths[field];
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;

  function addScores(scores, phrase) {
    const lists = phrase.map((term) => positions.get(term));
    const rarest = lists.reduce((best, list) => (list.size < best.size ? list : best));
    const uses = [...rarest.keys()].map((doc) => [doc, startsOf(lists.map((list) => list.get(doc) ?? [])).length])
      .filter(([, times]) => times);
    const rarity = Math.max(LEAST_RARITY, Math.log((lengths.length - uses.length + 0.5) / (uses.length + 0.5)));
    for (const [doc, times] of uses) {
      const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * lengths[doc]) / meanLength;
      scores.set(doc, (scores.get(doc) ?? 0) + (rarity * times) / (times + SATURATION * length));
    }
    return scores;
  }
  const scores = parts.map((part) => part.reduce(addScores, new Map()));
  return [...scores[0].keys()].filter((doc) => scores.every((part) => part.has(doc)))
    .map((doc) => ({ doc, score: scores.reduce((sum, part) => sum + part.get(doc), 0) }))
    .sort((one, other) => other.score - one.score || one.doc - other.doc);
}

// A row for each document. One that is found by an entry has that entry's `chains`.
async function searchDocuments(summary, query) {
  if (!query.trim()) return summary.documents.map((_, doc) => ({ doc }));
  const words = nameWords(query);
  if (!words.length) return [];
  const whole = `| ${words.sort().join(" ")} |`;
  const known = summary.documents.flatMap(({ knownAs }, doc) => (knownAs.includes(whole) ? { doc } : []));
  const entries = await lookUp(summary, query);
  const [phrases, apart] = [[], []];
  for (const wording of wordings(summary.searchRules, query)) {
    const found = wording.parts.length === 1 ? phrases : apart;
    const isWanted = wording.isClose || !entries.length;
    if (isWanted || found === apart) found.push(await documentsWith("about", wording));
    if (isWanted) found.push(await documentsWith("texts", wording));
  }
  const [named, loose] = [true, false].map((wanted) => entries.filter(({ isNamed }) => isNamed === wanted));
  const ranked = distinct([known, named, ...phrases, loose, ...apart].flat().map(({ doc }) => doc));
  const bestEntries = new Map(entries.reverse().map((row) => [row.doc, row]));
  return ranked.length ? ranked.map((doc) => bestEntries.get(doc) ?? { doc }) : searchUnfinished(query);
}

async function searchUnfinished(query) {
  const found = await Promise.all(Object.entries(FIELD_SIGNS).map(async ([field, sign]) => (
    documentsWith(field, completed(query, await wordsBeginning(sign, wordsOf(query).at(-1) ?? ""))))));
  return distinct(found.flat().map(({ doc }) => doc)).map((doc) => ({ doc, isUnfinished: true }));
}
