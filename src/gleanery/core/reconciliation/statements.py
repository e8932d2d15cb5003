"""What the candidates say, as digests, so that no decision outlives what it was decided on.

A digest holds positions and no ids, and so stays true when the project is moved.
"""

import hashlib
import json
from collections.abc import Collection, Iterator
from uuid import UUID

from gleanery.core.forms.sheet import referred_ids
from gleanery.core.reconciliation.comparing import Comparison
from gleanery.core.reconciliation.rows import Row


def statements(comparison: Comparison) -> set[str]:
    """All that each candidate says. Only a change to a candidate adds to them."""
    bereft = _bereft(comparison)
    found = {_digest(at) for at in range(len(comparison.candidates))}
    for row in comparison.rows():
        found.update(said for _, said in _said(comparison, row))
        if row.own and row.own.id in bereft:
            found.update(_lack(row, at) for at, side in enumerate(row.sides) if not side.answer)
    return found


def overtaken(comparison: Comparison, known: Collection[str]) -> Iterator[Row]:
    """The rows in which a candidate disagrees, and says something that is not `known`."""
    bereft = _bereft(comparison)
    for row in comparison.rows():
        if row.own is None:
            within = (said for each in row.whole() for _, said in _said(comparison, each))
            if row.is_branch and any(said not in known for said in within):
                yield row
            continue
        news = {at for at, said in _said(comparison, row) if said not in known}
        for at, side in enumerate(row.sides):
            is_lost = row.own.id in bereft and _lack(row, at) not in known
            if side.is_asked and not side.answer and (is_lost or _digest(at) not in known):
                news.add(at)
        mine, contents = comparison.content(comparison.own, row.own), comparison.contents(row)
        if any(contents[at] != mine for at in news):
            yield row


def version_of(comparison: Comparison, row: Row) -> str:
    """Changes with what the candidates say in the row, and when its branch is left out."""
    rows = row.whole() if row.is_branch else [row]
    said = [each for within in rows for _, each in _said(comparison, within)]
    return _digest(comparison.is_left_out(row), said)


def _said(comparison: Comparison, row: Row) -> Iterator[tuple[int, str]]:
    """As in comparing, a comment makes no difference."""
    holder = next((each for each in (row, *row.ancestors()) if each.is_branch), None)
    for at, (sheet, side) in enumerate(zip(comparison.candidates, row.sides, strict=True)):
        if side.answer:
            response, branch = side.answer.response, holder and holder.sides[at].answer
            targets = map(sheet.answers.get, referred_ids(row.question, response))
            value = [each and each.position for each in targets] or response.value
            place = at, row.question.definition.export_name, branch and branch.position
            yield at, _digest(place, value, response.mode_id, sorted(response.metadata.items()))


def _bereft(comparison: Comparison) -> set[UUID]:
    """The reconciliation's branches that had a partner which its candidate has deleted."""
    held = {each for sheet in comparison.candidates for each in sheet.answers}
    return {row for source, row in comparison.decisions.pairs.items() if source not in held}


def _lack(row: Row, at: int) -> str:
    assert row.own
    return _digest(at, row.own.position)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
