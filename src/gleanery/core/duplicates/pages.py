"""Page ranges and article numbers, and whether two of them are one place."""

import re
from dataclasses import dataclass
from functools import lru_cache

from gleanery.core.duplicates.agreement import CLOSE, DIFFERENT, SAME, UNKNOWN, Agreement

_RANGE = re.compile(r"([a-z]*)\.?(\d{1,12})([a-z]?)(?:\s*[-‐‑–—−]+\s*[a-z]*(\d{1,12}))?")
_ROMAN = re.compile(r"[ivxl]+\b")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50}
_PAGE_COUNT = re.compile(r"\d+ ?(?:p|pp|pages)\.?")
_LONGEST_ARTICLE = 60


@dataclass(frozen=True, slots=True, order=True)
class Pages:
    first: int = 0
    last: int = 0
    """0 if only the first page is given."""
    series: str = ""
    """A letter that marks a separate numbering, as in S12, 12A or e12."""

    @property
    def count(self) -> int:
        return self.last - self.first + 1 if self.last >= self.first > 0 else 0

    @property
    def brief(self) -> bool:
        """As long as a meeting abstract or a letter, several of which share a page."""
        return self.count in (1, 2)

    @property
    def long(self) -> bool:
        """As long as an article. A far longer range is that of a whole book of abstracts."""
        return 2 < self.count <= _LONGEST_ARTICLE

    @property
    def whole_article(self) -> bool:
        """Pages that only one article can fill. Online journals start every article at 1."""
        return self.first > 1 and self.long


@lru_cache(maxsize=4096)
def parse_pages(text: str) -> Pages:
    text = text.lower()
    if roman := _ROMAN.match(text):
        values = [_ROMAN_VALUES[letter] for letter in roman[0]]
        following = [*values[1:], 0]
        signed = (-a if a < b else a for a, b in zip(values, following, strict=True))
        if not any(map(str.isdigit, text)):
            return Pages(sum(signed), 0, "roman")
    found = _RANGE.search(text)
    if not found or _PAGE_COUNT.fullmatch(text):
        return Pages()
    prefix, first, suffix, last = found.groups("")
    # MEDLINE writes 1234-1238 as 1234-8.
    if 0 < len(last) < len(first):
        last = first[: -len(last)] + last
    return Pages(int(first), int(last or 0), "" if prefix in ("p", "pp") else prefix or suffix)


def compare_pages(first: Pages, second: Pages) -> Agreement:
    """Close if both end on one page, as when a first page was mistyped."""
    if not first.first or not second.first:
        return UNKNOWN
    if first.first == second.first:
        series = {first.series, second.series}
        # Databases drop the letter, so only two different ones are sure to be two places.
        if len(series - {""}) == 2:
            return DIFFERENT
        return SAME
    if first.last == second.last > 0 and not first.brief and not second.brief:
        return CLOSE
    # One database counts an online article's pages from 1 where another gives its number.
    if any(
        a.first == 1 and a.count > 2 and not b.last for a, b in ((first, second), (second, first))
    ):
        return UNKNOWN
    return DIFFERENT
