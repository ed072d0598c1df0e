// The ways in which a text can hold the words of a query, as in catalogue/wording.py.
"use strict";

const MAX_QUERY_CHARACTERS = 1000;
const SHORTEST_BEGINNING = 2;
const WORD = /[\p{L}\p{N}]+/gu;
const ACCENTED_WORD = /[\p{L}\p{N}\u0300-\u036f]+/gu;
const ACRONYM = /^[A-Z]{2,5}$/;

const withoutAccents = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
const wordsOf = (text) => (/^[a-z\d]+$/i.test(text) ? [text.toLowerCase()] : withoutAccents(text).toLowerCase().match(WORD) ?? []);
const distinct = (items) => [...new Set(items)];

// A text has a wording if it has one phrase of each of its parts. The best wording comes first.
function wordings(rules, query) {
  const pieces = query.split(/\s+/).map(wordsOf).filter((words) => words.length);
  const whole = pieces.flat();
  if (!whole.length) return [];
  const isAcronym = ACRONYM.test(query.trim());
  const apart = distinct(pieces.map((piece) => piece.join(" "))).map((piece) => inflected(rules, piece.split(" ")));
  return [
    isAcronym && { parts: [[[rules.inCapitals + whole[0]]]], isClose: true },
    { parts: [[whole]], isClose: !isAcronym },
    { parts: [inflected(rules, whole)], isClose: !isAcronym },
    apart.length > 1 && { parts: apart, isClose: false },
  ].filter(Boolean);
}

function inflected({ endings, notInflected, shortestStem }, phrase) {
  const word = phrase.at(-1);
  if (notInflected.includes(word)) return [phrase];
  const changed = (form, from, to) => (form.endsWith(from) ? form.slice(0, form.length - from.length) + to : []);
  const stems = [word, ...endings.flatMap(([plain, other]) => changed(word, other, plain))]
    .filter((stem) => [...stem].length >= shortestStem);
  const forms = stems.flatMap((stem) => endings.flatMap(([plain, other]) => changed(stem, plain, other)));
  return distinct([word, ...stems, ...forms]).filter((form) => !notInflected.includes(form))
    .map((form) => [...phrase.slice(0, -1), form]);
}

// While a word is being typed: the phrase with each of the known words that its last one begins.
function completed(query, known) {
  const words = wordsOf(query);
  const begun = words.pop() ?? "";
  const endings = begun.length < SHORTEST_BEGINNING ? [] : known.filter((word) => word.startsWith(begun));
  return { parts: [endings.map((word) => [...words, word])] };
}

// Where a phrase starts. `positions` has a sorted list for each of its words.
function startsOf(positions) {
  const has = (sorted, wanted) => sorted[countWhile(sorted, (at) => at < wanted)] === wanted;
  const [first, ...others] = positions;
  return first.filter((at) => others.every((sorted, step) => has(sorted, at + step + 1)));
}

// A novel is cut into words once, and not for each key that is pressed.
const cutTexts = new WeakMap();

function cutText(rules, data) {
  if (cutTexts.has(data)) return cutTexts.get(data);
  const [starts, ends, positions] = [[], [], new Map()];
  const file = (term) => (positions.get(term) ?? positions.set(term, []).get(term)).push(starts.length);
  for (const { 0: written, index } of data.text.matchAll(ACCENTED_WORD)) {
    if (ACRONYM.test(written)) file(rules.inCapitals + written.toLowerCase());
    for (const word of wordsOf(written)) {
      file(word);
      starts.push(index);
      ends.push(index + written.length);
    }
  }
  return cutTexts.set(data, { starts, ends, positions }).get(data);
}

// Where the query stands in a document as a phrase or, if nowhere, where its words come closest.
function matchesIn(rules, data, query) {
  if (!wordsOf(query).length) return [];
  const { starts, ends, positions } = cutText(rules, data);
  const placesOf = (phrase) => startsOf(phrase.map((word) => positions.get(word) ?? [])).map((at) => [at, at + phrase.length - 1]);
  for (const wording of [...wordings(rules, query), completed(query, [...positions.keys()])]) {
    const parts = wording.parts.map((part) => part.flatMap(placesOf).sort(inOrder));
    if (!parts.every((places) => places.length)) continue;
    let done = -1;
    return (parts.length === 1 ? parts[0] : closest(parts, rules.nearWords)).flatMap(([first, last]) => {
      if (first <= done) return [];
      done = last;
      return { start: starts[first], end: ends[last], isApart: parts.length > 1 };
    });
  }
  return [];
}

const inOrder = (one, other) => one[0] - other[0] || one[1] - other[1];

// The uses of the rarest part that have the most other parts near them, each with those parts.
function closest(parts, reach) {
  const rarest = parts.reduce((best, places) => (places.length < best.length ? places : best));
  const groups = rarest.map(([first]) => parts.flatMap((places) => {
    const after = countWhile(places, ([at]) => at < first);
    const distance = ([at]) => Math.abs(at - first);
    const [nearest] = places.slice(Math.max(after - 1, 0), after + 1).sort((one, other) => distance(one) - distance(other));
    return distance(nearest) <= reach ? [nearest] : [];
  }).sort(inOrder));
  const most = groups.reduce((size, near) => Math.max(size, near.length), 0);
  return groups.filter((near) => near.length === most).map((near) => [near[0][0], near.at(-1)[1]]).sort(inOrder);
}
