// The view of one document: its text, its cast and the evidence for the chosen mark.
"use strict";

const MARGIN_PIXELS = 24;

async function documentView(summary, route) {
  const listed = summary.documents.find(({ id }) => id === route.get("doc"));
  if (!listed) throw new ReportError(`This report has no document “${route.get("doc")}”. The link may be to another report.`);
  const data = await loadDocument(listed);
  const content = readContent(data);
  let query = route.get("q") ?? "";
  let matches = matchesIn(summary.searchRules, data, query).map((match, number) => ({ name: `s${number}`, ...match, isMatch: true }));
  const holder = element("div", { class: "pages", tabindex: -1 });
  const panel = evidencePanel(go, close);

  let edition = (route.has("resolved") && content.resolved) || content.original;
  let showsSpeakers = route.get("speakers") !== "0";
  // One entry of the catalogue may be several chains of a document. They are followed as one.
  let group = [...new Set(route.get("chain")?.split("-"))].map((id) => itemAt(content.chains, id)).filter(Boolean);
  let chosen = [...content.marks, ...matches].find(({ name }) => name === route.get("at"));
  let page = 0;
  let nodes = new Map();
  let marks = new Map();
  const added = extension.inDocument({ listed, content, panel: panel.node, showOriginal });

  const groupOf = (chain) => (group.includes(chain) ? group : [chain].filter(Boolean));
  const chainOf = (mark) => mark?.chain ?? mark?.quotation?.speaker;
  const pageOf = (mark) => Math.max(0, countWhile(content.original.breaks.slice(0, -1), (start) => start <= mark.start) - 1);
  const lastPage = () => edition.breaks.length - 2;
  const place = () => ({
    doc: listed.id, q: query, page: page + 1, chain: group.map(({ id }) => id).join("-"), at: chosen?.name,
    resolved: edition === content.resolved ? 1 : "", speakers: showsSpeakers ? "" : 0,
  });

  function seriesOf(mark) {
    if (mark.isMatch) return ["match", matches];
    if (mark.quotation) return ["quotation", content.quotations.filter((other) => chainOf(other) === chainOf(mark))];
    if (!mark.chain) return ["it", content.its.filter((other) => !other.chain)];
    return ["mention", groupOf(mark.chain).flatMap((chain) => chain.mentions).sort((one, other) => one.start - other.start)];
  }

  function isShown(mark) {
    if (mark.quotation) return showsSpeakers || mark === chosen;
    return added.showsAll || mark.isMatch || mark.it || mark.chain.colour || group.includes(mark.chain);
  }

  function light(chain = chainOf(chosen)) {
    const lit = groupOf(chain);
    for (const [node, mark] of marks) {
      node.classList.toggle("lit", lit.includes(chainOf(mark)));
      node.classList.toggle("chosen", mark === chosen);
    }
  }

  // Whoever turns with a key keeps that control, to turn again. Otherwise the keys are left to scroll.
  function turnTo(target, keyedControl) {
    savePlace();
    showPage(target);
    pushAddress(place());
    (holder.querySelector(`[aria-label="${keyedControl?.getAttribute("aria-label")}"]:enabled`) ?? holder).focus({ preventScroll: true });
    holder.scrollIntoView();
  }

  function pager() {
    const pages = lastPage() + 1;
    const options = Array.from({ length: pages }, (_, n) => element("option", { selected: n === page }, `Page ${n + 1} of ${pages}`));
    let isKeyed = false;
    const turn = (target) => (event) => turnTo(target ?? event.target.selectedIndex, isKeyed ? event.target : null);
    return pages > 1 && element("nav", { class: "buttons", "aria-label": "Pages", keydown: () => (isKeyed = true), pointerdown: () => (isKeyed = false) },
      element("button", { disabled: page === 0, click: turn(page - 1), "aria-label": "Previous page" }, "Previous"),
      element("select", { "aria-label": "Page", change: turn() }, options),
      element("button", { disabled: page === lastPage(), click: turn(page + 1), "aria-label": "Next page" }, "Next"));
  }

  function showPage(wanted) {
    page = Math.max(0, Math.min(lastPage(), wanted));
    const rendered = renderPage(content, edition, page, isShown, matches);
    nodes = rendered.nodes;
    marks = new Map([...[...nodes].map(([mark, node]) => [node, mark]), ...rendered.pieces]);
    const on = (type, act) => rendered.article.addEventListener(type, (event) => act(event.target, event));
    // The pointer reaches through a match to the mention under it.
    const under = (node) => (rendered.pieces.has(node) && marks.get(node.parentNode)) || marks.get(node);
    on("mouseover", (node) => light(chainOf(under(node))));
    on("focusin", (node) => light(chainOf(under(node))));
    on("mouseleave", () => light());
    on("click", (node) => {
      if (!marks.has(node) || added.takes?.(under(node))) return;
      go(under(node));
      focusChosen();
    });
    holder.replaceChildren(element("div", {}, pager(), rendered.article, pager()));
    showChosen();
  }

  function showChosen() {
    markWordsOf(chosen, holder.querySelector("article"), content, edition, page);
    light();
    added.follow?.({ chosen, nodes, start: edition.breaks[page] });
  }

  function showOriginal() {
    if (edition !== content.original) resolvedChoice.querySelector("input").click();
  }

  function describe() {
    const [noun, series] = seriesOf(chosen);
    panel.show(
      chosen, series, noun,
      chosen.isMatch && matchEvidence(query, series), chosen.quotation && quotationEvidence(chosen, series),
      chosen.chain && chainEvidence(content, chosen, series), chosen.it && itEvidence(chosen.it, summary.index),
    );
  }

  // On a narrow screen the panel lies over the foot of the text.
  function reveal() {
    const node = nodes.get(chosen);
    if (!node) return;
    const [tools, box] = [view.querySelector(".tools"), node].map((part) => part.getBoundingClientRect());
    const floor = getComputedStyle(panel.node).position === "fixed" ? panel.node.getBoundingClientRect().top : innerHeight;
    if (box.top < Math.max(0, tools.bottom) || box.bottom > floor - MARGIN_PIXELS) scrollBy(0, box.top - floor / 3);
  }

  // Back undoes a jump, and any step to another page.
  function go(mark, isJump = false) {
    if (isJump || pageOf(mark) !== page) pushAddress(place());
    chosen = mark;
    group = mark.chain ? (isJump ? [mark.chain] : groupOf(mark.chain)) : [];
    if (!edition.hasMarks) showOriginal();
    if (!nodes.has(mark)) showPage(pageOf(mark));
    describe();
    showChosen();
    reveal();
    replaceAddress(place());
  }

  function close() {
    const node = nodes.get(chosen);
    [chosen, group] = [undefined, []];
    panel.hide();
    (node ?? holder).focus({ preventScroll: true });
    showChosen();
    replaceAddress(place());
  }

  const focusChosen = () => nodes.get(chosen)?.focus({ preventScroll: true });

  // The arrows follow the mark that has the focus, or else the chosen one.
  function onKey(event) {
    const focused = marks.get(event.target);
    if (added.takesKey?.(event, focused)) return event.preventDefault();
    if (event.key === "Escape" && chosen) close();
    const [mark, step] = [focused ?? chosen, { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!mark || !isPlainKey(event) || !(step || (focused && event.key === "Enter"))) return;
    event.preventDefault();
    const isInPanel = panel.node.contains(event.target);
    const [, series] = seriesOf(mark);
    go(series[series.indexOf(mark) + (step ?? 0)] ?? mark);
    if (step && !isInPanel) focusChosen();
    else if (!panel.node.contains(document.activeElement)) panel.node.focus({ preventScroll: true });
  }

  // A click made with a key has no `detail`.
  function goFromList(mark, event) {
    if (added.takes?.(mark, true)) return;
    go(mark, true);
    if (event.detail) focusChosen();
    else panel.node.focus({ preventScroll: true });
  }

  function choice(label, checked, set) {
    function change(event) {
      const anchor = [...nodes].find(([mark, node]) => !mark.quotation && node.getBoundingClientRect().top > 0);
      const top = anchor?.[1].getBoundingClientRect().top;
      set(event.target.checked);
      showPage(page);
      // The lines fall differently now, so the first mark in sight is put back where it was.
      if (nodes.has(anchor?.[0])) scrollBy(0, nodes.get(anchor[0]).getBoundingClientRect().top - top);
      replaceAddress(place());
    }
    return element("label", {}, element("input", { type: "checkbox", checked, change }), label);
  }
  const resolvedChoice = content.resolved && choice(
    "Resolved text", edition === content.resolved, (on) => (edition = on ? content.resolved : content.original));
  const speakerChoice = content.quotations.length > 0 && choice("Speakers", showsSpeakers, (on) => (showsSpeakers = on));

  function clearSearch() {
    [query, matches] = ["", []];
    if (chosen?.isMatch) close();
    searchBar.remove();
    showPage(page);
    (nodes.get(chosen) ?? holder).focus({ preventScroll: true });
    replaceAddress(place());
  }
  const searchBar = query.trim() && element("p", { class: "choices searched" },
    element("button", { disabled: !matches.length, click: (event) => goFromList(matches[0], event) },
      element("q", {}, query), ` (${number(matches.length)})`),
    element("button", { click: clearSearch }, "Clear search"));

  const view = element(
    "div", { class: "document", tabindex: -1, keydown: onKey },
    documentHeading(listed, data),
    element("aside", { "aria-label": "Evidence and cast" },
      element("button", { class: "skip", click: () => (nodes.get(chosen) ?? holder.querySelector("mark"))?.focus() }, "Skip to the text"),
      panel.node, chainLists(content, light, goFromList)),
    element("div", { class: "sheet text" },
      element("div", { class: "tools" }, legend(summary.hasCatalogue), element("p", { class: "choices" }, speakerChoice, resolvedChoice), searchBar),
      holder),
  );

  // A link from a list names no page, and leads to the mention or match that the list showed.
  if (!route.has("page")) chosen ??= group.length ? content.mentions[tellingMention(data, group.map(({ id }) => id))] : matches[0] ?? added.markAt?.(route);
  if (chosen) group = chosen.chain ? groupOf(chosen.chain) : [];
  showPage(Number.parseInt(route.get("page"), 10) - 1 || (chosen && !route.has("page") ? pageOf(chosen) : 0));
  if (chosen) describe();
  view.addEventListener("shown", () => { reveal(); (nodes.get(chosen) ?? view).focus({ preventScroll: true }); });
  return view;
}

function documentHeading({ id, title, byline, words }, { source, metadata }) {
  const fields = [["id", id], ["source", source], ...metadata];
  const shown = (value) => (/^https?:\/\/\S+$/i.test(value) ? element("a", { href: value, rel: "noreferrer" }, value) : value);
  return element(
    "div", { class: "sheet heading" },
    element("h1", {}, title || id),
    element("details", {},
      element("summary", { class: "note" }, [byline, count(words, "word")].filter(Boolean).join(" · ")),
      element("dl", {}, fields.map(([name, value]) => [element("dt", {}, name), element("dd", {}, shown(value))]))),
  );
}
