// What `indicmwe explain` says of the sentence on show.

import { $, button, element, fill, native, note, tagChip } from "./dom.js";
import { act } from "./editor.js";
import { current } from "./queue.js";
import { call, listen } from "./server.js";

let latest = 0; // so that a slow answer does not replace a newer one
let explained = null;
let pointed = "";

export async function explain() {
  const [own, sentence] = [++latest, current()];
  if (sentence !== explained) fill($("#why"), sentence && note("Working it out…"));
  if ($("#why").hidden || !sentence) return;
  const { key, place } = sentence;
  const content = await call("explain", { key, place }).then(drawExplanation, (error) => note(error.message));
  if (own !== latest) return;
  explained = sentence;
  fill($("#why"), content);
  point();
}

function point() {
  const accounts = [...document.querySelectorAll("#why article")];
  for (const account of accounts) account.classList.toggle("active", account.dataset.members === pointed);
  const first = accounts.find((account) => account.dataset.members === pointed);
  const [panel, top] = [$("#why"), first?.offsetTop];
  if (first && (top < panel.scrollTop || top + first.offsetHeight > panel.scrollTop + panel.clientHeight)) {
    panel.scrollTop = top;
  }
}

const line = (...children) => element("p", {}, ...children);
const place = ({ file, line }) => [file, line].filter(Boolean).join(":");
const table = (rows) =>
  element(
    "table",
    {},
    rows.map((cells) =>
      element(
        "tr",
        {},
        cells.map((cell) => element("td", {}, cell)),
      ),
    ),
  );

function drawFix({ line, replaces }, isMiss) {
  const instead = replaces.length ? `, in place of ${replaces.map(place).join(", ")}` : "";
  return note(
    `Lexicon line to ${isMiss ? "mark" : "block"} it${instead}: `,
    element("code", {}, element("bdi", {}, line)),
  );
}

function drawAccount(mwe, words) {
  const members = [...words.keys()].filter((i) =>
    mwe.spans.some(([a, b]) => words[i].span[0] < b && a < words[i].span[1]),
  );
  const sureness = mwe.confidence == null ? "" : `, ${Math.round(100 * mwe.confidence)}% sure`;
  const add = mwe.reason && button("Add", () => act("add", { members, tag: mwe.tag }));
  const weighed = ({ weight, word, feature }) => [(weight < 0 ? "" : "+") + weight.toFixed(2), native(word), feature];
  return element(
    "article",
    { tag: mwe.tag, "data-members": String(members) },
    element(
      "div",
      { class: "row" },
      tagChip(mwe.tag),
      native(mwe.text),
      element("span", { class: "origin spring" }, mwe.kind),
      add,
    ),
    mwe.reason && line(element("strong", {}, mwe.reason), `: ${mwe.detail}`),
    line(`From ${mwe.origin}`, mwe.file && ` (${place(mwe)})`, sureness),
    mwe.widened_from && line("Found as ", native(mwe.widened_from), ", and widened to the whole host"),
    mwe.cues.length && line("Cue: ", native(mwe.cues.join(", "))),
    mwe.features.length && table(mwe.features.map(weighed)),
    (mwe.also ?? []).map((other) => line(`Also from ${other}`)),
    mwe.fix && drawFix(mwe.fix, Boolean(mwe.reason)),
  );
}

function drawExplanation({ words, mwes, near_misses: misses }) {
  const accounts = (some) => (some.length ? some.map((mwe) => drawAccount(mwe, words)) : note("None."));
  return [
    element("h2", {}, "What the tagger marks"),
    accounts(mwes),
    element("h2", {}, "Near misses"),
    accounts(misses),
    element("h2", {}, "Words"),
    table(words.map(({ text, pos, lemma }) => [native(text), pos, native(lemma)])),
  ];
}

for (const name of ["moved", "ruled", "returned"]) listen(name, explain);
listen("pointed", (members) => {
  if (pointed === String(members)) return;
  pointed = String(members);
  point();
});
