"""Lists a corpus's reduplications."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from dataclasses import field as default
from itertools import chain

from indicmwe.core.errors import InputError, check_choice
from indicmwe.core.files import StrPath
from indicmwe.core.garbage import rare_collections
from indicmwe.core.progress import OnTokens
from indicmwe.core.segment import in_batches
from indicmwe.extraction.decisions import read_decisions, with_decisions
from indicmwe.extraction.gold_file import open_gold
from indicmwe.extraction.languages import by_language
from indicmwe.extraction.reduplication.listing import Reduplication, detect, list_reduplications
from indicmwe.extraction.sweep_page import sweep_page
from indicmwe.extraction.thresholds import Sweep
from indicmwe.model.choice import AnyModel, ModelChoice
from indicmwe.morphology.analyser import Analyser
from indicmwe.readers.corpus import AnyCorpus, open_corpus, read_options
from indicmwe.readers.source import Source
from indicmwe.tokens.batch import Batch
from indicmwe.writers.output import write_text_file
from indicmwe.writers.tables import save_table


@dataclass
class Reduplications:
    """Iterating gives a named tuple for each pair, commonest first, with `expression`, `count`, `type` and scores."""

    rows: list[Reduplication]
    tables: str = ""  # the paper's, if there was gold
    sweeps: dict[str, Sweep] = default(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Reduplication]:
        return iter(self.rows)

    def save(self, path: StrPath | None) -> None:
        """Write the list, as TSV, .csv or .xlsx. Decisions in an earlier list of that name are kept."""
        decisions = read_decisions(replaced=path)
        header = list(dict.fromkeys([*Reduplication._fields, *decisions.columns]))
        rows = with_decisions((row._asdict() for row in self.rows), decisions)
        save_table(path, header, ([row.get(name, "") for name in header] for row in rows), decisions.sheets)

    def save_plot(self, path: StrPath) -> None:
        """Write an HTML page of the threshold sweeps on `gold`."""
        write_text_file(path, [sweep_page("Reduplication thresholds", self.sweeps)])


@rare_collections()
def redup(
    corpus: AnyCorpus,
    *,
    gold: AnyCorpus | None = None,
    method: str = "detector",
    measure: str = "dice",
    min_count: int = 1,
    lang: str | None = None,
    model: AnyModel | None = None,
    input_format: str | None = None,
    column: str | int | None = None,
    field: str | None = None,
    pos_tagset: str | None = None,
    errors: str = "strict",
    progress: OnTokens = lambda tokens: None,
) -> Reduplications:
    """List the reduplications of a corpus, as `indicmwe redup` does, and with its options.

    A corpus is a path, a list of paths, or what `read` or `pipe` yields.
    """
    method = check_choice("method", method.lower(), ("detector", "mec", "mrv"))
    measure = check_choice("measure", measure.lower().replace("-", "_"), ("dice", "jaccard", "corpus_dice"))
    if gold is None and (method != "detector" or measure != "dice"):
        raise InputError("--method and --measure concern what is learnt from --gold, which is missing")
    models = ModelChoice(model, lang)
    reading = read_options(models.language, input_format, column, field, pos_tagset, errors=errors)
    batches: Iterable[Batch] = _analysed(open_corpus(corpus, reading), models, progress)
    result, find = Reduplications([]), None

    if gold is not None:
        # These import pandas and scikit-learn.
        from indicmwe.extraction.reduplication.bigrams import bigram_table, pairs_of_annotation, pairs_of_list
        from indicmwe.extraction.reduplication.report import report
        from indicmwe.extraction.reduplication.study import finder, study

        batches = list(batches)
        bigrams, language = bigram_table(batches), batches[0].language
        # An annotated corpus is learnt from on its own word pairs; a list judges those of the corpus.
        if isinstance(given := open_gold(gold, language, errors), Source):
            annotated = list(_analysed([given], models, progress))
            learnt = study(bigram_table(annotated), pairs_of_annotation(annotated), given.name)
        else:
            learnt = study(bigrams, pairs_of_list(given, language, gold), gold)
        result.tables = report(learnt, measure)
        result.sweeps = {
            name.replace("jaccard", "minus jaccard"): sweep for name, sweep in learnt.filter.sweeps.items()
        }
        find = None if method == "detector" else finder(bigrams, learnt.filter, measure, method)

    result.rows = [row for row in list_reduplications(batches, find or detect) if row.count >= min_count]
    return result


def _analysed(sources: Iterable[Source], models: ModelChoice, progress: OnTokens) -> Iterator[Batch]:
    sources, tokens = iter(sources), 0
    for model, files in by_language(next(sources), sources, models):
        for batch in map(Analyser(model).analyse, chain.from_iterable(map(in_batches, files))):
            tokens += len(batch)
            progress(len(batch))
            yield batch
    if not tokens:
        raise InputError("the corpus is empty")
