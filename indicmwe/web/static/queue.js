// The sentences that this tab has shown, and the next ones, which are fetched ahead so that no key has to wait.

import { adopt } from "./decisions.js";
import { isWaiting } from "./outbox.js";
import { announce, call, listen } from "./server.js";

const trail = [];
let at = -1;
let ahead = []; // as the server sent them
let isFetching = false;
let isOutdated = false;
let isExhausted = false;

export let emptiness = "Loading…"; // why there is no sentence to show
export const current = () => trail[at] ?? null;
export const canGoBack = () => at > 0;

const isNew = (sent) => !trail.some((sentence) => sentence.key === sent.key);

export function forward() {
  at = Math.min(at + 1, trail.length);
  takeNext();
  announce("moved");
  if (ahead.length < 4) fetchAhead();
}

export function back() {
  if (canGoBack()) at -= 1;
  announce("moved");
}

export function goTo(sentence) {
  if (!trail.includes(sentence)) trail.splice(Math.min(at, trail.length), 0, sentence);
  at = trail.indexOf(sentence);
  announce("moved");
}

function takeNext() {
  ahead = ahead.filter(isNew);
  if (at === trail.length && ahead.length) trail.push(adopt(ahead.shift()));
}

async function fetchAhead() {
  if (isFetching) return void (isOutdated = true);
  [isFetching, isOutdated] = [true, false];
  try {
    const seen = trail.filter((sentence) => sentence.saved.status !== "done").map((sentence) => sentence.key);
    const { sentences, status } = await call("upcoming", { seen });
    ahead = sentences;
    const skipped = seen.length ? " Reload the page for those that you skipped." : "";
    isExhausted = !status.busy && !ahead.length;
    emptiness = isExhausted ? `No sentence is left to review.${skipped}` : "Loading…";
  } catch (error) {
    emptiness = `Waiting: ${error.message}.`;
    isExhausted = false;
    announce("stalled");
  }
  isFetching = false;
  if (!current()) {
    takeNext();
    announce("moved");
  }
  if (isOutdated) fetchAhead();
}

/** Since it was fetched, another tab may have changed it, or the lexicon or the model its suggestions. */
async function refreshCurrent() {
  const sentence = current();
  if (!sentence || isWaiting(sentence.key)) return;
  const { key, place, version, state } = sentence;
  const { sentence: sent } = await call("sentence", { key, place }).catch(() => ({}));
  const isUntouched = sentence.state === state && sentence.version === version;
  if (sent && isUntouched && (sent.version !== version || !version)) {
    adopt(sent);
    announce("edited");
  }
}

listen("changed", fetchAhead);
listen("moved", refreshCurrent);
listen("ruled", refreshCurrent);
listen("status", () => {
  if (!current() && !isFetching && !isExhausted) fetchAhead();
});
listen("returned", () => {
  refreshCurrent();
  fetchAhead();
});
