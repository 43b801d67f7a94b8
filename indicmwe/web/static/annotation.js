// What can be done to a sentence's MWEs. A state is {status, marks, cleared}, and each change makes a new one.

const inTextOrder = (a, b) => a.members[0] - b.members[0] || b.members.at(-1) - a.members.at(-1);

export const sameMembers = (a, b) => String(a.members) === String(b.members);
export const stateOf = ({ status, marks, cleared }) => ({ status, marks: marks.toSorted(inTextOrder), cleared });

const started = (state) => (state.status === "done" ? "done" : "started");

/** It replaces any MWE of the same words. */
export function withMark(state, mark) {
  const marks = [...state.marks.filter((other) => !sameMembers(other, mark)), { ...mark, decided: true }];
  const cleared = state.cleared.filter((token) => !mark.members.includes(token));
  return stateOf({ status: started(state), marks, cleared });
}

export function withoutMark(state, mark) {
  const marks = state.marks.filter((other) => !sameMembers(other, mark));
  const freed = mark.members.filter((token) => !marks.some((other) => other.members.includes(token)));
  const cleared = [...new Set([...state.cleared, ...freed])].sort((a, b) => a - b);
  return { status: started(state), marks, cleared };
}

export function accepted(state) {
  return { status: "done", marks: state.marks.map((mark) => ({ ...mark, decided: true })), cleared: [] };
}

/** A hyphen between two members is a member, and markup never is. */
export function membersOf(selection, tokens) {
  const isLink = (i) => tokens[i].role === "hyphen" && selection.has(i - 1) && selection.has(i + 1);
  return [...tokens.keys()].filter((i) => (selection.has(i) && tokens[i].role !== "markup") || isLink(i));
}

export function textOf(members, tokens, gap = " … ") {
  const after = (member, next) =>
    next === undefined ? "" : next > member + 1 ? gap : tokens[member].touches ? "" : " ";
  return members.map((member, i) => tokens[member].word + after(member, members[i + 1])).join("");
}
