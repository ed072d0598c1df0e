// The lists of a collection: entities, key phrases, documents and input that was not processed.
"use strict";

const SECTIONS = { entities: "Entities", phrases: "Key phrases", documents: "Documents", errors: "Not processed" };
const CHARACTERS_BEFORE_MATCH = 45;
const CHARACTERS_AFTER_MATCH = 240;
const MILLISECONDS_AFTER_KEY = 120;

function searchByName(texts) {
  const folded = texts.map(fold);
  return (query) => matching(folded, query);
}

// `search` gives the rows for a query. `otherwise` may give what to show where there are none.
async function searchableList(summary, route, section, { total, search, otherwise, label, classes = [], headings, cells }) {
  const state = { list: section, q: route.get("q") ?? "", class: route.get("class") ?? "" };
  const status = element("p", { class: "note", role: "status" });
  const results = element("div", {});
  let [searches, timer] = [0, null];

  async function show(firstRows) {
    const [{ q }, started] = [state, ++searches];
    const matches = await search(q);
    const found = matches.filter((row) => !state.class || classes[row] === state.class);
    const instead = !matches.length && await otherwise?.(q, firstRows);
    if (started !== searches) return;
    const unfinished = found[0]?.isUnfinished ? ", with the last word taken as unfinished" : "";
    status.textContent = found.length ? `${number(found.length)} of ${number(total)}${unfinished}` : instead?.status ?? "Nothing matches.";
    results.replaceChildren(found.length ? table(headings, found, (row) => cells(row, q), firstRows) : instead?.table ?? "");
  }
  function change(name, value) {
    state[name] = value;
    replaceAddress(state);
    clearTimeout(timer);
    timer = setTimeout(() => show().catch((error) => {
      status.textContent = error.message;
      results.replaceChildren();
    }), MILLISECONDS_AFTER_KEY);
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

// The passage and the link lead to the same mention.
function chainsCell(listed, chains) {
  return documentCell(listed, { chain: chains.join("-") }, (data) => {
    const [start, end] = data.mentions[tellingMention(data, chains)].slice(0, 2).map(unitsOf(data.text));
    return { start, end };
  });
}

const DOCUMENT_HEADINGS = ["Document", "#Words"];

function foundDocumentCells({ documents, searchRules }, { doc, chains }, q) {
  const locate = q.trim() && ((data) => matchesIn(searchRules, data, q)[0]);
  return [chains ? chainsCell(documents[doc], chains) : documentCell(documents[doc], { q }, locate), number(documents[doc].words)];
}

function documentList(summary, route) {
  return searchableList(summary, route, "documents", {
    total: summary.documents.length,
    label: "Search names, titles, metadata and texts",
    search: (query) => searchDocuments(summary, query),
    headings: DOCUMENT_HEADINGS,
    cells: (row, q) => foundDocumentCells(summary, row, q),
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
    search: (query) => searchEntries(summary.searchRules, section, entries, query),
    async otherwise(query, firstRows) {
      const found = query.trim() ? await searchDocuments(summary, query) : [];
      return found.length > 0 && {
        status: `Not in this list, but found in ${count(found.length, "document")}.`,
        table: table(DOCUMENT_HEADINGS, found, (row) => foundDocumentCells(summary, row, query), firstRows),
      };
    },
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

async function entryView(summary, section, written) {
  const found = LISTS[section] === entryList && itemAt(await load(section), written);
  if (!found) throw new ReportError(`This report has no entry “${written}”. The link may be to another report.`);
  const [name, aliases, semanticClass, documents, mentions] = found;
  const entry = Number(written);
  const occurrences = await load(`${section}-${Math.floor(entry / summary.entriesPerFile)}`);
  const added = extension.inEntry(section, entry, found);
  const cells = ([, doc, chains, times]) => [[chainsCell(summary.documents[doc], chains), added.inRow?.(summary.documents[doc], chains)], number(times)];
  return element(
    "div", { class: "sheet" },
    element("h1", {}, name),
    note(`${semanticClass ?? "key phrase"} · ${count(mentions, "mention")} in ${count(documents, "document")}`,
      aliases.length > 0 && ` · also ${aliases.join(", ")}`),
    added.node,
    table(["Document", "#Mentions"], occurrences.filter((row) => row[0] === entry), cells, savedRows()),
    note(link({ list: "documents", q: name }, "Search all documents for this name")),
  );
}
