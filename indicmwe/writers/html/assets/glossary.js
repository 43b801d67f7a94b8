const PAGE = 200;
const [search, kind, inconsistent, shown, more] =
  ["search", "kind", "inconsistent", "shown", "more"].map((id) => document.getElementById(id));
// Without accents, nuktas, Arabic vowel marks and hyphens, and with one sign for both nasals.
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u093c\u064b-\u0652\u200c\u200d]/g, "")
    .replaceAll("\u0901", "\u0902").replace(/[-\s]+/g, " ").trim();

const rows = [...document.querySelectorAll("tbody tr")].map((element) => ({
  element,
  kind: element.children[1].textContent,
  isInconsistent: element.querySelector("strong") !== null,
  text: plain([...element.querySelectorAll("th, li span")].map((part) => part.textContent).join(" | ")),
}));
for (const name of [...new Set(rows.map((row) => row.kind))].filter(Boolean).sort()) kind.append(new Option(name));

let limit = PAGE;
function show() {
  const wanted = plain(search.value);
  let found = 0;
  for (const row of rows) {
    const fits = row.text.includes(wanted) && (!kind.value || row.kind === kind.value)
      && (!inconsistent.checked || row.isInconsistent);
    const hidden = !fits || ++found > limit;
    if (row.element.hidden !== hidden) row.element.hidden = hidden;
  }
  shown.value = `${found.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  more.hidden = found <= limit;
}

search.form.addEventListener("input", () => { limit = PAGE; show(); });
search.form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => { limit += 5 * PAGE; show(); });
show();
