// The entries that a query names, as in catalogue/lookup.py. An entry's keys are one string: "| ann lee | lee |".
"use strict";

const [HAS_THE_WORDS, SAME_SURNAME, BEARS_THE_NAME] = [0, 1, 2];
const KEYS_COLUMN = 5;

// "U.S." and "US" are alike in a name.
const nameWords = (text) => withoutAccents(text.replaceAll("&", " and ")).toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ")
  .replace(/['’]|(?<=(?<![\p{L}\p{N}_])[\p{L}\p{N}_])\.(?=[\p{L}\p{N}_](?![\p{L}\p{N}_]))/gu, "")
  .match(/[\p{L}\p{N}_]+[+#]*/gu) ?? [];
const hasWords = (keys, words) => words.every((word) => keys.includes(` ${word} `));

function readQuery(rules, query) {
  const bare = query.trim().replace(/['’]s?$/i, "").replace(/^the\s+(?=\S)/i, "");
  const words = nameWords(bare);
  while (words.length > 1 && [...rules.legalForms, "and"].includes(words.at(-1))) words.pop();
  const literal = words.join(" ");
  const names = new Map([personalKey(rules, bare), [literal, BEARS_THE_NAME]].filter(([key]) => key));
  return { literal, names, isOneWord: words.length === 1 };
}

// Without titles, the given names first, and a middle name as its initial.
function personalKey({ titles, courtesies, offices, generations }, text) {
  const [first, second] = text.split(",").map(nameWords);
  const isInverted = first.length === 1 && second && !generations.includes(second[0]);
  const words = isInverted ? [...second, ...first] : nameWords(text);
  const before = words.slice(0, -1);
  const start = before.findLastIndex((word) => courtesies.includes(word) || offices.includes(word)) + 1
    || [...before, ""].findIndex((word) => !titles.includes(word));
  const name = words.slice(start);
  if (name.every((word) => courtesies.includes(word))) return [];
  const surname = name.length - 1 - (name.length > 1 && generations.includes(name.at(-1)));
  if (start && !surname) {
    const title = words[start - 1];
    return courtesies.includes(title) ? [name.join(" "), SAME_SURNAME] : [[title, ...name].join(" "), BEARS_THE_NAME];
  }
  return [name.map((word, place) => (place > 0 && place < surname ? word[0] : word)).join(" "), BEARS_THE_NAME];
}

// Each of these gives a function from keys to how well they fit, or to -1.
function nameFit({ names }) {
  const wanted = [...names].map(([key, fit]) => [key.split(" "), `| ${key} |`, fit]);
  return (keys) => wanted.reduce(
    (best, [words, whole, fit]) => (hasWords(keys, words) ? Math.max(best, keys.includes(whole) ? fit : HAS_THE_WORDS) : best), -1);
}

function phraseFit({ literal }) {
  const key = literal.replace(/(?<=[\p{L}\p{N}_]{2}[^su])s$/u, "").replace(/(?<=[hsx])e$/, "").replace(/ie$/, "y");
  const words = literal.split(" ");
  return (keys) => {
    if (keys.includes(`| ${key} |`)) return BEARS_THE_NAME;
    return keys.includes(` ${key} |`) || hasWords(keys, words) ? HAS_THE_WORDS : -1;
  };
}

const FITS = { entities: nameFit, phrases: phraseFit };

// A longer name that holds the words counts for a query of one word, or for one that nothing bears.
function bestFitting(rows, { isOneWord }) {
  const best = rows.reduce((most, { fit }) => Math.max(most, fit), HAS_THE_WORDS);
  return rows.filter(({ fit }) => isOneWord || fit === best)
    .sort((one, other) => other.fit - one.fit || (other.score ?? 0) - (one.score ?? 0));
}

function fitting(rows, column, fitOf) {
  const found = [];
  rows.forEach((row, index) => {
    const fit = fitOf(row[column]);
    if (fit >= HAS_THE_WORDS) found.push({ index, fit });
  });
  return found;
}

// The numbers of the entries of one list. While nothing fits, those with words that begin as the query's do.
function searchEntries(rules, section, entries, query) {
  const asked = readQuery(rules, query);
  if (!asked.literal) return query.trim() ? [] : [...entries.keys()];
  const found = bestFitting(fitting(entries, KEYS_COLUMN, FITS[section](asked)), asked);
  const beginnings = asked.literal.split(" ").map((word) => ` ${word}`);
  const begunFit = (keys) => (beginnings.every((begun) => keys.includes(begun)) ? HAS_THE_WORDS : -1);
  return (found.length ? found : fitting(entries, KEYS_COLUMN, begunFit)).map(({ index }) => index);
}

// Each entry that the query names, in each document that has it.
async function lookUp(summary, query) {
  const asked = readQuery(summary.searchRules, query);
  if (!summary.hasCatalogue || !asked.literal) return [];
  async function occurrencesIn(section) {
    const found = bestFitting(fitting(await load(section), KEYS_COLUMN, FITS[section](asked)), asked);
    const fits = new Map(found.map(({ index, fit }) => [index, fit]));
    const numbers = distinct(found.map(({ index }) => Math.floor(index / summary.entriesPerFile)));
    const files = await Promise.all(numbers.map((file) => load(`${section}-${file}`)));
    return files.flatMap((rows) => rows.filter(([entry]) => fits.has(entry)))
      .map(([entry, doc, chains, , score]) => ({ doc, chains, score, fit: fits.get(entry) }));
  }
  const [entities, phrases, names] = await Promise.all([occurrencesIn("entities"), occurrencesIn("phrases"), load("names")]);
  const others = fitting(names, 0, nameFit(asked)).map(({ index, fit }) => {
    const [, doc, chain, score] = names[index];
    return { doc, chains: [chain], score, fit };
  });
  return bestFitting([...entities, ...phrases, ...others], asked)
    .map((row) => ({ ...row, isNamed: row.fit > HAS_THE_WORDS || asked.isOneWord }));
}
