// Cases dealt at random, each judged with one key, and the accuracy so far.
"use strict";

const SAMPLES = {
  replacement: { label: "Replacements", yes: "same_as", no: "not_same_as" },
  speaker: { label: "Speakers", yes: "speaker", no: "not_speaker" },
  join: { label: "Joins", yes: "merge_with", no: "split_from" },
};
const CONTEXT = { before: 500, after: 250, furthest: 1200, ofOneName: 200 };
const contents = new WeakMap();

// A place of the server's, in the page's own terms.
async function located(summary, [id, [start, end]]) {
  const listed = summary.documents.find((each) => each.id === id);
  const data = await loadDocument(listed);
  const content = contents.get(data) ?? contents.set(data, readContent(data)).get(data);
  const units = unitsOf(data.text);
  return { listed, content, start: units(start), end: units(end) };
}

const pointerOf = ({ listed, content: { original: { text } }, start, end }) => (
  { doc_id: listed.id, start: pointsOf(text, start), end: pointsOf(text, end) });

// The text around one or two spots of a document, from a word's start to a word's end.
function excerpt(spots, { before, after }) {
  const [{ listed, content: { original: { text } } }] = spots;
  const [first, last] = [Math.min(...spots.map(({ start }) => start)), Math.max(...spots.map(({ end }) => end))];
  const lead = first > before ? text.slice(first - before, first).replace(/^\S*\s*/, "…") : text.slice(0, first).trimStart();
  const tail = last + after < text.length ? text.slice(last, last + after).replace(/\s*\S*$/, "…") : text.slice(last).trimEnd();
  const article = element("article", {}, lead + text.slice(first, last) + tail);
  for (const { start, end, role } of spots) wrapWords(article, start - first + lead.length, end - first + lead.length, { class: role });
  const { start, end } = pointerOf(spots[0]);
  return element("div", { class: "excerpt" }, element("small", {}, placeLink([listed.id, [start, end]], listed.title || listed.id),
    listed.byline && ` · ${listed.byline}`), article);
}

async function readCase(summary, sample, dealt) {
  const subject = { ...await located(summary, dealt.subject), role: "asked" };
  const { content } = subject;
  const quotation = !dealt.other && content.quotations.find(({ start, end }) => start === subject.start && end === subject.end);
  const { start, end } = quotation ? proposalFor(content, quotation) : {};
  const other = { ...(quotation ? { ...subject, start, end } : await located(summary, dealt.other)), role: "proposed" };
  const [words, otherWords] = [subject, other].map((spot) => wordsAt(spot.content, spot));
  const narrow = { before: CONTEXT.ofOneName, after: CONTEXT.ofOneName };
  if (sample === "join") {
    const question = ["Are ", inQuotes(words), " and ", inQuotes(otherWords), " one and the same?"];
    return { subject, other, question, excerpts: [excerpt([subject], narrow), excerpt([other], narrow)] };
  }
  const gap = Math.max(subject.start - other.end, other.start - subject.end);
  const before = Math.max(CONTEXT.ofOneName, CONTEXT.before - Math.max(0, subject.start - other.start));
  const excerpts = gap < CONTEXT.furthest ? [excerpt([subject, other], { ...CONTEXT, before })] : [excerpt([subject], CONTEXT), excerpt([other], narrow)];
  return { subject, other, question: questionOf(quotation, words, otherWords), excerpts };
}

function accuracyInWords(sample) {
  const [{ right, judged, interval }, skipped] = [state.accuracy[sample], state.skipped[sample]];
  const share = (value) => `${(100 * value).toFixed(judged < 200 ? 0 : 1)}%`;
  return [
    judged ? [element("strong", {}, `${share(right / judged)} right`), `: ${number(right)} of ${number(judged)}. `,
      `95% interval: ${share(interval[0])} to ${share(interval[1])}.`] : "Nothing has been judged yet.",
    skipped > 0 && ` ${number(skipped)} skipped.`,
  ];
}

async function measureView(summary, route) {
  const sample = Object.hasOwn(SAMPLES, route.get("sample")) ? route.get("sample") : "replacement";
  const { label, yes, no } = SAMPLES[sample];
  const [question, excerpts] = [element("h2", { class: "question", "aria-live": "polite" }), element("div", {})];
  // For each verdict given since this view opened, whether it was a skip.
  const wereSkips = [];
  let [current, isBusy] = [null, false];
  const lastSaid = () => state.corrections.findLast(({ record }) => record.sample === sample);

  async function deal() {
    current = null;
    const dealt = await showingWait(ask(`deal/${sample}`));
    current = dealt && await readCase(summary, sample, dealt);
    scrollTo(0, 0);
    question.replaceChildren(element("span", {}, current ? current.question : `No ${label.toLowerCase()} are left to judge.`));
    excerpts.replaceChildren(...(current?.excerpts ?? []));
    for (const button of buttons) button.setAttribute("aria-disabled", !current);
  }

  // A key that comes before the next case is in sight must not judge it.
  const thenDeal = (act) => async () => {
    if (isBusy) return;
    isBusy = true;
    await act();
    await deal().catch((error) => warn(alertBar.textContent || error.message));
    isBusy = false;
  };
  const judge = (kind) => thenDeal(async () => {
    if (!current) return;
    const [subject, other] = [current.subject, current.other].map(pointerOf);
    wereSkips.push(!kind);
    if (!await (kind ? say(kind, subject, other, { sample }) : change("skip", { sample, subject }))) wereSkips.pop();
  });
  const keys = {
    Y: judge(yes), N: judge(no), S: judge(null),
    U: thenDeal(() => (wereSkips.pop() ? change("skip", { sample, subject: null }) : lastSaid() && undo(lastSaid()))),
  };
  const buttons = [["Yes", "Y"], ["No", "N"], ["Cannot tell", "S"]].map(([words, key]) => keyButton(words, key, keys[key]));

  function lastLine() {
    const said = lastSaid();
    if (wereSkips.at(-1)) return "Last: skipped.";
    if (!said) return "Cases are chosen at random from those that you have not corrected. Only your answers on this page count.";
    return [element("span", {}, "Last: ", inWords(said)), said.kind.startsWith("not_") && placeLink(said.places[0], "Point to the right one")];
  }

  await deal();
  return element(
    "div", { class: "sheet measure", pressed: ({ detail }) => keys[detail]?.() },
    element("div", { class: "tabs" }, element("h1", {}, "Measure"), Object.entries(SAMPLES).map(([name, each]) => element(
      "a", { href: address({ list: "measure", sample: name }), "aria-current": name === sample && "page" }, each.label))),
    element("div", { id: "accuracy", role: "status" }, live("p", () => accuracyInWords(sample))),
    element("div", { class: "note last" }, live("p", lastLine)),
    element("div", { class: "asking" }, element("p", { class: "buttons" }, buttons, keyButton("Undo", "U", keys.U)), question),
    excerpts,
  );
}

// Wherever the focus is.
addEventListener("keydown", (event) => document.querySelector(".measure")?.dispatchEvent(new CustomEvent("pressed", { detail: keyOf(event) })));

extension.sections = { measure: { label: "Measure", view: measureView }, ...extension.sections };
