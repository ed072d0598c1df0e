// The part of the address after "#" says what is shown, so links, bookmarks and Back all work.
"use strict";

let navigations = 0;

function sectionsOf(summary) {
  const lists = [...(summary.hasCatalogue ? ["entities", "phrases"] : []), "documents", ...(summary.errors.length ? ["errors"] : [])];
  return [...lists, ...Object.keys(extension.sections)];
}

function chooseView(summary, route, section) {
  if (route.has("doc")) return documentView(summary, route);
  if (route.has("entry")) return entryView(summary, section, route.get("entry"));
  return (LISTS[section] ?? extension.sections[section].view)(summary, route, section);
}

function failureView(error) {
  if (!(error instanceof ReportError)) console.error(error);
  const cause = error instanceof ReportError ? error.message : "The report is damaged. Make it again with corefine report.";
  return element("div", { class: "sheet", role: "alert" }, element("h1", {}, "This page cannot be shown"),
    element("p", {}, cause), element("p", {}, element("button", { click: showRoute }, "Try again")), link({}, "Go to the start of the report"));
}

async function showRoute() {
  const navigation = ++navigations;
  const route = new URLSearchParams(location.hash.slice(1));
  if (route.has("q")) route.set("q", route.get("q").slice(0, MAX_QUERY_CHARACTERS));
  leavePlace();
  passageWatcher.disconnect();
  let [tabs, view] = [[], null];
  try {
    const summary = Object.fromEntries(await load("summary"));
    const offered = sectionsOf(summary);
    const section = route.has("doc") ? "documents" : offered.find((name) => name === route.get("list")) ?? offered[0];
    tabs = offered.map((name) => element(
      "a", { href: address({ list: name }), "aria-current": name === section && "page" },
      SECTIONS[name] ?? extension.sections[name].label, name === "errors" && ` (${number(summary.errors.length)})`,
    ));
    view = await chooseView(summary, route, section);
  } catch (error) {
    view = failureView(error);
  }
  if (navigation !== navigations) return;
  const main = document.getElementById("view");
  document.getElementById("tabs").replaceChildren(...tabs);
  main.replaceChildren(view);
  document.title = `${view.querySelector("h1").textContent} · corefine`;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  view.dispatchEvent(new Event("shown"));
  returnToPlace(history.state);
}

// This fires for a link within the page and for Back, even between two entries with one address.
addEventListener("popstate", showRoute);
showRoute();
