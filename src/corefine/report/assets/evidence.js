// The panel about the chosen mark, and the buttons that step through the marks like it.
"use strict";

// The buttons are made once and come first, so they keep their place under the pointer, and the focus.
function evidencePanel(go, close) {
  let series = [];
  let place = 0;
  const goTo = (target) => go(series[Math.max(0, Math.min(series.length - 1, target))]);
  const step = (label, sign, target) => element("button", { "aria-label": label, title: label, click: () => goTo(target()) }, sign);
  const back = [step("First", "«", () => 0), step("Previous", "‹", () => place - 1)];
  const forward = [step("Next", "›", () => place + 1), step("Last", "»", () => series.length)];
  const nth = element("input", { type: "number", min: 1, change: () => goTo(Math.round(nth.value || place + 1) - 1) });
  const total = element("span", { class: "note" });
  const body = element("div", { class: "body", "aria-live": "polite" });
  const node = element(
    "section", { id: "details", tabindex: -1, "aria-label": "Evidence" },
    element("p", { class: "note hint" }, "Point at a marked phrase, or reach it with Tab, to light its chain. "
      + "Click it or press Enter to see the evidence."),
    element("div", { class: "stepper" }, back, nth, total, forward,
      element("button", { "aria-label": "Close", title: "Close", click: close }, "×")),
    body,
  );

  function show(mark, marks, noun, ...sections) {
    [series, place] = [marks, marks.indexOf(mark)];
    nth.setAttribute("aria-label", `Number of the ${noun}`);
    Object.assign(nth, { max: series.length, value: place + 1 });
    total.textContent = `of ${number(series.length)}`;
    for (const button of back) button.setAttribute("aria-disabled", place === 0);
    for (const button of forward) button.setAttribute("aria-disabled", place === series.length - 1);
    body.replaceChildren(...sections.filter(Boolean));
    node.classList.add("open");
  }
  return { node, show, hide: () => node.classList.remove("open") };
}

const quoted = (content, mark) => element("q", {}, content.original.text.slice(mark.start, mark.end));

function chainEvidence(content, mention, series) {
  const { chain, replaced, mended = [] } = mention;
  const antecedent = content.mentions[mention.antecedent];
  const how = [mention.method, mention.score !== null && `score ${mention.score.toFixed(2)}`].filter(Boolean);
  const chains = new Set(series.map((mark) => mark.chain)).size;
  const { list, entry, documents } = chain.listed ?? {};
  return element(
    "section", { class: "evidence" },
    element("h2", {}, chain.name),
    note(`${chain.semanticClass} · ${count(series.length, "mention")}`, chains > 1 && ` in ${chains} chains`,
      list && [" · ", link({ list, entry }, `In other documents (${number(documents - 1)})`)]),
    antecedent && element("p", {}, quoted(content, mention), " refers back to ", quoted(content, antecedent),
      how.length > 0 && ` (${how.join(", ")})`, "."),
    replaced && element("p", {}, "The resolved text has ", element("q", {}, replaced.words), " for ", quoted(content, mention),
      replaced.confidence !== null && ` (${percent(replaced.confidence)} sure)`, ".",
      mended.map(({ words, was }) => [" To agree with it, ", element("q", {}, was), " becomes ", element("q", {}, words), "."])),
    chain.aliases.length > 0 && note(`Also called ${chain.aliases.join("; ")}`),
  );
}

function quotationEvidence({ quotation }, series) {
  const { speaker, addressee, confidence } = quotation;
  return element(
    "section", { class: "evidence" },
    element("h2", {}, speaker ? saidBy(quotation) : "The speaker is not known"),
    note(count(series.length, "quotation")),
    addressee && element("p", {}, `Said to ${addressee.name}.`),
    speaker && confidence !== null && element("p", {}, `The speaker is ${percent(confidence)} certain.`),
  );
}

function matchEvidence(query, series) {
  return element("section", { class: "evidence" }, element("h2", {}, element("q", {}, query)),
    note(series[0].isApart
      ? `Not in this document as a phrase. Its words come closest in ${count(series.length, "place")}.`
      : `Found ${count(series.length, "time")} in this document`));
}
