"""How many of the first 100 rows that `extract` gives for parallel/health are terms of that domain.

    python benchmarks/extracted_terms.py [MODEL...] [--sort score] [--shared ../shared]

The verdicts in labels/extracted-terms.tsv are model-labelled. A term is a whole expression that a glossary of health,
epidemics or biomedicine would list. Fragments, places, garbled forms and general phrases are none. A row without a
verdict counts as none, and is printed in that file's form, to be labelled.
"""

from common import argument_parser, read_labels

import indicmwe
from indicmwe.model.bundled import bundled_names
from indicmwe.model.file import load_model

TOP = 100


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("models", nargs="*", default=bundled_names())
    parser.add_argument("--sort")
    given = parser.parse_args()
    verdicts = {(row["language"], row["expression"]): row["verdict"] for row in read_labels("extracted-terms.tsv")}
    for name in given.models:
        model = load_model(name)
        code = model.language.code
        corpus = given.shared / f"corpora/parallel/health.en-{code}.tsv.gz"
        rows = indicmwe.extract(corpus, column=2, model=model, top=TOP, sort=given.sort)
        found = {row["expression"]: verdicts.get((code, row["expression"])) for row in rows}
        unlabelled = [expression for expression, verdict in found.items() if not verdict]
        print(f"{name}: {list(found.values()).count('term')} terms in {len(found)} rows; {len(unlabelled)} unlabelled")
        for expression in unlabelled:
            print(code, expression, "", sep="\t")


if __name__ == "__main__":
    main()
