"""Measures the precision of terms, fixed phrases, formulas, dates and postpositions.

python benchmarks/kinds.py TASK [--shared ../shared]

sample --seed N [--kind KIND]    random hits in context, to be labelled by docs/guidelines.md
precision                        of the labels in labels/kind-hits.tsv

A label is a row of the sample with `verdict` (right or wrong) in place of `context`.
"""

from common import argument_parser, print_precision, print_sample, raw_hits

import indicmwe
from indicmwe.core.tagset import finder_settings
from indicmwe.language.recognition import bundled_codes

KINDS = list(dict.fromkeys(settings.kind for settings in finder_settings().values() if settings.seldom_annotated))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=("sample", "precision"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kind", choices=KINDS)
    arguments = parser.parse_args()
    if arguments.task == "precision":
        print_precision("kind-hits.tsv", "kind")
        return
    print("seed", "language", "kind", "file", "line", "expression", "context", sep="\t")
    kinds = [arguments.kind] if arguments.kind else KINDS
    for language in bundled_codes():
        hits = list(raw_hits(indicmwe.load(language, tags=kinds), arguments.shared))
        for kind in kinds:
            rows = [(kind, hit.file, hit.line, hit.mwe.lemma, hit.context) for hit in hits if hit.mwe.kind == kind]
            print_sample(rows, arguments.seed, language)


if __name__ == "__main__":
    main()
