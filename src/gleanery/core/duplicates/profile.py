"""All that matching knows about a record. Its id, keywords and extra fields are left out."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from gleanery.core.citations.record import Record
from gleanery.core.duplicates.authors import first_surname, leading_authors
from gleanery.core.duplicates.journals import MEETINGS, Name, journal_names
from gleanery.core.duplicates.pages import Pages, parse_pages
from gleanery.core.duplicates.shelf import Shelved
from gleanery.core.duplicates.titles import Title, parse_title

_NUMBER = re.compile(r"\d+")
_SUPPLEMENT = re.compile(r"sup|abs|^s ?\d", re.IGNORECASE)
_NO_ABSTRACT = re.compile(r"\W*(?:no abstract|abstract (?:not |un)available)", re.IGNORECASE)
ABSTRACT_CHARACTERS = 400


class Form(IntEnum):
    """Versions of one piece of work that count as separate publications."""

    UNMARKED = 0
    MEETING = 1
    THESIS = 2
    PREPRINT = 3
    REPORT = 4
    DATA = 5
    PATENT = 6
    CHAPTER = 7


_FORMS = {
    Form.MEETING: re.compile(
        rf"\b(?:{'|'.join(sorted(MEETINGS))})s?\b|^conference|^abstract$|^poster"
        r"|^proceedings? paper|^inproceedings",
        re.IGNORECASE,
    ),
    Form.THESIS: re.compile(
        r"\b(?:thesis|theses|dissertation)|^(?:phd|masters)thesis", re.IGNORECASE
    ),
    Form.PREPRINT: re.compile(
        r"preprint|rxiv|\bssrn\b|research square|zenodo|figshare", re.IGNORECASE
    ),
    Form.REPORT: re.compile(r"^(?:tech(?:nical )?)?report$|working paper", re.IGNORECASE),
    Form.DATA: re.compile(r"^data ?(?:set|file)$", re.IGNORECASE),
    Form.PATENT: re.compile(r"^patent$", re.IGNORECASE),
    Form.CHAPTER: re.compile(r"^(?:book[ -]?(?:section|chapter)|incollection)$", re.IGNORECASE),
}
_DEPOSIT = re.compile(r"rxiv\.org|zenodo|figshare")
_PREPRINT_DOI = re.compile(
    r"10\.(?:48550/|21203/|22541/|2139/ssrn|1101/\d|\d+/(?:osf\.io/|preprints|\w*rxiv))"
)
_REGISTER_ENTRY = re.compile(
    r"\b(?:ACTRN|ChiCTR|CRD|CTRI|DRKS|EUCTR|IRCT|ISRCTN|jRCT|KCT|NCT|NTR|PACTR|TCTR|UMIN)"
    r"[-/A-Za-z]{0,5}(\d[\d/-]{2,}\d)"
)


@dataclass(frozen=True, slots=True, order=True)
class Profile:
    """Ordered by content, so that a choice between records never rests on their order."""

    title: Title
    surname: str
    authors: tuple[str, ...]
    year: int
    journals: tuple[Name, ...]
    volume: str
    issue: str
    pages: Pages
    doi: str
    pmid: str
    abstract: str | Shelved
    form: Form
    supplement: bool
    registration: str
    """Its number in a register of trials or reviews."""

    @property
    def meeting_abstract(self) -> bool:
        """From a meeting or a supplement, and not known to be longer than an abstract."""
        return (self.form is Form.MEETING or self.supplement) and not self.pages.long


def profile_of(record: Record, keep: Callable[[str], str | Shelved] = str) -> Profile:
    authors = leading_authors(record.authors)
    pages = parse_pages(record.pages)
    doi = record.doi.lower()
    volume = _number(record.volume)
    form = _form(record.reference_type, record.journal)
    abstract = "" if _NO_ABSTRACT.match(record.abstract) else record.abstract
    supplement = _SUPPLEMENT.search(record.issue) or _SUPPLEMENT.search(record.volume)
    # A published paper may link to its preprint too, but then it names its journal.
    is_deposited = not record.journal and _DEPOSIT.search(doi + record.url)
    is_preprint = _PREPRINT_DOI.match(doi) or is_deposited
    # Cochrane's CENTRAL gives the number as the author, and the address as the journal.
    registered = _REGISTER_ENTRY.search(" ".join((record.url, record.journal, *authors[:1])))
    return Profile(
        title=parse_title(record.title),
        surname=first_surname(authors),
        authors=authors,
        year=record.year or 0,
        journals=journal_names(record.journal, record.journal_abbreviation),
        volume="" if _is_year(volume, record.year) else volume,
        issue=_number(record.issue),
        pages=pages,
        doi=doi,
        pmid=record.pmid,
        abstract=abstract and keep(abstract[:ABSTRACT_CHARACTERS]),
        form=Form.PREPRINT if is_preprint else form,
        supplement=bool(supplement) or pages.series in ("s", "a"),
        registration=registered[1] if registered else "",
    )


def _is_year(volume: str, year: int | None) -> bool:
    """Some databases fill in the year where they know no volume."""
    return year is not None and volume == str(year)


@lru_cache(maxsize=4096)
def _number(text: str) -> str:
    found = _NUMBER.search(text)
    if found:
        return found[0].lstrip("0")
    return text.lower() if re.fullmatch("[IVXLC]+", text) else ""


@lru_cache(maxsize=16384)
def _form(reference_type: str, journal: str) -> Form:
    # A journal's article that was first read at a meeting is typed "Article; Proceedings Paper".
    main_type = reference_type.partition(";")[0]
    for form, pattern in _FORMS.items():
        if pattern.search(main_type) or pattern.search(journal):
            return form
    return Form.UNMARKED
