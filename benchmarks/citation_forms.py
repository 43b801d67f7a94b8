"""Measures the citation forms of nominal compounds and terms.

python benchmarks/citation_forms.py TASK [--shared ../shared]

sample --seed N    random MWEs with their citation forms, to be labelled
precision          of the labels in labels/citation-forms.tsv

A label is a row of the sample with `verdict` (right or wrong) in place of `text`. It judges the form that a
dictionary would give these words, and not whether they are an MWE. Names are left out, since they don't inflect.
"""

from common import argument_parser, print_precision, print_sample, raw_hits

import indicmwe
from indicmwe.language.recognition import bundled_codes

SAMPLE_SIZE = 200


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=("sample", "precision"))
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.task == "precision":
        print_precision("citation-forms.tsv")
        return
    print("seed", "language", "file", "line", "expression", "text", sep="\t")
    for language in bundled_codes():
        tagger = indicmwe.load(language, tags="MWE_C_N,MWE_C_ADJ", without="light-verb,vector-verb,fixed")
        rows = [(hit.file, hit.line, hit.mwe.lemma, hit.mwe.text) for hit in raw_hits(tagger, arguments.shared)]
        print_sample(rows, arguments.seed, language, SAMPLE_SIZE)


if __name__ == "__main__":
    main()
