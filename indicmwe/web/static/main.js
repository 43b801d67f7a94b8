// The views, the keys and the status line.

import { redo, undo } from "./decisions.js";
import { $, counted, problem, settings, toast } from "./dom.js";
import { act, hasSelection, TAG_KEYS } from "./editor.js";
import { turnGuide } from "./guide.js";
import { forward, goTo } from "./queue.js";
import "./retrain.js";
import { refresh, search, stepFocus } from "./search.js";
import { announce, call, listen } from "./server.js";
import { explain } from "./why.js";

const POLL_MILLISECONDS = 700;
const FIRST_FOCUS = { editor: "#sentence", search: "#query", retrain: "#train" };

let view = "editor";
let resultOpened = null; // the row of the search that led to the sentence on show

function show(name) {
  [view, resultOpened] = [name, null];
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.setAttribute("aria-current", tab.dataset.view === name);
    $(`#${tab.dataset.view}`).hidden = tab.dataset.view !== name;
  }
  $(FIRST_FOCUS[name]).focus();
}

function visit(name) {
  show(name);
  if (name === "search") search();
  if (name === "editor") announce("returned");
}

function backToResults() {
  const row = resultOpened;
  if (!row) return;
  show("search");
  row.focus();
  refresh();
}

function escape() {
  if (view !== "editor") visit("editor");
  else if (resultOpened && !hasSelection()) backToResults();
  else act("unselect");
}

function showPanel(name) {
  for (const panel of ["guide", "why"]) {
    $(`#${panel}`).hidden = panel !== name;
    $(`[data-action=${panel}]`).setAttribute("aria-current", panel === name);
  }
  explain();
}

const COMMANDS = {
  undo,
  redo,
  help: () => $("#help").showModal(),
  guide: () => ($("#guide").hidden ? showPanel("guide") : turnGuide()),
  why: () => showPanel($("#why").hidden ? "why" : "guide"),
};
const ANYWHERE = {
  u: undo,
  y: redo,
  "?": COMMANDS.help,
  "/": () => visit("search"),
  r: () => visit("retrain"),
  g: COMMANDS.guide,
  w: COMMANDS.why,
};
const MOVES = {
  ArrowLeft: "left",
  ArrowRight: "right",
  Home: "first",
  End: "last",
  ArrowUp: "previous",
  ArrowDown: "next",
};
const EDITS = { " ": "toggle", Enter: "enter", Delete: "remove", Backspace: "remove", d: "remove", e: "reshape" };
Object.assign(EDITS, { a: "always", x: "never", f: "find", b: "back", n: "skip" });

/** What the key would be on an English keyboard, unless it is a Latin letter already. */
function keyOf({ key, code, shiftKey }) {
  if (/^[a-z?/]$/i.test(key)) return key.toLowerCase();
  if (/^[A-Z][a-z]/.test(key) && key !== "Dead") return key;
  const byPlace = /^(?:Key|Digit|Numpad)(\w)$/.exec(code)?.[1].toLowerCase();
  return byPlace ?? { Minus: "-", Equal: "=", Slash: shiftKey ? "?" : "/" }[code] ?? key;
}

function commandFor(event) {
  const key = keyOf(event);
  const within = (selector) => event.target.closest?.(selector);
  if (event.altKey || event.isComposing || $("#help").open) return null;
  if (key === "Escape") return escape;
  if (view === "search" && !within("select") && /^Arrow(Up|Down)$/.test(key)) {
    return () => stepFocus(key === "ArrowUp" ? -1 : 1);
  }
  if (within("input, select") || (within("button, summary") && [" ", "Enter"].includes(key))) return null;
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? redo : undo, y: redo }[key];
  if (key in ANYWHERE || view !== "editor") return ANYWHERE[key];
  if (key in MOVES) return () => act(MOVES[key], event.shiftKey);
  // A key that is held down must not accept or delete what nobody has read.
  if (key in EDITS) return () => event.repeat || act(EDITS[key]);
  const tag = settings.tags[TAG_KEYS.indexOf(key)];
  return tag && (() => event.repeat || act("tag", tag.name));
}

addEventListener("keydown", (event) => {
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
});
for (const tab of document.querySelectorAll("[data-view]")) tab.onclick = () => visit(tab.dataset.view);
for (const control of document.querySelectorAll("[data-action]")) {
  const name = control.dataset.action;
  control.onclick = () => {
    $(FIRST_FOCUS[view]).focus(); // so that Enter does not press the button again
    (COMMANDS[name] ?? act)(name);
  };
}

listen("find", (question) => {
  show("search");
  search(question);
});
listen("open", ({ sentence, members }) => {
  const row = document.activeElement;
  show("editor");
  resultOpened = row;
  goTo(sentence);
  announce("opened", { members });
});
listen("accepted", backToResults);
listen("conflict", goTo);
listen("retraced", ({ step, verb }) => {
  if (step.after.length === 1) goTo(step.after[0][0]);
  toast(`${verb}: ${step.label}`);
});

let poll;
let readingProblem;

function pollSoon() {
  clearTimeout(poll);
  poll = setTimeout(() => call("status").catch(pollSoon), POLL_MILLISECONDS);
}

listen("status", (status) => {
  const lines = `${counted(status.lines, "line")}${status.reading ? ", still reading" : ""}`;
  const parts = [
    `${status.done.toLocaleString("en")} reviewed`,
    status.rulings && `${status.rulings} in the lexicon`,
    lines,
  ];
  $("#progress").textContent = parts.filter(Boolean).join(" · ");
  if (status.problem) readingProblem ??= problem(status.problem);
  if (status.busy || status.retraining.running) pollSoon();
});
listen("stalled", pollSoon);
addEventListener("focus", () => announce("returned"));

show("editor");
forward();
