// Starts a retraining, and shows its scores.

import { $, counted, element, fill, note, settings } from "./dom.js";
import { announce, call, listen } from "./server.js";

const MEASURES = { f1: "F1", p: "Precision", r: "Recall" };
const FEW = 30; // held-out sentences

let shown = "";
let wasRunning = false;

function scoreTable({ before, after }) {
  const cells = (name, texts) => texts.map((text) => element(name, {}, text));
  const rows = Object.entries(MEASURES).map(([key, label]) => {
    const gain = after[key] - before[key];
    const change = element("td", { class: gain < 0 ? "worse" : "better" }, (gain < 0 ? "" : "+") + gain.toFixed(1));
    return element(
      "tr",
      {},
      cells("th", [label]),
      cells("td", [before[key].toFixed(1), after[key].toFixed(1)]),
      change,
    );
  });
  return [
    element(
      "table",
      {},
      element("caption", {}, `On ${counted(after.sentences, "held-out sentence")}`),
      element("thead", {}, element("tr", {}, cells("th", ["", "Before", "After", "Change"]))),
      element("tbody", {}, rows),
    ),
    after.sentences < FEW && note("On so few, one MWE moves a score by several points."),
    note("The sentences were chosen for being hard, so expect both models to do better on the rest."),
  ];
}

function outcome(state, hasLexicon) {
  if (state.running) return note(`Training: ${state.step}…`);
  if (state.problem) return element("p", { class: "worse" }, `It did not work: ${state.problem}`);
  if (!("kept" in state)) return null;
  const command = `indicmwe tag FILE ${settings.model_option} ${hasLexicon ? settings.lexicon_option : ""}`;
  return [
    state.before ? scoreTable(state) : note("There are too few sentences to hold any out, so there are no scores."),
    state.kept
      ? [element("p", {}, "The new model makes the suggestions now. To tag with it:"), element("pre", {}, command)]
      : element(
          "p",
          { class: "worse" },
          "It got worse, so it was not saved. Review some more sentences, and try again.",
        ),
  ];
}

listen("status", ({ retraining, done, started, rulings }) => {
  $("#train").textContent = `Retrain on ${counted(done + started, "sentence")}`;
  $("#train").setAttribute("aria-disabled", retraining.running);
  if (shown !== JSON.stringify(retraining)) fill($("#scores"), outcome(retraining, rulings > 0));
  shown = JSON.stringify(retraining);
  if (wasRunning && !retraining.running) announce("returned");
  wasRunning = retraining.running;
});

$("#train").onclick = async () => {
  try {
    await call("retrain");
  } catch (error) {
    fill($("#scores"), outcome({ problem: error.message }));
  }
};
