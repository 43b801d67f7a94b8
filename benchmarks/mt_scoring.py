"""How far the verdicts of `score-mt` can be trusted, on the sentences of parallel/wikipedia.

bounds     the score of the reference, of the reference without its MWEs' words, and of other damaged outputs
agreement  with the model-labelled verdicts; with --errors PART, also the MWEs of that part on which they differ
sample     print MWEs to be labelled, without any verdict

A sentence's first translation is its reference, and one of its others is the system's output.
`align` sees only the references.
"""

import random
import re
import tempfile
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from alignment import all_pairs, pairs_of, spans_of
from common import argument_parser, read_labels, share

import indicmwe

LANGUAGES = ("hi", "ur")
SAMPLED = {"tune": 130, "test": 115}  # in each language
REPORTED = 100  # of the test part in each language: the first that are scored


class Sentence(NamedTuple):
    text: str
    reference: str
    line: int  # of the output in the corpus; 0 if there is no other translation
    output: str


def sentences_of(shared, language):
    translations, draw = defaultdict(dict), random.Random(1)
    for line, (english, text) in enumerate(pairs_of(shared, language, "wikipedia"), 1):
        translations[text].setdefault(english, line)
    sentences = []
    for text, lines in translations.items():
        reference, *others = lines
        output = draw.choice(others or [""])
        sentences.append(Sentence(text, reference, lines[output] if others else 0, output))
    return sentences


def sample(shared):
    """The two parts share no sentence, and no expression."""
    for language in LANGUAGES:
        sentences = sentences_of(shared, language)
        lines = indicmwe.align([(one.text, one.reference) for one in sentences])
        found = [
            (one, mwe)
            for one, line in zip(sentences, lines, strict=True)
            for mwe in line.mwes
            if one.line and mwe.target
        ]
        random.Random(2).shuffle(found)
        test, rest = found[: SAMPLED["test"]], found[SAMPLED["test"] :]
        taken = {name for one, mwe in test for name in (one.line, mwe.lemma)}
        tune = [(one, mwe) for one, mwe in rest if taken.isdisjoint((one.line, mwe.lemma))][: SAMPLED["tune"]]
        for part, drawn in (("test", test), ("tune", tune)):
            for one, mwe in drawn:
                spans, text = " ".join(f"{start}-{end}" for start, end in mwe.spans), one.text
                for start, end in reversed(mwe.spans):
                    text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
                print(language, one.line, part, spans, text, one.output, sep="\t")


def without_mwes(line, *, only_one_word=False):
    """With `only_one_word`, each MWE loses just its longest."""
    targets = [sorted(mwe.target.spans, key=lambda span: span[0] - span[1]) for mwe in line.mwes if mwe.target]
    cut = {i for spans in targets for span in spans[: 1 if only_one_word else None] for i in range(*span)}
    return "".join(character for i, character in enumerate(line.english) if i not in cut)


def bounds(shared):
    for language in LANGUAGES:
        lines = list(indicmwe.align([(one.text, one.reference) for one in sentences_of(shared, language)]))
        references = [line.english for line in lines]
        outputs = {
            "the reference": references,
            "the reference, tokenised and in lower case": [
                re.sub(r"([^\w\s.,']|[.,](?!\d)|'s\b)", r" \1 ", one).lower() for one in references
            ],
            "the reference without its MWEs' words": list(map(without_mwes, lines)),
            "the reference without one word of each": [without_mwes(line, only_one_word=True) for line in lines],
            "the reference of another line": random.Random(1).sample(references, len(references)),
        }
        scores = indicmwe.score_mt(lines, outputs)
        for name, accuracy in scores.accuracy.items():
            print(f"{language}, {len(scores.verdicts[name])} MWEs, {name}: {accuracy:.1f}")


def labelled_test_set(shared, language):
    """The aligned lines, which have the labelled MWEs whatever today's model finds; and their sentences."""
    sentences, labels = sentences_of(shared, language), defaultdict(list)
    for row in read_labels("mt-verdicts.tsv"):
        if row["language"] == language:
            labels[int(row["line"])].append(spans_of(row["mwe"]))
    lines = list(indicmwe.load(language).pipe(one.text for one in sentences))
    for i, one in enumerate(sentences):
        found = [list(mwe.spans) for mwe in lines[i].mwes]
        lost = [indicmwe.MWE("MWE_C_N", spans) for spans in labels[one.line] if spans not in found]
        lines[i] = lines[i]._replace(mwes=[*lines[i].mwes, *lost])
    return list(indicmwe.align(pair=(lines, [one.reference for one in sentences]))), sentences


def write_glossary(shared, language, path):
    """From all the parallel text, less every pair whose sentence has a label."""
    labelled = {int(row["line"]) for row in read_labels("mt-verdicts.tsv") if row["language"] == language}
    left_out = {one.text for one in sentences_of(shared, language) if one.line in labelled}
    indicmwe.align([(text, english) for english, text in all_pairs(shared, language) if text not in left_out], path)


def agreement(test_sets, errors, glossaries=()):
    verdicts = {}
    for language, (lines, sentences) in test_sets.items():
        for one in indicmwe.score_mt(lines, {"": [one.output for one in sentences]}, glossaries=glossaries).verdicts[
            ""
        ]:
            verdicts[language, sentences[one.line.line - 1].line, *one.mwe.spans] = one
    judged = defaultdict(list)
    for row in read_labels("mt-verdicts.tsv"):
        if one := verdicts.get((row["language"], int(row["line"]), *spans_of(row["mwe"]))):
            judged[row["part"], row["language"]].append((row["verdict"] == "right", one))
    for part in ("tune", "test"):
        of_language = {
            language: judged[part, language][: REPORTED if part == "test" else None] for language in LANGUAGES
        }
        both = [case for cases in of_language.values() for case in cases]
        for name, cases in (of_language | {"both": both}).items() if both else ():
            counts = Counter((is_right, one.is_acceptable) for is_right, one in cases)
            print(
                f"{part}, {name}: agree {share(counts[True, True] + counts[False, False], len(cases))};",
                f"right but failed {counts[True, False]}, wrong but credited {counts[False, True]};",
                f"labelled right {share(counts[True, True] + counts[True, False], len(cases))}",
            )
        for is_right, one in both if part == errors else ():
            if is_right != one.is_acceptable:
                print(
                    one.outcome,
                    one.mwe.kind,
                    one.mwe.text,
                    one.mwe.target.text,
                    one.output,
                    one.line.english,
                    sep=" | ",
                )


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("task", choices=["bounds", "agreement", "sample"])
    parser.add_argument("--errors", choices=["tune", "test"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", indicmwe.InputWarning)
    if arguments.task == "agreement":
        with tempfile.TemporaryDirectory() as folder:
            test_sets = {code: labelled_test_set(arguments.shared, code) for code in LANGUAGES}
            agreement(test_sets, arguments.errors)
            paths = [Path(folder, f"{code}.tsv") for code in LANGUAGES]
            for code, path in zip(LANGUAGES, paths, strict=True):
                write_glossary(arguments.shared, code, path)
            print("With a glossary:")
            agreement(test_sets, arguments.errors, paths)
    else:
        {"bounds": bounds, "sample": sample}[arguments.task](arguments.shared)
