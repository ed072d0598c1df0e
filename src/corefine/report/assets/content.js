// One document, read from its data file. A mark is whatever can be chosen: a mention, an "it", a quotation or a search's match.
"use strict";

const PAGE_CHARACTERS = 20000;
const COLOURS = 8;
const LEAST_SURE_SPEAKER = 0.5;

async function loadDocument({ file, place }) {
  return (await load(`texts-${file}`))[place];
}

// Offsets in the data count code points, and a JavaScript string counts UTF-16 units.
function unitsOf(text) {
  const wide = [...text.matchAll(/[\ud800-\udbff]/g)].map(({ index }, earlier) => index - earlier);
  return (offset) => offset + countWhile(wide, (at) => at < offset);
}

// The number of the first of the chains' mentions that gives a name, or else a noun.
function tellingMention({ mentions }, chains) {
  const first = (wanted) => mentions.findIndex(([, , chain, kind]) => chains.includes(chain) && (!wanted || kind === wanted));
  return ["name", "nominal", ""].map(first).find((number) => number >= 0);
}

function readContent(data) {
  const units = unitsOf(data.text);
  const span = (start, end) => ({ start: units(start), end: units(end) });
  const chains = readChains(data);
  const mentions = data.mentions.map(([start, end, id, kind, antecedent, score, method], number) => {
    const mention = { name: `m${number}`, ...span(start, end), chain: chains[id], kind, antecedent, score, method };
    chains[id].mentions.push(mention);
    chains[id].isNamed ||= kind === "name";
    return mention;
  });
  const quotations = data.quotations.map(([start, end, speaker, addressee, confidence], number) => {
    const quotation = { speaker: chains[speaker], addressee: chains[addressee], confidence, isUnsure: (confidence ?? 1) < LEAST_SURE_SPEAKER };
    const mark = { name: `q${number}`, ...span(start, end), quotation };
    quotation.speaker?.quotations.push(mark);
    return mark;
  });

  const bySpan = new Map(mentions.map((mention) => [`${mention.start}-${mention.end}`, mention]));
  const its = data.it.map(([first, last, label, probability, verdict, reason, queries], number) => {
    const { start, end } = span(first, last);
    const mark = bySpan.get(`${start}-${end}`) ?? { name: `i${number}`, start, end };
    return Object.assign(mark, { it: { label, probability, verdict, reason, queries } });
  });

  const cast = new Set(data.cast.map((id) => chains[id]));
  const ranked = chains.filter((chain) => chain.mentions.length > 1 || chain.isNamed || cast.has(chain))
    .sort((one, other) => other.mentions.length - one.mentions.length);
  ranked.forEach((chain, rank) => (chain.colour = chain.mentions.length > 1 ? `colour-${rank % COLOURS}` : "single"));

  const marks = [...new Set([...quotations, ...mentions, ...its])]
    .sort((one, other) => one.start - other.start || !one.quotation - !other.quotation || other.end - one.end);
  const original = { text: data.text, breaks: pageBreaks(data.text), at: (offset) => offset, hasMarks: true };
  return {
    chains, ranked, mentions, its, quotations, marks, original,
    cast: ranked.filter((chain) => cast.has(chain)),
    resolved: data.resolved !== null && readResolved(data, original, span, mentions),
  };
}

function readChains({ entities, entries }) {
  const chains = entities.map(([name, aliases, semanticClass], id) => (
    { id, name, aliases, semanticClass, mentions: [], quotations: [] }));
  for (const [list, triples] of Object.entries(entries)) {
    for (let at = 0; at < triples.length; at += 3) {
      chains[triples[at]].listed = { list, entry: triples[at + 1], documents: triples[at + 2] };
    }
  }
  return chains;
}

// `at` takes an offset of the original to the resolved text. Format version 1 does not list the edits, so it has no marks.
// `mended` are the verbs that were made to agree, with their places in the resolved text.
function readResolved({ text: before, resolved: text, substitutions }, original, span, mentions) {
  if (!substitutions.length && text !== before) return { text, breaks: pageBreaks(text), hasMarks: false };
  const units = unitsOf(text);
  const mended = [];
  const edits = substitutions.map(([start, end, resolvedStart, resolvedEnd, mention, confidence]) => {
    const edit = { ...span(start, end), resolvedEnd: units(resolvedEnd) };
    const words = text.slice(units(resolvedStart), edit.resolvedEnd);
    if (edit.start < mentions[mention].end && mentions[mention].start < edit.end) {
      mentions[mention].replaced = { words, confidence };
    } else {
      const verb = { start: edit.resolvedEnd - words.trimStart().length, end: edit.resolvedEnd, words: words.trim(), was: before.slice(edit.start, edit.end).trim() };
      (mentions[mention].mended ??= []).push(verb);
      mended.push(verb);
    }
    return edit;
  }).sort((one, other) => one.start - other.start);
  function at(offset) {
    const edit = edits[countWhile(edits, ({ start }) => start < offset) - 1];
    return edit ? edit.resolvedEnd + Math.max(0, offset - edit.end) : offset;
  }
  return { text, breaks: [...original.breaks.slice(0, -1).map(at), text.length], at, mended, hasMarks: true };
}

// Where each page starts, and where the last one ends. A page ends with a paragraph, a line or a word if it can.
function pageBreaks(text) {
  const breaks = [0];
  while (text.length - breaks.at(-1) > 1.5 * PAGE_CHARACTERS) {
    const from = breaks.at(-1) + PAGE_CHARACTERS;
    const ahead = text.slice(from, from + PAGE_CHARACTERS / 4);
    const gap = /\n\s*\n/.exec(ahead) ?? /\n/.exec(ahead) ?? /\. |\s/.exec(ahead) ?? /[^\ud800-\udbff]/.exec(ahead);
    breaks.push(from + gap.index + gap[0].length);
  }
  return [...breaks, text.length];
}
