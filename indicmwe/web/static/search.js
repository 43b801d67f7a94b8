// An expression's occurrences, by how they are marked; and without a query, what deserves a look.

import { withMark, withoutMark } from "./annotation.js";
import { adopt, decide } from "./decisions.js";
import { $, button, counted, element, fill, native, note, settings, shortTag, tagChip, toast } from "./dom.js";
import { drawLine } from "./drawing.js";
import { isIdle } from "./outbox.js";
import { announce, call, listen } from "./server.js";

const UNTAGGED = { unmarked: "not marked", inside: "in a longer MWE" };

let asked = { query: "" };
let latest = 0; // so that a slow answer does not replace a newer one

export function search(question = { query: "" }) {
  asked = question;
  $("#query").value = question.query;
  fill($("#results"), note("Searching…"));
  return refresh();
}

/** The row that has the focus keeps it. */
export async function refresh() {
  const own = ++latest;
  let content;
  try {
    content = asked.query.trim() ? drawFound(await call("search", asked)) : drawOverview(await call("overview"));
  } catch (error) {
    content = note(error.message);
  }
  if (own !== latest) return;
  const focused = stops().indexOf(document.activeElement);
  fill($("#results"), content);
  if (focused > 0) (stops()[focused] ?? stops().at(-1)).focus();
}

const stops = () => [$("#query"), ...document.querySelectorAll("#results button")];

export function stepFocus(step) {
  stops()[stops().indexOf(document.activeElement) + step]?.focus();
}

const outcomeChip = (outcome) =>
  outcome in UNTAGGED ? element("span", { class: "chip plain" }, UNTAGGED[outcome]) : tagChip(outcome);
const rulingChip = ({ accept, tag }) => element("span", {}, accept ? ["always ", tag && tagChip(tag)] : "never");
const tally = ({ outcome, decided, suggested }) =>
  element("span", { class: "tally" }, outcomeChip(outcome), ` ${decided + suggested}`);

function row(onclick, ...children) {
  return element("button", { class: "result row", onclick }, ...children);
}

function sentenceRow(sent, marks, isDecided) {
  const open = () => announce("open", { sentence: adopt(sent), members: marks[0]?.members ?? [0] });
  const origin = element("span", { class: "origin" }, isDecided ? "✓ decided" : sent.line ? `line ${sent.line}` : "");
  return row(open, origin, drawLine(sent.tokens, marks));
}

function expressionRow({ expression, tag }, ...children) {
  const open = () => {
    search({ query: expression, tag });
    $("#query").focus();
  };
  return row(open, element("strong", {}, native(expression)), ...children);
}

function section(heading, remark, rows) {
  const kind = { class: !asked.query.trim() && "overview" };
  return element(
    "section",
    kind,
    element("h2", {}, heading),
    remark && note(remark),
    rows.length ? rows : note("None."),
  );
}

function drawOverview({ inconsistent, compared, rulings, latest }) {
  const warning = () => element("span", { class: "pill started" }, "your decisions differ");
  return [
    section(
      "Tagged inconsistently",
      `In the reviewed sentences, and in the suggestions for ${counted(compared, "line")} of the text.`,
      inconsistent.map((one) => expressionRow(one, one.outcomes.map(tally), one.in_decisions && warning())),
    ),
    section(
      "Decided everywhere",
      settings.lexicon,
      rulings.map((one) => expressionRow(one, rulingChip(one))),
    ),
    section(
      "Reviewed last",
      "",
      latest.map((sent) => sentenceRow(sent, sent.marks, sent.status === "done")),
    ),
  ];
}

/** The decisions on single sentences that go against the lexicon. They stand until the reviewer says otherwise. */
function exceptions({ ruling, occurrences }) {
  const differs = ({ outcome }) => (ruling.accept ? outcome !== ruling.tag : outcome !== "unmarked");
  const isTelling = ruling && (ruling.tag || !ruling.accept);
  return isTelling ? occurrences.filter((one) => one.decided && one.outcome !== "inside" && differs(one)) : [];
}

function overrule(found) {
  const { accept, tag, kind } = found.ruling;
  const states = new Map();
  for (const { shown, members } of exceptions(found)) {
    const sentence = adopt(shown);
    states.set(
      sentence,
      (accept ? withMark : withoutMark)(states.get(sentence) ?? sentence.state, { members, tag, kind }),
    );
  }
  decide({ label: `changing ${counted(states.size, "sentence")}`, states: [...states] });
}

function drawRuling(found) {
  const { expression, ruling, outcomes } = found;
  const usual = (ruling?.accept && ruling.tag) || outcomes.find(({ outcome }) => !(outcome in UNTAGGED))?.outcome;
  const option = ({ name }) =>
    element("option", { value: name, selected: name === (usual ?? found.tag) }, shortTag(name));
  const choice = element("select", { "aria-label": "Tag" }, settings.tags.map(option));
  const rule = (accept) => () => {
    const row = { expression, accept, tag: choice.value, kind: choice.value === ruling?.tag ? ruling.kind : "" };
    decide({ label: "a decision for everywhere", ruling: () => row });
  };
  const count = exceptions(found).length;
  return element(
    "div",
    { class: "row", id: "ruling" },
    element("h2", {}, native(expression)),
    ruling && element("span", { class: "pill done" }, rulingChip(ruling)),
    element("span", { class: "spring" }),
    count && button(`Change ${counted(count, "earlier decision")} to match`, () => overrule(found)),
    element("span", { class: "row" }, button("Always mark as", rule(true)), choice),
    button("Never mark", rule(false)),
    ruling && button("Take back", rule(null)),
  );
}

function drawFound(found) {
  const group = ({ outcome, decided, suggested }) => {
    const own = found.occurrences.filter((one) => one.outcome === outcome);
    const tag = outcome in UNTAGGED ? "" : outcome;
    const shown = own.length < decided + suggested ? `; ${own.length} are shown` : "";
    return section(
      [
        outcomeChip(outcome),
        element("span", { class: "origin" }, ` ${decided} decided, ${suggested} suggested${shown}`),
      ],
      "",
      own.map((one) => sentenceRow(one.shown, [{ members: one.members, tag }], one.decided)),
    );
  };
  return [
    drawRuling(found),
    found.outcomes.length > 1 && element("p", { class: "row" }, found.outcomes.map(tally)),
    !found.complete && note("These are all the reviewed occurrences, and a sample of the others."),
    found.outcomes.length ? found.outcomes.map(group) : note("It does not occur."),
  ];
}

listen("changed", () => $("#search").hidden || refresh());
listen("ruled", async (ruling) => {
  if (!$("#search").hidden || ruling.accept === null) return;
  const question = { query: ruling.expression, tag: ruling.tag };
  const said = [native(ruling.expression), " is in the lexicon: ", rulingChip(ruling)];
  toast(said);
  while (!isIdle()) await new Promise((resolve) => setTimeout(resolve, 100));
  const count = await call("search", { ...question, in_text: false }).then(
    (found) => exceptions(found).length,
    () => 0,
  );
  if (count)
    toast(
      said,
      button(`See ${counted(count, "earlier decision")} against it`, () => announce("find", question)),
    );
});
$("#search form").onsubmit = (event) => {
  event.preventDefault();
  search({ query: $("#query").value });
};
