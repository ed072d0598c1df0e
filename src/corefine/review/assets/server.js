// Talk to `corefine review`. Its answer to each change is the whole `state`: all that has been said so far.
"use strict";

const OUTDATED = 409;
const alertBar = element("p", { id: "alert", role: "alert" });
let state = null;
let firstState = null;
let isSaving = false;

async function ask(path, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${path}?${new URLSearchParams({ version: state?.version })}`, sent).catch(() => {
    throw new ReportError("corefine review does not answer. Start it again.");
  });
  const answer = await response.json().catch(() => ({ error: "corefine review failed. See what it printed." }));
  if (response.status === OUTDATED && !body) reload();
  if (!response.ok) throw new ReportError(answer.error);
  return answer;
}

// An update numbers the entries anew.
function reload() {
  if (new URLSearchParams(location.hash.slice(1)).has("entry")) history.replaceState(null, "", "#");
  location.reload();
}

function adopt(told) {
  if (state && told.version !== state.version) return reload();
  if (JSON.stringify(told) === JSON.stringify(state)) return;
  state = told;
  for (const node of document.querySelectorAll(".live")) node.dispatchEvent(new Event("said"));
}

// An element that is drawn anew whenever the state changes.
function live(tag, render) {
  const draw = () => node.replaceChildren(...element(tag, {}, render()).childNodes);
  const node = element(tag, { class: "live", said: draw });
  draw();
  return node;
}

const warn = (words) => (alertBar.textContent = words);

// Tells whether the change was saved. A second one is ignored while the first is under way.
async function change(path, body) {
  if (isSaving) return false;
  isSaving = true;
  try {
    adopt(await showingWait(ask(path, body)));
    warn("");
    return true;
  } catch (error) {
    warn(`Nothing was saved. ${error.message}`);
    return false;
  } finally {
    isSaving = false;
  }
}

const say = (kind, subject, other, more) => change("add", { kind, subject, other, ...more });
const undo = ({ record }) => change("undo", record);

extension.readData = async (name) => {
  await (firstState ??= ask("state").then(adopt, (error) => {
    firstState = null;
    throw error;
  }));
  return ask(`data/${name}`);
};

// The reader may be back from applying the corrections, or from editing their file.
addEventListener("focus", async () => {
  const before = state;
  const told = before && await ask("state").catch((error) => void warn(error.message));
  if (told && state === before && !isSaving) adopt(told);
});
document.body.append(alertBar);
