// The reader's place. The address holds what a link should show, and the history also holds the scrolling.
"use strict";

// Browsers ignore a page that changes its history much more often.
const MILLISECONDS_BETWEEN_SAVES = 100;
let unsavedAddress = null;
let saveTimer = null;
let isViewShown = false;

function savePlace() {
  clearTimeout(saveTimer);
  saveTimer = null;
  if (!isViewShown) return;
  const place = {
    scroll: scrollY,
    rows: document.querySelectorAll("main > .sheet tbody tr").length,
    link: document.activeElement.closest("td a")?.getAttribute("href"),
  };
  history.replaceState(place, "", unsavedAddress);
  unsavedAddress = null;
}

function savePlaceSoon() {
  saveTimer ??= setTimeout(savePlace, MILLISECONDS_BETWEEN_SAVES);
}

function replaceAddress(parameters) {
  if (!isViewShown) return;
  unsavedAddress = address(parameters);
  savePlaceSoon();
}

// For a move that Back should undo.
function pushAddress(parameters) {
  savePlace();
  history.pushState(null, "", address(parameters));
}

function leavePlace() {
  isViewShown = false;
  unsavedAddress = null;
}

function returnToPlace(place) {
  isViewShown = true;
  if (!place) return;
  const links = [...document.querySelectorAll("td a")];
  links.find((node) => node.getAttribute("href") === place.link)?.focus({ preventScroll: true });
  scrollTo(0, place.scroll);
}

const savedRows = () => history.state?.rows ?? 0;

history.scrollRestoration = "manual";
addEventListener("scroll", savePlaceSoon);
// This comes before the browser follows a link.
addEventListener("click", (event) => (event.target.closest("a") ? savePlace() : savePlaceSoon()));
