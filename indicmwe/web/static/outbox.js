// Sends decisions one at a time, in order. The page says "Saved" only when the server has confirmed all of them.

import { $, button, element, problem } from "./dom.js";
import { announce } from "./server.js";

const RETRY_MILLISECONDS = 1000;

let jobs = [];
let obstacle = null; // the banner that says why the first job is being tried again
const refusals = new Set(); // the banners of those that were given up

/** `job.run` may be called several times. `job.refused` gets an error that will not pass, and returns what to say. */
export function send(job) {
  jobs.push(job);
  showState();
  if (jobs.length === 1) drain();
}

export const isWaiting = (key) => jobs.some((job) => job.keys?.includes(key));
export const isIdle = () => !jobs.length;

/** Those behind the one that is running. */
export function cancel(keys) {
  const cancelled = jobs.slice(1).filter((job) => job.keys?.some((key) => keys.includes(key)));
  jobs = jobs.filter((job) => !cancelled.includes(job));
  return cancelled;
}

async function drain() {
  while (jobs.length) {
    try {
      await jobs[0].run();
    } catch (error) {
      if (error.mayPass) {
        await holdOn(error.message);
        continue;
      }
      refuse(jobs[0].refused?.(error) ?? { message: `Not saved: ${error.message}` });
    }
    jobs.shift();
    obstacle?.remove();
    obstacle = null;
    showState();
  }
  announce("changed");
}

function holdOn(cause) {
  const message = `Not saved yet: ${cause}. Keep this page open, and it will keep trying.`;
  obstacle ??= problem();
  if (obstacle.textContent !== message) obstacle.textContent = message;
  showState();
  return new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
}

function refuse({ message, choices = { Dismiss: () => {} } }) {
  const choose = (act) => () => {
    banner.remove();
    refusals.delete(banner);
    act();
    showState();
  };
  const buttons = Object.entries(choices).map(([label, act]) => button(label, choose(act)));
  const banner = problem(element("span", {}, message), buttons);
  refusals.add(banner);
}

function showState() {
  const [state, text] =
    obstacle || refusals.size ? ["failed", "Not saved"] : jobs.length ? ["saving", "Saving…"] : ["saved", "Saved"];
  $("#saved").className = `pill ${state}`;
  $("#saved").textContent = text;
}

addEventListener("beforeunload", (event) => {
  if (jobs.length || refusals.size) event.preventDefault();
});
