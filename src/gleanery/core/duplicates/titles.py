"""What a title says once a database's notes are removed, and how alike two titles are."""

import re
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from gleanery.core.duplicates.folding import words
from gleanery.core.duplicates.title_words import (
    EVERYDAY,
    FOREIGN,
    GENERIC,
    LANGUAGES,
    NUMERALS,
    ROLES,
    SMALL,
)

# A note on the original that a correction or comment exists, or on its language or length.
_NOTE = re.compile(
    r"[\[(](?:published )?(?:erratum|errata|correction|retraction|comments?) (?:appears? )?in\b.*"
    r"|\(retracted article\b.*|^retracted(?: article)?:"
    r"|\[(?:review|corrected|see comments?|\d+ refs?|with consumer summary)\]|(?<=\s)\[\d\d?\]\W*$"
    rf"|[\[(](?:(?:article )?in )?(?:{LANGUAGES})(?:, (?:{LANGUAGES}))*[\])]",
    re.IGNORECASE,
)
# Web of Science and Embase title a correction with the original's title and citation.
_CITED_ORIGINAL = re.compile(
    r"\(vol\.? \w+, pg?\.? .*|\((?:[^()]{3,120}\(\d{4}\)[ ,]+\d).*", re.IGNORECASE
)
_CORRECTION_HEADING = re.compile(r"^(?:erratum|corrigendum|correction)(?: to)? ")
_TRANSLATION = re.compile(rf"^\W?\[[^\]]{{20}}|\[(?!english)(?:{LANGUAGES})\]", re.IGNORECASE)
_SERIES = ("part", "pt", "teil", "partie", "parte", "study", "experiment", "volume", "chapter")
_PART = re.compile(rf"\b(?:{'|'.join(_SERIES)}) (\d+|[a-h])\b")
_LABEL = re.compile(r"\d+|\b[a-z]\b")
_SIGN = re.compile(r"(?<=\w)\(?(\+\+?|#)(?!\w)")
_BOUND = re.compile(r"([<>≤≥])(?: ?or ?|/)?=? ?\d")
_OR_EQUAL = str.maketrans("≤≥", "<>")
_DISTINCTIVE_WORDS = 4
_LONG_WORDS = 7
_END_WORDS = 3
_SIMILAR = 75
# Latin, Greek and Cyrillic. In Chinese, Japanese or Korean, one other character is another word.
_SPELT = re.compile(r"[a-z\u00df-\u052f]+")


class Likeness(IntEnum):
    DIFFERENT = 0
    UNKNOWN = 1
    SIMILAR = 2
    """Mostly the same words: a second translation, or a sister paper."""
    EXTENDED = 3
    """One has a subtitle or a heading that the other lacks."""
    MISSPELT = 4
    SAME = 5


@dataclass(frozen=True, slots=True, order=True)
class Title:
    text: str
    """Its words, without articles and in one spelling."""
    roles: tuple[str, ...]
    """What it is to another publication: a correction, a reply, a comment, a protocol."""
    weight: int
    """How many of its words could tell it from other titles."""
    foreign: bool
    """Whether it is not in English, or marked as a translation."""
    bounds: str
    """The < and > before its numbers. Some databases drop them, so they are not in `text`."""

    @property
    def letters(self) -> str:
        """The text without spaces, on which databases disagree: "non-invasive", "noninvasive"."""
        return self.text.replace(" ", "")

    @property
    def generic(self) -> bool:
        return bool(self.text) and not self.weight

    @property
    def distinctive(self) -> bool:
        """Shorter titles head recurring columns, and the same authors use them again."""
        return self.weight >= _DISTINCTIVE_WORDS

    @property
    def long(self) -> bool:
        """Too long for other authors to have chosen by chance."""
        return self.weight >= _LONG_WORDS


def parse_title(title: str) -> Title:
    foreign = False
    corrections = 0
    if "[" in title or "(" in title or title[:9].lower() == "retracted":
        foreign = bool(_TRANSLATION.search(title))
        title, corrections = _CITED_ORIGINAL.subn("", _NOTE.sub(" ", title))
    if "+" in title or "#" in title:
        # CD4+ is not CD4-, and C++ is not C.
        title = _SIGN.sub(lambda sign: " sharp " if sign[1] == "#" else " plus ", title)
    kept = [NUMERALS.get(word, word) for word in words(title) if word not in ("an", "and", "the")]
    # Further in, an "a" may be a label: vitamin A, part A.
    text = _CORRECTION_HEADING.sub("", " ".join(kept)).removeprefix("a ")
    text = text.replace("ae", "e").replace("oe", "e").replace("our", "or").replace("z", "s")
    ends = kept[:_END_WORDS] + kept[-_END_WORDS:]
    roles = {ROLES[word] for word in ROLES.keys() & kept if word not in EVERYDAY or word in ends}
    if corrections:
        roles.add(ROLES["erratum"])
    foreign = foreign or not text.isascii() or not FOREIGN.isdisjoint(kept)
    bounds = "".join(_BOUND.findall(title)).translate(_OR_EQUAL)
    return Title(text, tuple(sorted(roles)), _weight(kept, text), foreign, bounds)


def _weight(kept: list[str], text: str) -> int:
    meant = [word for word in kept if word not in SMALL and not word.isdigit()]
    weight = len([word for word in meant if word not in GENERIC])
    if weight and not text.isascii():
        # Chinese and Japanese put no spaces between words, which have about two characters.
        weight += sum("\u3040" <= character <= "\u9fff" for character in text) // 2
    # Beside words of its own, a word such as "review" does tell a title from others.
    return max(weight, len(meant)) if weight > 2 else weight


def likeness(first: Title, second: Title) -> Likeness:
    if not first.text or not second.text:
        return Likeness.UNKNOWN
    if first.letters == second.letters:
        return Likeness.SAME
    if _misspelt(first, second):
        return Likeness.MISSPELT
    if _extends(first, second) or _extends(second, first):
        return Likeness.EXTENDED
    if fuzz.token_sort_ratio(first.text, second.text) >= _SIMILAR:
        return Likeness.SIMILAR
    return Likeness.DIFFERENT


def may_be_alike(first: Title, second: Title) -> bool:
    """A quick test that all misspelt or extended titles pass."""
    a, b = first.letters, second.letters
    return a in b or b in a or fuzz.ratio(a, b) >= _SIMILAR


def reworded_slightly(first: Title, second: Title) -> bool:
    """Whether a few words were only added, as when a symbol is spelt out, or one sign misread."""
    a, b = set(first.text.split()), set(second.text.split())
    added = (a <= b or b <= a) and len(a ^ b) <= 3
    return first.long and second.long and (added or OSA.distance(first.letters, second.letters) < 2)


def numbered_apart(first: Title, second: Title) -> bool:
    """Whether the titles name different parts, years, doses or types, as I and II or B and C."""
    if len(first.bounds) == len(second.bounds) and first.bounds != second.bounds:
        return True
    if first.text == second.text:
        return False
    parts = [set(_PART.findall(title.text)) for title in (first, second)]
    if all(parts) and parts[0] != parts[1]:
        return True
    if first.letters == second.letters:
        # Only a space differs, which matters between digits: 1.5 mg is not 15 mg.
        a, b = (re.findall(r"\d+", title.text.replace(" 000", "000")) for title in (first, second))
        return a != b
    labels, others = (set(_LABEL.findall(title.text)) for title in (first, second))
    return bool(labels - others and others - labels)


def _misspelt(first: Title, second: Title) -> bool:
    """One slip in each of a few long words. Two letters already turn "male" into "female"."""
    if any(title.roles and not title.long for title in (first, second)):
        # Little but a name tells one reply from the next, and Hansen is not Hanson.
        return False
    a, b = first.text.split(), second.text.split()
    if len(a) != len(b):
        a, b = ([word for word in each if word not in SMALL] for each in (a, b))
        if len(a) != len(b):
            return False
    slips = [pair for pair in zip(a, b, strict=True) if pair[0] != pair[1]]
    return len(slips) <= 1 + len(a) // 8 and all(_is_slip(*pair) for pair in slips)


def _is_slip(first: str, second: str) -> bool:
    """A word's start is seldom mistyped, and decides its sense: micro or macro, ab- or adduct."""
    is_long = max(len(first), len(second)) >= 6 and _SPELT.fullmatch(first + second)
    return bool(is_long) and first[:2] == second[:2] and OSA.distance(first, second) == 1


def _extends(longer: Title, shorter: Title) -> bool:
    starts = longer.letters.startswith(shorter.letters)
    return shorter.weight >= 2 and (starts or f" {shorter.text}" in longer.text)
