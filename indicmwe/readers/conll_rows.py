"""The columns of CoNLL-U and .cupt, which their reader, their writer and the treebank rules share."""

from typing import NamedTuple

CONLLU_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
COLUMNS = [*CONLLU_COLUMNS, "PARSEME:MWE"]
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC, MARKS = range(11)
COUNT_COMMENT = "# mwes = "  # in our CoNLL-U, whose MISC column has the marks
KINDS_COMMENT = "# mwe_kinds = "  # as 2:term, for the kinds that a tag does not show and corpora seldom mark
MISC_KEY = "MWE="
NO_SPACE = "SpaceAfter=No"
EMPTY_NODE, JOIN = "NULL", "-JOIN"  # what the Indian treebanks write for no word, and for a hyphen


class Rows(NamedTuple):
    """The file_context of a sentence."""

    comments: list[str]
    text: str  # rows, with line ends, of the first ten COLUMNS and, if `marked`, the last; ranges and empty nodes too
    marked: bool

    @property
    def rows(self) -> list[str]:
        return self.text.split("\n")[:-1]


def text_of(rows: list[str]) -> str:
    """What UD wants in `# text`: a range row stands for its words, and MISC says where there is no space."""
    pieces, covered = [], 0
    for row in rows:
        cells = row.split("\t")
        last = cells[ID].rpartition("-")[2]
        if last.isdigit() and int(last) > covered:
            covered = int(last)
            pieces += [cells[FORM], "" if NO_SPACE in cells[MISC].split("|") else " "]
    return "".join(pieces[:-1])
