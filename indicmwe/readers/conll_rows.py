"""The columns of CoNLL-U and .cupt, which their reader, their writer and the treebank rules share."""

from typing import NamedTuple

CONLLU_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
COLUMNS = [*CONLLU_COLUMNS, "PARSEME:MWE"]
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, MARKS = range(11)
COUNT_COMMENT = "# mwes = "  # in our CoNLL-U, whose MISC column has the marks
MISC_KEY = "MWE="


class Rows(NamedTuple):
    """The file_context of a sentence."""

    comments: list[str]
    rows: list[str]  # the first ten of COLUMNS and, if `marked`, the last; range rows and empty nodes too
    marked: bool
