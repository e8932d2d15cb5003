"""Two records compared field by field, and that comparison as a score and in words."""

from dataclasses import dataclass
from functools import lru_cache

from gleanery.core.duplicates.agreement import CLOSE, DIFFERENT, SAME, UNKNOWN, Agreement, equality
from gleanery.core.duplicates.authors import compare_authors
from gleanery.core.duplicates.folding import words
from gleanery.core.duplicates.journals import compare_journals
from gleanery.core.duplicates.pages import compare_pages
from gleanery.core.duplicates.profile import Profile
from gleanery.core.duplicates.shelf import Shelved
from gleanery.core.duplicates.titles import Likeness, likeness

_ABSTRACT_WORDS = 12
_CREDIT = {SAME: 1, CLOSE: 0.7, UNKNOWN: 0.5, DIFFERENT: 0}
_TITLES = {
    Likeness.SAME: (1, "The titles are the same."),
    Likeness.MISSPELT: (0.9, "The titles differ only in spelling."),
    Likeness.EXTENDED: (0.7, "One title is part of the other."),
    Likeness.SIMILAR: (0.5, "The titles are similar."),
    Likeness.UNKNOWN: (0.5, "A title is missing."),
    Likeness.DIFFERENT: (0, "The titles differ."),
}
_TITLE_WEIGHT = 4
_WORDING = {
    DIFFERENT: "differ",
    CLOSE: "nearly agree",
    SAME: "are the same",
}


@dataclass(frozen=True, slots=True)
class Evidence:
    title: Likeness
    authors: Agreement
    year: Agreement
    journal: Agreement
    volume: Agreement
    issue: Agreement
    pages: Agreement
    doi: Agreement
    pmid: Agreement
    abstract: Agreement

    def score(self) -> float:
        """From 0 to 1. It orders the queue, and is not a probability."""
        fields = self._fields()
        earned = sum(_CREDIT[agreement] * weight for _, agreement, weight in fields)
        possible = sum(weight for _, _, weight in fields) + _TITLE_WEIGHT
        return round((earned + _TITLES[self.title][0] * _TITLE_WEIGHT) / possible, 3)

    def sentences(self) -> list[str]:
        sentences = [_TITLES[self.title][1]]
        for agreement, wording in _WORDING.items():
            if names := [name for name, found, _ in self._fields() if found is agreement]:
                listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
                sentences.append(f"The {listed} {wording}.")
        return sentences

    def _fields(self) -> tuple[tuple[str, Agreement, int], ...]:
        return (
            ("authors", self.authors, 3),
            ("years", self.year, 1),
            ("journals", self.journal, 2),
            ("volumes", self.volume, 1),
            ("issues", self.issue, 1),
            ("pages", self.pages, 2),
            ("DOIs", self.doi, 2),
            ("PMIDs", self.pmid, 1),
            ("abstracts", self.abstract, 1),
        )


def compare(a: Profile, b: Profile) -> Evidence:
    year = equality(a.year, b.year)
    return Evidence(
        title=likeness(a.title, b.title),
        authors=compare_authors(a.authors, b.authors),
        # An article often appears online in one year and in print in the next.
        year=CLOSE if abs(a.year - b.year) == 1 else year,
        journal=compare_journals(a.journals, b.journals),
        volume=equality(a.volume, b.volume),
        issue=equality(a.issue, b.issue),
        pages=compare_pages(a.pages, b.pages),
        doi=equality(a.doi, b.doi),
        pmid=equality(a.pmid, b.pmid),
        abstract=_compare_abstracts(a.abstract, b.abstract),
    )


def _compare_abstracts(first: str | Shelved, second: str | Shelved) -> Agreement:
    if not first or not second:
        return UNKNOWN
    a, b = _words_in(str(first)), _words_in(str(second))
    fewest = min(len(a), len(b))
    if not fewest or (fewest < _ABSTRACT_WORDS and a == b):
        return UNKNOWN
    # Databases add headings and copyright lines, so the words need not all agree.
    share = len(a & b) / fewest
    if share < 0.6:
        return DIFFERENT
    return SAME if share >= 0.85 and fewest >= _ABSTRACT_WORDS else CLOSE


@lru_cache(maxsize=64)
def _words_in(abstract: str) -> frozenset[str]:
    return frozenset(words(abstract))
