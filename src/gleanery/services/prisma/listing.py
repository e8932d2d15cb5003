"""The studies behind one of the diagram's numbers, a page at a time.

Each list is read along an index that is already in its order, so it ends with the page. Ids are in
the order of the numbers, since imports take turns.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from gleanery.core.errors import Code, Refusal
from gleanery.core.prisma.boxes import Duplicates, Figure, Records, Studies
from gleanery.core.prisma.facts import Arm, End, Facts, Fate
from gleanery.core.screening.rule import Status
from gleanery.models.projects import Member
from gleanery.models.studies import Citation, Study
from gleanery.services.investigations.lookup import investigations_in
from gleanery.services.paging import Page, Paging
from gleanery.services.prisma.counting import Diagram, diagram_in
from gleanery.services.prisma.fates import (
    among,
    duplicates_sql,
    fates_sql,
    heads_sql,
    in_project,
    rows_of,
)
from gleanery.services.snapshots import snapshot
from gleanery.services.studies.lookup import published_searches

_TRIES = (2, 16, 128, 1024, 8192, 2**31)
"""Candidates for each study that is wanted. The last is all of them."""


@dataclass(frozen=True, slots=True)
class Listed:
    """A study, or a record under the number that it was imported with."""

    number: int
    citation: Citation
    search: str
    merged_into: int | None
    investigation: int | None
    """The lowest number among its reports, if it has several."""


@dataclass(frozen=True, slots=True)
class Behind:
    """One page of what a figure counts."""

    section: str
    label: str
    text: str
    total: int
    are_studies: bool
    """Otherwise they are records."""
    investigations: dict[int, int | None]
    """By each number on the page."""


def may_list(actor: Member, figure: Figure) -> bool:
    """As in the study list, only an admin selects by status. To do so is to ask to see it."""
    is_open = figure.of is not None and not getattr(figure.of, "tells_status", False)
    return actor.is_admin or is_open


def numbers_behind(actor: Member, key: str, paging: Paging) -> Behind:
    with snapshot() as database:
        diagram = diagram_in(actor.project_id, database)
        entry = next((each for each in diagram.flow.entries() if each.figure.key == key), None)
        if entry is None or (of := entry.figure.of) is None:
            detail = "The diagram has no such number now. Open the diagram again."
            raise Refusal(Code.NOT_FOUND, detail)
        if not may_list(actor, entry.figure):
            detail = "Only the project's admins can list these: it shows how others decided."
            raise Refusal(Code.FORBIDDEN, detail)
        # With the last one found, no more need be looked for.
        window = range(entry.figure.count)[paging.window]
        if not window:
            numbers = []
        elif isinstance(of, Records):
            numbers = list(_records(actor.project_id, of, window, database))
        elif isinstance(of, Duplicates):
            numbers = _duplicates(diagram.facts, of, window, database)
        else:
            numbers = sorted(_studies(diagram, of, window.stop, database))[paging.window]
        reports = investigations_in(actor.project_id, database)
    figure, firsts = entry.figure, {n: reports[n][0] if n in reports else None for n in numbers}
    are_studies = isinstance(of, Studies)
    return Behind(entry.section, figure.label, figure.text, figure.count, are_studies, firsts)


def listed(actor: Member, behind: Behind, paging: Paging) -> Page[Listed]:
    """In order of their numbers."""
    found = Study.objects.filter(project=actor.project_id, number__in=behind.investigations)
    shown = "citation" if behind.are_studies else "imported"
    found = found.select_related(shown, "search", "merged_into").defer("search__report")
    items = [
        Listed(
            each.number,
            getattr(each, shown),
            each.search.name,
            each.merged_into.number if each.merged_into else None,
            behind.investigations[each.number],
        )
        for each in found.order_by("number")
    ]
    return Page(items, behind.total, paging.page, paging.page_size)


def _records(project_id: UUID, of: Records, window: range, database: str) -> Iterator[int]:
    searches = published_searches(project_id).using(database).filter(pk__in=of.search_ids)
    passed = 0
    for first, size in sorted(searches.values_list("first_number", "record_count")):
        within = slice(max(window.start - passed, 0), max(window.stop - passed, 0))
        yield from range(first, first + size)[within]
        passed += size


def _duplicates(facts: Facts, of: Duplicates, window: range, database: str) -> list[int]:
    query = f"{duplicates_sql(facts, of.arm)} ORDER BY 1 LIMIT {len(window)} OFFSET {window.start}"
    return [number for (number,) in rows_of(query, database)]


def _studies(diagram: Diagram, of: Studies, most: int, database: str) -> Iterator[int]:
    """Among them are the `most` with the lowest numbers."""
    chain, facts = diagram.chain, diagram.facts
    groups = defaultdict(list)
    for fate in of.fates:
        groups[_candidates(diagram, fate)].append(fate)
    for candidates, fates in groups.items():
        wanted = min(most, sum(facts.fates[fate] for fate in fates))
        codes = "', '".join(fate.code for fate in fates)
        # A limit on the candidates, not on the result, makes every database follow their index.
        for times in _TRIES:
            read = fates_sql(chain, facts, f"t.id IN ({candidates} LIMIT {wanted * times:d})")
            query = f"""SELECT number FROM ({read}) f
                WHERE fate IN ('{codes}') AND number NOT {among(of.without)}"""
            found = rows_of(query, database)
            if len(found) >= wanted:
                break
        yield from (number for (number,) in found)


def _candidates(diagram: Diagram, fate: Fate) -> str:
    """SQL for ids in order: of every study with this fate, and of few others."""
    stages, facts = diagram.chain.stages, diagram.facts
    if fate.arm is min(Arm, key=facts.records):
        return f"{heads_sql(facts, fate.arm)} ORDER BY 1"
    stage_id = stages[min(fate.place, len(stages) - 1)].pk if stages else 0
    entries = f"FROM gleanery_poolentry p WHERE p.stage_id = {stage_id:d}"
    if fate.end is End.NOT_RETRIEVED:
        return f"""SELECT (SELECT study_id FROM gleanery_poolentry WHERE id = entry_id)
            FROM gleanery_setaside WHERE stage_id = {stage_id:d} ORDER BY 1"""
    status = Status.UNSCREENED if fate.end is End.NOT_SCREENED else Status(fate.end)
    if status is Status.UNSCREENED and not fate.place:
        # Most of these have no entry.
        return f"""SELECT t.id FROM gleanery_study t WHERE {in_project(facts)}
            AND NOT EXISTS (SELECT 1 {entries} AND p.study_id = t.id AND p.status <> '{status}')
            ORDER BY t.number"""
    return f"SELECT study_id {entries} AND status = '{status}' AND in_pool = TRUE ORDER BY 1"
