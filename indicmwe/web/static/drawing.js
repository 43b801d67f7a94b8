// Draws a sentence with a bar under each MWE, and the list of those MWEs.

import { textOf } from "./annotation.js";
import { button, element, native, settings, shortTag, tagChip } from "./dom.js";

const DOUBTFUL = 0.25; // a token's doubt from which it is pointed out
const UNSURE = 0.75; // and an MWE's probability below which it is
const SOURCES = { crf: "model", transformer: "model", lexicon: "list", file: "in the file" };

const isUnsure = (mark) => !mark.decided && (mark.sure ?? 1) < UNSURE;

/** Rows of MWEs that do not cross, with the short ones nearest the words. */
function lanesOf(marks) {
  const width = (mark) => mark.members.at(-1) - mark.members[0];
  const crosses = (a, b) => a.members[0] <= b.members.at(-1) && b.members[0] <= a.members.at(-1);
  const lanes = [[], []]; // two at least, so that the words seldom move
  for (const mark of marks.toSorted((a, b) => width(a) - width(b))) {
    const free = lanes.find((lane) => !lane.some((other) => crosses(mark, other)));
    if (free) free.push(mark);
    else lanes.push([mark]);
  }
  return lanes;
}

function bar(lane, token, marks, active) {
  const mark = lane.find(({ members }) => members[0] <= token && token <= members.at(-1));
  if (!mark) return element("span", { class: "bar" });
  const isFirst = token === mark.members[0];
  const classes = [
    "bar",
    mark.members.includes(token) ? "member" : "gap",
    isFirst && "first",
    token === mark.members.at(-1) && "last",
    mark.decided && "decided",
    mark === active && "active",
  ];
  const name = element("bdi", {}, shortTag(mark.tag), isUnsure(mark) && "?");
  const label = isFirst && element("span", { class: "label" }, name);
  return element("span", { class: classes, tag: mark.tag, "data-mark": marks.indexOf(mark) }, label);
}

export function drawTokens({ tokens, state }, { cursor, selection, active }) {
  const lanes = lanesOf(state.marks);
  const drawn = tokens.map((token, i) => {
    const holder = [active, ...state.marks].find((mark) => mark?.members.includes(i));
    const isOpen = !holder && state.status !== "done" && !state.cleared.includes(i);
    const classes = [
      "word",
      token.role,
      holder && "held",
      holder && holder === active && "active",
      i === cursor && "cursor",
      isOpen && token.doubt >= DOUBTFUL && token.role === "word" && "doubtful",
    ];
    const option = { id: `word-${i}`, role: "option", "aria-selected": String(selection.has(i)), "data-token": i };
    option.title = classes.includes("doubtful") && "The model wonders whether this word is in an MWE";
    return element(
      "span",
      { class: ["token", token.touches && "touches", tokens[i - 1]?.touches && "touched"] },
      element("span", { class: classes, ...option, ...(holder && { tag: holder.tag }) }, token.word),
      element(
        "span",
        { "aria-hidden": "true" },
        lanes.map((lane) => bar(lane, i, state.marks, active)),
      ),
    );
  });
  return settings.direction === "rtl" ? withLatinRuns(drawn, tokens) : drawn;
}

/** Each token is a box of its own, so the browser would lay out an English phrase from right to left too. */
function withLatinRuns(drawn, tokens) {
  const kindOf = ({ word, role }) =>
    role !== "word" ? "-" : /\p{Script=Latin}/u.test(word) ? "L" : /\p{L}/u.test(word) ? "R" : "9";
  const pieces = tokens
    .map(kindOf)
    .join("")
    .matchAll(/L[-L9]*[L9]|./g);
  return [...pieces].map(({ 0: { length }, index }) =>
    length > 1 ? element("span", { class: "run", dir: "ltr" }, drawn.slice(index, index + length)) : drawn[index],
  );
}

function origin(mark) {
  if (mark.decided) return "✓ decided";
  const sureness = mark.sure == null ? "" : ` ${Math.round(100 * mark.sure)}%`;
  return (SOURCES[mark.source] ?? (mark.source || "suggested")) + sureness;
}

/** `act(name, mark)` is told of a click. */
export function drawMarks({ tokens, state }, active, act) {
  const tools = { always: ["Always", "A"], never: ["Never", "X"], find: ["Find", "F"] };
  Object.assign(tools, { reshape: ["Words", "E"], remove: ["Delete", "D"] });
  const tool = (mark, name, [label, key]) => {
    const onclick = (event) => {
      event.stopPropagation();
      act(name, mark);
    };
    return button(label, onclick, key);
  };
  return state.marks.map((mark) =>
    element(
      "li",
      { class: ["row", mark === active && "active"], tag: mark.tag, onclick: () => act("activate", mark) },
      tagChip(mark.tag),
      native(textOf(mark.members, tokens)),
      element(
        "span",
        { class: ["origin", isUnsure(mark) && "unsure"] },
        origin(mark),
        mark.gloss && ` · ${mark.gloss}`,
      ),
      element(
        "span",
        { class: "tools small" },
        Object.entries(tools).map((entry) => tool(mark, ...entry)),
      ),
    ),
  );
}

/** A sentence on one line, with these MWEs picked out. */
export function drawLine(tokens, marks) {
  const words = tokens.map((token, i) => {
    const holder = marks.find((mark) => mark.members.includes(i));
    const properties = holder?.tag ? { tag: holder.tag } : { class: "untagged" };
    return [holder ? element("mark", properties, token.word) : token.word, !token.touches && " "];
  });
  return native(words);
}
