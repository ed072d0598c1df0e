// The lists beside a document: its cast, and all its chains.
"use strict";

function chainLists(content, hover, go) {
  const lists = [["Cast", content.cast], ["All entities", content.ranked]].filter(([, chains]) => chains.length);
  if (!lists.length) return false;
  const hasQuotations = content.quotations.length > 0;
  const results = element("div", { class: "chains" });
  let [[, shown]] = lists;
  let query = "";

  function cells(chain) {
    const pointing = { mouseenter: () => hover(chain), focus: () => hover(chain), mouseleave: () => hover(), blur: () => hover() };
    const said = chain.quotations.length;
    const name = element("button", { click: (event) => go(chain.mentions[0], event), title: chain.aliases.join(", "), ...pointing },
      element("span", { class: `dot ${chain.colour}` }),
      element("span", { class: "name" }, chain.name, element("small", {}, chain.aliases.join(", "))));
    const quotations = said > 0 && element("button", {
      click: (event) => go(chain.quotations[0], event), "aria-label": `${count(said, "quotation")} of ${chain.name}`,
    }, number(said));
    return [name, number(chain.mentions.length), ...(hasQuotations ? [quotations] : [])];
  }
  function show() {
    const found = searchByName(shown.map((chain) => [chain.name, ...chain.aliases].join(" ")))(query);
    const headings = ["Name", "#Mentions", ...(hasQuotations ? ["#Quotations"] : [])];
    results.replaceChildren(found.length ? table(headings, found.map((index) => shown[index]), cells) : note("Nothing matches."));
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", lists[index][1] === shown));
  }
  const tabs = lists.map(([label, chains]) => element("button", { click() { shown = chains; show(); } }, label));
  show();
  const box = searchBox("Search names", "", (typed) => { query = typed; show(); });
  return element("section", { class: "chain-list" }, element("div", { class: "tabs" }, tabs, box), results);
}
