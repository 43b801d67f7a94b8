// The guidelines of the tag at hand.

import { $, element, fill, native, note, tagCard, tagChip } from "./dom.js";

const FOR_ALL_TAGS = ["How to work", "Gaps, order and overlaps"];

const sections = [...document.querySelectorAll("#guide details")];
let shown;

export function showGuide(name) {
  if (name === shown) return;
  shown = name;
  const { definition = "", examples = [], guidelines = [] } = tagCard(name) ?? {};
  fill(
    $("#definition"),
    element("h2", {}, tagChip(name), " ", name),
    definition ? element("p", {}, definition) : note("This tag is your corpus's own."),
    element(
      "p",
      { class: "examples" },
      examples.map((example) => native(example)),
    ),
  );
  const headings = definition ? [...guidelines, ...FOR_ALL_TAGS] : [];
  for (const section of sections) {
    section.hidden = !headings.includes(section.dataset.heading);
    section.style.order = headings.indexOf(section.dataset.heading) + 1;
    section.open = section.dataset.heading === headings[0];
  }
}

/** Opens the tag's next section, for those who use no mouse. */
export function turnGuide() {
  const visible = sections.filter((section) => !section.hidden).sort((a, b) => a.style.order - b.style.order);
  const next = visible[(visible.findLastIndex((section) => section.open) + 1) % visible.length];
  for (const section of visible) section.open = section === next;
  next?.scrollIntoView({ block: "nearest" });
}
