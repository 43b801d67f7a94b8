const byId = (id) => document.getElementById(id);
const main = document.querySelector("main"), form = document.querySelector("form"), tip = byId("tip");
const make = (name, properties) => Object.assign(document.createElement(name), properties);
const plain = (text) => text.normalize("NFKD").toLowerCase();

// A run's title has a line for each MWE it is in, and its label gives a number to those of several runs.
const runs = new Map(), hues = new Map(), counts = new Map();
for (const line of main.children) {
  const begun = new Set();
  for (const mark of line.querySelectorAll("mark")) {
    const labels = mark.dataset.label.split(" + ");
    const mwes = mark.title.split("\n").map((row, i) => {
      const [tag, lemma, kind, gloss, confidence] = row.split("\t");
      const first = !(/ \d+$/.test(labels[i]) && begun.has(labels[i]));
      begun.add(labels[i]);
      if (!hues.has(tag)) hues.set(tag, mark.style.getPropertyValue(`--h${i}`));
      counts.set(tag, (counts.get(tag) ?? 0) + first);
      return { tag, lemma, kind, gloss, confidence, first };
    });
    runs.set(mark, mwes);
  }
}

const boxes = new Map();
for (const [tag, count] of [...counts].sort((a, b) => b[1] - a[1])) {
  const chip = make("label"), box = make("input", { type: "checkbox", checked: true, value: tag });
  chip.style.setProperty("--h0", hues.get(tag));
  chip.append(box, ` ${tag} · ${count.toLocaleString("en")}`);
  byId("tags").append(chip);
  boxes.set(tag, box);
}

function filter() {
  const wanted = plain(byId("search").value.trim()), onlyMarked = byId("only").checked || wanted !== "";
  const lines = new Set();
  let shown = 0;
  for (const [mark, mwes] of runs) {
    const found = (mwe) => !wanted || plain(`${mwe.lemma}\n${mwe.gloss}\n${mark.textContent}`).includes(wanted);
    const kept = mwes.filter((mwe) => boxes.get(mwe.tag).checked && found(mwe));
    shown += kept.filter((mwe) => mwe.first).length;
    if (kept.length) lines.add(mark.parentNode);
    if (mark.classList.contains("off") !== !kept.length) mark.tabIndex = mark.classList.toggle("off") ? -1 : 0;
  }
  for (const gap of main.querySelectorAll(".gap")) {
    const loose = [gap.previousElementSibling, gap.nextElementSibling].every((mark) => mark.classList.contains("off"));
    gap.classList.toggle("off", loose || !boxes.get(gap.dataset.tag)?.checked);
  }
  for (const line of main.children) line.hidden = onlyMarked && !lines.has(line);
  main.classList.toggle("unlabelled", !byId("labels").checked);
  byId("count").value = `MWEs shown: ${shown.toLocaleString("en")}`;
}

function showTip({ target }) {
  tip.hidden = !runs.has(target) || target.classList.contains("off");
  if (tip.hidden) return;
  if (target.title) target.ariaDescription = target.title;
  target.removeAttribute("title"); // or the browser's own tip appears too
  tip.replaceChildren(...runs.get(target).map(({ tag, lemma, kind, gloss, confidence }) => {
    const entry = make("div"), rows = [lemma, gloss, [tag, kind, confidence].filter(Boolean).join(" · ")];
    entry.append(...rows.filter(Boolean).map((textContent) => make("bdi", { textContent })));
    if (lemma) entry.firstChild.lang = target.parentNode.lang;
    return entry;
  }));
  tip.style.left = "0";
  const run = target.getBoundingClientRect(), { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(4, Math.min(run.left, innerWidth - width - 20))}px`;
  tip.style.top = `${run.bottom + height + 6 < innerHeight ? run.bottom + 6 : run.top - height - 6}px`;
}

for (const [id, checked] of [["all", true], ["none", false]]) {
  byId(id).addEventListener("click", () => {
    for (const box of boxes.values()) box.checked = checked;
    filter();
  });
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
for (const event of ["mouseover", "focusin"]) addEventListener(event, showTip);
addEventListener("scroll", () => tip.hidden || showTip({ target: document.activeElement }));
addEventListener("keydown", (event) => { if (event.key === "Escape") tip.hidden = true; });
filter();
form.hidden = false;
