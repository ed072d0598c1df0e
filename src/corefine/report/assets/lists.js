// The lists of a collection: entities, key phrases, documents and input that was not processed.
"use strict";

const SECTIONS = { entities: "Entities", phrases: "Key phrases", documents: "Documents", errors: "Not processed" };
const CHARACTERS_BEFORE_MATCH = 45;
const CHARACTERS_AFTER_MATCH = 240;

function searchByName(texts) {
  const folded = texts.map(fold);
  return (query) => matching(folded, query);
}

async function searchableList(summary, route, section, { total, search, label, classes = [], headings, cells }) {
  const state = { list: section, q: route.get("q") ?? "", class: route.get("class") ?? "" };
  const status = element("p", { class: "note", role: "status" });
  const results = element("div", {});

  async function show(firstRows) {
    const { q } = state;
    const found = (await search(q)).filter((index) => !state.class || classes[index] === state.class);
    if (q !== state.q) return;
    status.textContent = found.length ? `${number(found.length)} of ${number(total)}` : "Nothing matches.";
    results.replaceChildren(found.length ? table(headings, found, (index) => cells(index, q), firstRows) : "");
  }
  function change(name, value) {
    state[name] = value;
    replaceAddress(state);
    show().catch((error) => (status.textContent = error.message));
  }
  await show(savedRows());

  const names = [...new Set(classes)].filter(Boolean).sort();
  const classChoice = names.length > 0 && element(
    "select", { "aria-label": "Class", change: (event) => change("class", event.target.value) },
    element("option", { value: "" }, "All classes"),
    names.map((name) => element("option", { selected: name === state.class }, name)),
  );
  const totals = [count(summary.documents.length, "document")];
  if (summary.hasCatalogue) totals.push(count(summary.rows.mentions, "mention"));
  const box = searchBox(label ?? `Search ${SECTIONS[section].toLowerCase()}`, state.q, (query) => change("q", query));
  return element(
    "div", { class: "sheet" },
    element("h1", {}, SECTIONS[section]),
    note(`${summary.title}: ${totals.join(", ")}, ${count(summary.rows.it, "use")} of `, element("i", {}, "it")),
    element("div", { class: "search" }, box, classChoice),
    status, results,
  );
}

// A passage needs its document's file, so it is filled when it comes into sight. Its height is fixed, so nothing moves.
const passageFillers = new WeakMap();
const passageWatcher = new IntersectionObserver((changes) => {
  for (const { target } of changes.filter((change) => change.isIntersecting)) {
    passageWatcher.unobserve(target);
    passageFillers.get(target)().catch((error) => (target.textContent = error.message));
  }
}, { rootMargin: "200px" });

// `locate` gives the span to show, from the document's data.
function passage(listed, locate) {
  const node = element("p", { class: "passage" }, !locate && listed.opening);
  if (!locate) return node;
  passageFillers.set(node, async () => {
    const data = await loadDocument(listed);
    const { start, end } = locate(data) ?? {};
    if (start === undefined) return node.append(listed.opening);
    const from = Math.max(0, start - CHARACTERS_BEFORE_MATCH);
    const before = data.text.slice(from, start);
    node.append(
      from ? `…${before.replace(/^\S*\s*/, "")}` : before,
      element("strong", {}, data.text.slice(start, end)),
      data.text.slice(end, end + CHARACTERS_AFTER_MATCH).replace(/\s\S*$/, (cut) => (
        end + CHARACTERS_AFTER_MATCH < data.text.length ? "…" : cut)),
    );
  });
  passageWatcher.observe(node);
  return node;
}

function documentCell(listed, parameters, locate) {
  const { id, title, byline } = listed;
  const about = [byline, title && id].filter(Boolean).join(" · ");
  return [link({ doc: id, ...parameters }, title || id), about && element("small", {}, about), passage(listed, locate)];
}

function documentList(summary, route) {
  const { documents } = summary;
  const searchIds = searchByName(documents.map(({ id }) => id));
  return searchableList(summary, route, "documents", {
    total: documents.length,
    label: "Search titles, metadata and texts",
    search: async (query) => [...new Set([...await searchDocuments(summary, query), ...searchIds(query)])],
    headings: ["Document", "#Words"],
    cells: (doc, q) => [
      documentCell(documents[doc], { q }, q.trim() && (({ text }) => matchesIn(text, q)[0])),
      number(documents[doc].words),
    ],
  });
}

function errorList(summary, route) {
  return searchableList(summary, route, "errors", {
    total: summary.errors.length,
    search: searchByName(summary.errors.map((row) => row.join(" "))),
    headings: ["Input", "Reason"],
    cells(index) {
      const [source, record, reason] = summary.errors[index];
      return [[source, element("small", {}, record)], reason];
    },
  });
}

async function entryList(summary, route, section) {
  const entries = await load(section);
  return searchableList(summary, route, section, {
    total: entries.length,
    search: searchByName(entries.map(([name, aliases]) => `${name} ${aliases.join(" ")}`)),
    classes: entries.map((entry) => entry[2]),
    headings: [section === "entities" ? "Name" : "Phrase", "#Documents", "#Mentions"],
    cells(entry) {
      const [name, aliases, semanticClass, documents, mentions] = entries[entry];
      const about = [semanticClass, aliases.join(", ")].filter(Boolean).join(" · ");
      return [[link({ list: section, entry }, name), element("small", {}, about)], number(documents), number(mentions)];
    },
  });
}

const LISTS = { entities: entryList, phrases: entryList, documents: documentList, errors: errorList };

// The first of the chains' mentions that gives a name, or else a noun.
function tellingMention({ text, mentions }, chains) {
  const own = mentions.filter(([, , chain]) => chains.includes(chain));
  const ofKind = (wanted) => own.find(([, , , kind]) => kind === wanted);
  const [start, end] = (ofKind("name") ?? ofKind("nominal") ?? own[0]).slice(0, 2).map(unitsOf(text));
  return { start, end };
}

async function entryView(summary, section, written) {
  const found = LISTS[section] === entryList && itemAt(await load(section), written);
  if (!found) throw new ReportError(`This report has no entry “${written}”. The link may be to another report.`);
  const [name, aliases, semanticClass, documents, mentions] = found;
  const entry = Number(written);
  const occurrences = await load(`${section}-${Math.floor(entry / summary.entriesPerFile)}`);
  const cells = ([, doc, chains, times]) => [
    documentCell(summary.documents[doc], { chain: chains.join("-") }, (data) => tellingMention(data, chains)), number(times),
  ];
  return element(
    "div", { class: "sheet" },
    element("h1", {}, name),
    note(`${semanticClass ?? "key phrase"} · ${count(mentions, "mention")} in ${count(documents, "document")}`,
      aliases.length > 0 && ` · also ${aliases.join(", ")}`),
    table(["Document", "#Mentions"], occurrences.filter((row) => row[0] === entry), cells, savedRows()),
    note(link({ list: "documents", q: name }, "Search the texts for these words")),
  );
}
