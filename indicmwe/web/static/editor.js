// Selecting words, and changing the MWEs of the sentence on show.

import { accepted, membersOf, sameMembers, textOf, withMark, withoutMark } from "./annotation.js";
import { canRedo, canUndo, decide } from "./decisions.js";
import { $, element, fill, native, note, settings, shortTag, tagCard, tagChip, toast } from "./dom.js";
import { drawMarks, drawTokens } from "./drawing.js";
import { showGuide } from "./guide.js";
import * as queue from "./queue.js";
import { announce, listen } from "./server.js";

export const TAG_KEYS = [..."1234567890-="];
const STATUSES = { new: "not reviewed", started: "partly reviewed", done: "reviewed" };

let sentence = null;
let cursor = 0;
let selection = new Set();
let range = null; // while one is being drawn: where it began, and what was selected before
let active = null; // the MWE that the keys act on
let reshaping = null; // the MWE that the selection will replace

const marks = () => sentence.state.marks;
const selected = () => membersOf(selection, sentence.tokens);

function likelyTag() {
  const guess = reshaping?.tag ?? sentence.tokens[selected()[0]]?.tag;
  return reshaping || tagCard(guess) ? guess : settings.tags[0].name;
}

function unselect() {
  [selection, range, reshaping] = [new Set(), null, null];
}

function activate(mark) {
  unselect();
  active = mark ?? null;
  cursor = mark?.members[0] ?? cursor;
}

function moveTo(token, extend) {
  if (extend) range ??= { from: cursor, before: [...selection] };
  else range = null;
  cursor = Math.max(0, Math.min(token, sentence.tokens.length - 1));
  if (range) {
    const [low, high] = [Math.min(range.from, cursor), Math.max(range.from, cursor)];
    const isWanted = (i) => low <= i && i <= high && sentence.tokens[i].role === "word";
    selection = new Set([...range.before, ...[...sentence.tokens.keys()].filter(isWanted)]);
  }
  const holder = [active, ...marks()].find((mark) => mark?.members.includes(cursor));
  active = selection.size || reshaping ? null : (holder ?? null);
}

function toggle() {
  if (!selection.delete(cursor)) selection.add(cursor);
  moveTo(cursor, false);
}

function stepMark(step) {
  const from = active ? marks().indexOf(active) : marks().findLastIndex((mark) => mark.members[0] <= cursor);
  activate(marks().at((from + (active || step > 0 ? step : 0)) % marks().length));
}

function change(label, state, ruling = null) {
  decide({ label, states: [[sentence, state]], ruling });
}

function tag(name) {
  const members = selection.size ? selected() : active?.members;
  if (!members?.length) return showGuide(name);
  const same = marks().find((mark) => sameMembers(mark, { members }));
  const mark = same?.tag === name ? same : { members, tag: name };
  const label = reshaping ? "changing an MWE's words" : same ? "retagging" : "adding an MWE";
  const state = withMark(reshaping ? withoutMark(sentence.state, reshaping) : sentence.state, mark);
  unselect();
  active = mark;
  change(label, state);
}

function remove() {
  const following = marks()[marks().indexOf(active) + 1];
  const state = withoutMark(sentence.state, active);
  activate(following);
  change("deleting an MWE", state);
}

/** Also for its other occurrences here, which the lexicon no longer reaches once the sentence is started. */
function rule(accept) {
  const mark = active;
  const isAlike = (other) => other === mark || (!other.decided && other.expression === mark.expression);
  const apply = (state, other) => (accept ? withMark(state, { ...other, tag: mark.tag }) : withoutMark(state, other));
  const ruling = () => ({ expression: mark.expression, tag: mark.tag, kind: mark.kind, gloss: mark.gloss, accept });
  change("a decision for everywhere", marks().filter(isAlike).reduce(apply, sentence.state), ruling);
}

function onMark(act) {
  return () => {
    if (selection.size) tag(likelyTag());
    if (active) act();
    else toast("First choose an MWE, with ↑ ↓ or a click on its bar");
  };
}

function enter() {
  if (selection.size) return tag(likelyTag());
  if (reshaping) return unselect();
  if (sentence.state.status !== "done") change("accepting a sentence", accepted(sentence.state));
  queue.forward();
  announce("accepted");
}

function find() {
  const query = selection.size ? textOf(selected(), sentence.tokens, " ") : active?.expression;
  announce("find", { query: query ?? textOf(active?.members ?? [cursor], sentence.tokens, " "), tag: active?.tag });
}

const rightward = settings.direction === "rtl" ? -1 : 1;
const actions = {
  left: (extend) => moveTo(cursor - rightward, extend),
  right: (extend) => moveTo(cursor + rightward, extend),
  first: (extend) => moveTo(0, extend),
  last: (extend) => moveTo(Infinity, extend),
  add(mark) {
    activate(mark);
    tag(mark.tag);
  },
  extend: (token) => moveTo(token, true),
  previous: () => stepMark(-1),
  next: () => stepMark(1),
  toggle,
  tag,
  enter,
  find,
  activate,
  unselect: () => activate(reshaping),
  skip: queue.forward,
  remove: () => (selection.size ? unselect() : onMark(remove)()),
  always: onMark(() => rule(true)),
  never: onMark(() => rule(false)),
  reshape: onMark(() => {
    selection = new Set(active.members.filter((i) => sentence.tokens[i].role !== "hyphen"));
    [reshaping, active] = [active, null];
  }),
};

export const hasSelection = () => selection.size > 0 || reshaping !== null;

export function act(name, detail) {
  if (name === "back") queue.back();
  else if (sentence) actions[name](detail);
  draw();
  $("#sentence").focus({ preventScroll: true });
  $(".word.cursor")?.scrollIntoView({ block: "nearest" });
}

function actOnMark(name, mark) {
  activate(mark);
  act(name, mark);
}

function hint() {
  if (selection.size) {
    const words = native(textOf(selected(), sentence.tokens));
    return [words, reshaping ? " Add or take away words, then press Enter." : " Select more words, or choose a tag."];
  }
  if (active) return [native(textOf(active.members, sentence.tokens)), " Choose another tag, or select other words."];
  return "To add an MWE, click its words, or select them with ← → and Space.";
}

function draw() {
  $("#work").classList.toggle("empty", !sentence);
  const enabled = { undo: canUndo(), redo: canRedo(), back: queue.canGoBack(), skip: sentence, enter: sentence };
  for (const [name, isEnabled] of Object.entries(enabled)) $(`[data-action=${name}]`).disabled = !isEnabled;
  fill($("#enter"), sentence && selection.size ? ["Add as ", shortTag(likelyTag())] : "Accept sentence");
  if (!sentence) {
    for (const part of ["#marks", "#where", "#status", "#sentence"]) fill($(part));
    return fill($("#hint"), queue.emptiness);
  }
  active = (active && marks().find((mark) => sameMembers(mark, active))) ?? null;
  fill($("#sentence"), drawTokens(sentence, { cursor, selection, active }));
  $("#sentence").setAttribute("aria-activedescendant", `word-${cursor}`);
  fill($("#marks"), marks().length ? drawMarks(sentence, active, actOnMark) : element("li", {}, note("No MWEs.")));
  fill($("#hint"), hint());
  fill($("#where"), sentence.line && `line ${sentence.line.toLocaleString("en")}`);
  fill($("#status"), STATUSES[sentence.state.status]).className = `pill ${sentence.state.status}`;
  const atHand = selection.size ? likelyTag() : active?.tag;
  for (const key of $("#palette").children) key.setAttribute("aria-pressed", key.value === atHand);
  if (atHand) showGuide(atHand);
  announce("pointed", selection.size ? selected() : active?.members);
}

function tagButton({ name, definition }, i) {
  const hear = {
    onclick: () => act("tag", name),
    onpointerenter: () => showGuide(name),
    onfocus: () => showGuide(name),
  };
  const key = TAG_KEYS[i] && element("kbd", {}, TAG_KEYS[i]);
  return element("button", { value: name, tag: name, title: definition, ...hear }, key, tagChip(name));
}

$("#sentence").onpointerdown = (event) => {
  const { token, mark } = event.target.closest("[data-token], [data-mark]")?.dataset ?? {};
  if (event.button !== 0 || !(token ?? mark)) return;
  event.preventDefault();
  if (mark) return act("activate", marks()[mark]);
  if (event.shiftKey) return act("extend", Number(token));
  cursor = Number(token);
  act("toggle");
};
$("#sentence").onpointermove = (event) => {
  const token = Number(event.target.dataset.token);
  if (event.buttons !== 1 || Number.isNaN(token) || token === cursor) return;
  moveTo(token, true);
  draw();
};

listen("edited", draw);
listen("moved", () => {
  if (sentence !== queue.current()) {
    [sentence, cursor] = [queue.current(), 0];
    activate(sentence && marks()[0]);
  }
  draw();
});
listen("opened", ({ members }) => {
  activate(marks().find((mark) => sameMembers(mark, { members })));
  cursor = members[0];
  draw();
});
fill($("#palette"), settings.tags.map(tagButton));
showGuide(settings.tags[0].name);
