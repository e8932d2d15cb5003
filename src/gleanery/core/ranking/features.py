"""The first step of ranking: all that is needed of the records, computed once."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack

from gleanery.core.batching import batched
from gleanery.core.citations.record import Record
from gleanery.core.ranking import terms
from gleanery.core.ranking.counts import Counts
from gleanery.core.ranking.views import Vector, View

_RECORDS_AT_ONCE = 2048
_CHARACTERS_READ = 10_000
_AUTHORS_READ = 20
_RARITY_POWER = 0.7


class Aspect(StrEnum):
    TEXT = "text"
    TITLE = "title"
    KEYWORDS = "keywords"
    PAIRS = "pairs"
    DETAILS = "details"
    MEANING = "meaning"


WORDED = (Aspect.TEXT, Aspect.TITLE, Aspect.KEYWORDS)
"""The aspects whose terms are the words of the vocabulary."""


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    """A record is known by its row: its place among the records that these were made from."""

    views: Mapping[Aspect, View]
    """An aspect that tells nothing about these records is absent."""
    vocabulary: Sequence[str]
    """Sorted."""
    pairs: NDArray[np.int32]
    """The bucket of each term of PAIRS, sorted."""
    turns: NDArray[np.int32]
    """Each row's place in an order that looks random, and comes from content and not position."""

    def __len__(self) -> int:
        return len(self.turns)


def extract_features(
    records: Iterable[Record], embed: Callable[[list[str]], Vector] | None = None
) -> Features:
    """Reads the records once, and keeps none of them. `embed` is an `Embedder`, if any."""
    meanings = []
    vocabulary = terms.Vocabulary()
    counts = {aspect: Counts() for aspect in (*WORDED, Aspect.PAIRS, Aspect.DETAILS)}
    digests = bytearray()
    for batch in batched(records, _RECORDS_AT_ONCE):
        digests += _count(batch, vocabulary, counts)
        if embed:
            meanings.append(_as_bytes(embed([_text(record, ". ") for record in batch])))

    words = sorted(vocabulary.numbers)
    alphabetical = np.fromiter(map(vocabulary.numbers.__getitem__, words), np.int32)
    del vocabulary
    pieces = terms.pieces(words)
    views, kept = {}, {}
    for aspect, counted in counts.items():
        kept[aspect] = alphabetical if aspect in WORDED else counted.shared()
        amounts, holders = counted.finish(kept[aspect])
        if amounts.nnz:
            spread = pieces if aspect in WORDED else diags_array(np.ones_like(holders)).tocsr()
            views[aspect] = View.of(amounts, _by_rarity(spread, holders, amounts.shape[0]), holders)
    if meanings:
        views[Aspect.MEANING] = _centred(meanings)
    return Features(views, words, kept[Aspect.PAIRS], _turns(np.frombuffer(digests, "<u8")))


def _count(
    batch: list[Record], vocabulary: terms.Vocabulary, counts: Mapping[Aspect, Counts]
) -> bytes:
    """Adds the records to the counts, and returns their digests."""
    titles = [record.title[:_CHARACTERS_READ] for record in batch]
    texts = [_text(record, " ") for record in batch]
    keywords = [" ".join(record.keywords)[:_CHARACTERS_READ] for record in batch]
    details = [_details(record) for record in batch]

    for aspect, column in zip(WORDED, (texts, titles, keywords), strict=True):
        numbered = [vocabulary.read(text) for text in column]
        rows, numbers = _rows(numbered), np.fromiter(chain.from_iterable(numbered), np.int32)
        counts[aspect].add(len(batch), rows, numbers)
        if aspect is Aspect.TEXT:
            pairs = terms.pair_buckets(vocabulary.hashes(numbers))
            within = (rows[:-1] == rows[1:]) & (pairs >= 0)
            counts[Aspect.PAIRS].add(len(batch), rows[1:][within], pairs[within])
    buckets = terms.hashes(chain.from_iterable(details)) % terms.BUCKETS
    counts[Aspect.DETAILS].add(len(batch), _rows(details), buckets.astype(np.int32))

    contents = (
        "\n".join([*parts, *rest])
        for *parts, rest in zip(titles, texts, keywords, details, strict=True)
    )
    return b"".join(hashlib.sha256(text.encode(errors="replace")).digest()[:8] for text in contents)


def _turns(digests: NDArray[np.uint64]) -> NDArray[np.int32]:
    # Identical records are shuffled, or a file sorted by its labels would give them away.
    shuffled = np.random.RandomState(0).permutation(len(digests))
    return np.argsort(shuffled[np.argsort(digests[shuffled], kind="stable")]).astype(np.int32)


def _text(record: Record, between: str) -> str:
    return f"{record.title}{between}{record.abstract}"[:_CHARACTERS_READ]


def _details(record: Record) -> list[str]:
    """Never an identifier or an extra field, which may hold a position or a past decision."""
    named = [
        ("journal", record.journal or record.journal_abbreviation),
        ("type", record.reference_type),
        ("language", record.language),
        ("years", str(record.year // 5) if record.year else ""),
        *(("author", author) for author in record.authors[:_AUTHORS_READ]),
    ]
    return [
        f"{name}:{''.join(filter(str.isalnum, text.casefold()))}" for name, text in named if text
    ]


def _rows(lists: Sequence[Sequence[object]]) -> NDArray[np.int64]:
    return np.repeat(np.arange(len(lists), dtype=np.int64), [len(each) for each in lists])


def _by_rarity(spread: csr_array, holders: Vector, records: int) -> csr_array:
    """Inverse document frequency. A piece counts once for each of a record's words that has it."""
    frequency = np.minimum(holders @ spread.sign(), records)
    rarity = (1 + np.log((1 + records) / (1 + frequency))) ** _RARITY_POWER
    weighted = spread.copy()
    weighted.data *= rarity[spread.indices] * np.repeat(holders > 0, np.diff(spread.indptr))
    weighted.eliminate_zeros()
    return weighted


def _as_bytes(vectors: Vector) -> NDArray[np.int8]:
    """Components of an embedding of length 1 are small, so the scale ends at a half."""
    lengths = np.sqrt(np.square(vectors).sum(axis=1, keepdims=True)).clip(1e-9)
    return np.asarray(np.round(254 * vectors / lengths).clip(-127, 127), np.int8)


def _centred(batches: list[NDArray[np.int8]]) -> View:
    """All records of a search mean much the same. What tells them apart is the rest."""
    records = sum(map(len, batches))
    centre = np.round(sum(batch.sum(axis=0) for batch in batches) / records)
    rest = [csr_array((batch - centre).clip(-127, 127).astype(np.int8)) for batch in batches]
    ones = np.ones(len(centre), np.float32)
    return View.of(vstack(rest, "csr"), diags_array(ones).tocsr(), records * ones)
