// Decisions take effect on the page at once, go to the outbox, and can be undone.

import { sameMembers, stateOf, textOf } from "./annotation.js";
import { native, toast } from "./dom.js";
import { cancel, isWaiting, send } from "./outbox.js";
import { announce, call } from "./server.js";

const sentences = new Map(); // so that all views share one object for a sentence
let undoable = [];
let redoable = [];

/** The page's own object for what the server sent, brought up to date unless a change to it is on its way. */
export function adopt(sent) {
  const sentence = sentences.get(sent.key) ?? { key: sent.key, place: null };
  sentences.set(sent.key, sentence);
  if (!isWaiting(sent.key)) take(sentence, sent);
  return sentence;
}

function take(sentence, sent) {
  if (sent.place !== null) Object.assign(sentence, { place: sent.place, line: sent.line });
  Object.assign(sentence, { tokens: sent.tokens, version: sent.version, state: stateOf(sent), saved: stateOf(sent) });
}

/**
 * One step for undo. `states` pairs sentences with their new states.
 * `ruling` gives the lexicon's new row. It is asked late, since the server names a new MWE only on saving it.
 */
export function decide({ label, states = [], ruling = null }) {
  const step = { label, after: states, before: states.map(([sentence]) => [sentence, sentence.state]), ruling };
  undoable.push(step);
  redoable = [];
  redoStep(step);
}

function redoStep(step) {
  if (step.ruling) sendRuling(step.ruling, (before) => (step.rulingBefore ??= before));
  setStates(step.after);
}

export const canUndo = () => undoable.length > 0;
export const canRedo = () => redoable.length > 0;

export function undo() {
  const step = undoable.pop();
  if (!step) return toast("Nothing to undo");
  redoable.push(step);
  if (step.ruling) sendRuling(() => step.rulingBefore);
  setStates(step.before);
  announce("retraced", { step, verb: "Undone" });
}

export function redo() {
  const step = redoable.pop();
  if (!step) return toast("Nothing to redo");
  undoable.push(step);
  redoStep(step);
  announce("retraced", { step, verb: "Redone" });
}

function sendRuling(ruling, keepBefore = () => {}) {
  send({
    async run() {
      if (!ruling()) return; // it was refused, so there is nothing to undo
      keepBefore((await call("decide", ruling())).before);
      announce("ruled", ruling());
    },
  });
}

function setStates(states) {
  if (!states.length) return;
  for (const [sentence, state] of states) sentence.state = state;
  send({
    states,
    keys: states.map(([sentence]) => sentence.key),
    run: () => save(states),
    refused: (error) => rollBack(states, error),
  });
  announce("edited");
}

async function save(states) {
  const changes = states.map(([{ key, place, version }, state]) => ({ key, place, version, ...state }));
  const answer = await call("save", { sentences: changes });
  states.forEach(([sentence, state], i) => {
    const sent = answer.sentences[i];
    Object.assign(sentence, { version: sent.version, saved: state });
    for (const mark of state.marks) {
      mark.expression ??= sent.marks.find((own) => sameMembers(own, mark))?.expression;
    }
  });
  announce("edited");
}

/** Shows what is on disk, and lets the reviewer put their own version over another tab's. */
function rollBack(states, error) {
  const keys = states.map(([sentence]) => sentence.key);
  const mine = new Map([...states, ...cancel(keys).flatMap((job) => job.states)]);
  for (const sentence of mine.keys()) sentence.state = sentence.saved;
  for (const sent of error.current ?? []) take(sentences.get(sent.key), sent);
  const isIntact = (step) => !step.after.some(([sentence]) => mine.has(sentence));
  [undoable, redoable] = [undoable.filter(isIntact), redoable.filter(isIntact)];
  announce("edited");
  if (!error.current) return null;

  const { tokens } = error.current[0];
  const opening = native(textOf([...tokens.keys()].slice(0, 8), tokens), tokens.length > 8 && " …");
  announce("conflict", sentences.get(error.current[0].key));
  return {
    message: ["Not saved: another tab or program has changed ", opening, " Its version is shown."],
    choices: { "Keep that": () => {}, "Use mine": () => decide({ label: "using mine", states: [...mine] }) },
  };
}
