// Shows only the MWEs that fit the search box and the choices beside it.
const [search, kind, system, literal] = ["search", "kind", "system", "literal"].map((id) => document.getElementById(id));
const fold = (text) => text.normalize("NFC").toLowerCase();

function fits(card) {
  return (
    (!kind.value || card.dataset.kind === kind.value) &&
    (!system.value || card.dataset.failed.split(" ").includes(system.value)) &&
    (!literal.checked || card.querySelector(".literal") !== null) &&
    fold(card.textContent).includes(fold(search.value.trim()))
  );
}

function show() {
  for (const count of document.querySelectorAll("section output")) {
    const cards = [...count.closest("section").querySelectorAll("article")];
    for (const card of cards) card.hidden = !fits(card);
    const shown = cards.filter((card) => !card.hidden).length;
    count.textContent = shown < cards.length ? `, ${shown} shown` : "";
  }
}

document.forms[0].addEventListener("input", show);
document.forms[0].addEventListener("submit", (event) => event.preventDefault());
show();
