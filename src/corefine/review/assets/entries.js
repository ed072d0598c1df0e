// Rename, merge, split and drop an entry of the catalogue.
"use strict";

const SHOWN_TARGETS = 6;

// A dealt join that was right changes nothing, and a common name may have hundreds.
const saidOfEntry = (entry) => state.corrections.filter(({ kind, entries, record }) => (
  entries.includes(entry) && !(record.sample && kind === "merge_with")));

function renameForm(entry, name, done) {
  const field = element("input", { "aria-label": "New name", value: name, required: true });
  function submit(event) {
    event.preventDefault();
    say("name", { entry }, null, { name: field.value }).then(done);
  }
  return element("form", { class: "search", submit }, field, element("button", {}, "Save"));
}

function mergeForm(entry, name, done) {
  const targets = element("div", { class: "targets" });
  async function show(query) {
    const [summary, entries] = await Promise.all([load("summary"), load("entities")]);
    const found = searchEntries(Object.fromEntries(summary).searchRules, "entities", entries, query).filter((other) => other !== entry);
    targets.replaceChildren(...found.slice(0, SHOWN_TARGETS).map((other) => {
      const [target, , semanticClass, documents] = entries[other];
      return element("button", { click: () => say("merge_with", { entry }, { entry: other }).then(done) },
        target, element("small", {}, `${semanticClass} · ${count(documents, "document")}`));
    }), found.length ? "" : note("No other entry fits. Type another name."));
  }
  const search = (query) => show(query).catch((error) => warn(error.message));
  const lastWord = name.split(" ").at(-1);
  search(lastWord);
  return element("div", {}, element("div", { class: "search" }, searchBox("The entry to merge it into", lastWord, search)), targets);
}

// Each of `chains` in one document leaves the entry.
function splitButton(entry, id, chains, label) {
  const isSplit = (chain) => saidOfEntry(entry).some((said) => said.kind === "split_from" && said.places[0][0] === id && said.chains[0] === chain);
  async function click({ target }) {
    target.closest("[tabindex]").focus({ preventScroll: true });
    for (const chain of chains) if (!await say("split_from", { doc_id: id, chain }, { entry })) return;
  }
  return live("span", () => (chains.every(isSplit) ? element("button", { disabled: true }, "Split off") : element("button", { click }, label)));
}

function entryControls(entry, name, ...moreButtons) {
  const form = element("div", {});
  function done(isSaved) {
    if (!isSaved) return;
    node.focus({ preventScroll: true });
    form.replaceChildren();
  }
  const opening = (makeForm) => () => {
    form.replaceChildren(makeForm(entry, name, done));
    form.querySelector("input").focus();
    form.querySelector("input").select();
  };
  function keydown(event) {
    if (event.key !== "Escape" || !form.hasChildNodes()) return;
    event.stopPropagation();
    done(true);
  }
  const node = element(
    "div", { class: "controls", tabindex: -1, keydown },
    element("p", { class: "buttons" },
      element("button", { click: opening(renameForm) }, "Rename"), element("button", { click: opening(mergeForm) }, "Merge into…"),
      moreButtons, element("button", { click: () => say("drop", { entry }).then(done) }, "Drop")),
    form, live("div", () => saidOfEntry(entry).map(saidLine)),
  );
  return node;
}

extension.inEntry = (section, entry, [name, , , documents]) => (section !== "entities" ? {} : {
  node: entryControls(entry, name),
  inRow: ({ id }, chains) => documents > 1 && element("p", { class: "buttons" }, splitButton(entry, id, chains, "Split this off")),
});
