// Calls the server, and keeps the status that it reports.

import { settings } from "./dom.js";

// How the parts of the page hear of each other:
//   status     the server's counts have come           stalled   it did not answer
//   edited     a sentence's state has changed          changed   all decisions are on disk, so the order may differ
//   moved      another sentence is on show             returned  the reviewer is back, and the server may know more
//   accepted, ruled, retraced, conflict                a decision was made, undone or redone, or refused
//   pointed                                            these words are at hand
//   find, open, opened                                 between a sentence and the search
const events = new EventTarget();
export const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, handle) => events.addEventListener(name, (event) => handle(event.detail));

export async function call(name, body = {}) {
  let response, answer;
  try {
    const headers = { "Content-Type": "application/json", "X-Review": settings.identity };
    response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
    answer = await response.json();
  } catch {
    throw Object.assign(new Error("the server does not answer; run the same command again"), { mayPass: true });
  }
  if (!response.ok) {
    throw Object.assign(new Error(answer.problem), { mayPass: response.status >= 500, current: answer.current });
  }
  if (answer.status) announce("status", answer.status);
  return answer;
}
