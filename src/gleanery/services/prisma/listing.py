"""The studies behind one of the diagram's numbers, a page at a time.

Each list is read along an index that is already in its order, so it ends with the page. Ids are in
the order of the numbers, since imports take turns.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from gleanery.core.errors import Code, Refusal
from gleanery.core.prisma.boxes import Duplicates, Entry, Figure, Records, Studies
from gleanery.core.prisma.facts import Arm, End, Fate
from gleanery.core.screening.rule import Status
from gleanery.models.projects import Member
from gleanery.models.studies import Citation, Study
from gleanery.services.investigations.lookup import investigations_in
from gleanery.services.paging import Page, Paging
from gleanery.services.prisma.counting import Diagram, diagram_in
from gleanery.services.prisma.fates import (
    Way,
    among,
    by_records,
    duplicates_sql,
    fates_sql,
    in_project,
    rows_of,
)
from gleanery.services.snapshots import snapshot
from gleanery.services.studies.lookup import published_searches


@dataclass(frozen=True, slots=True)
class Listed:
    """A study, or a record under the number that it was imported with."""

    number: int
    citation: Citation
    search: str
    merged_into: int | None
    investigation: int | None
    """The lowest number among its reports, if it has several."""


def may_list(actor: Member, figure: Figure) -> bool:
    """As in the study list, only an admin selects by status. To do so is to ask to see it."""
    is_open = figure.of is not None and not getattr(figure.of, "tells_status", False)
    return actor.is_admin or is_open


def studies_behind(actor: Member, key: str, paging: Paging) -> tuple[Entry, Page[Listed]]:
    """In order of their numbers."""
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
        if isinstance(of, Records):
            numbers = list(_records(actor.project_id, of, window, database))
        else:
            numbers = _numbers(diagram, of, window, database) if window else []
        found = Study.objects.using(database).filter(project=actor.project_id, number__in=numbers)
        shown = "citation" if isinstance(of, Studies) else "imported"
        found = found.select_related(shown, "search", "merged_into").defer("search__report")
        reports = investigations_in(actor.project_id, database)
        items = [
            Listed(
                each.number,
                getattr(each, shown),
                each.search.name,
                each.merged_into.number if each.merged_into else None,
                reports[each.number][0] if each.number in reports else None,
            )
            for each in found.order_by("number")
        ]
    return entry, Page(items, entry.figure.count, paging.page, paging.page_size)


def _records(project_id: UUID, of: Records, window: range, database: str) -> Iterator[int]:
    searches = published_searches(project_id).using(database).filter(pk__in=of.search_ids)
    passed = 0
    for first, count in searches.order_by("first_number").values_list(
        "first_number", "record_count"
    ):
        within = slice(max(window.start - passed, 0), max(window.stop - passed, 0))
        yield from range(first, first + count)[within]
        passed += count


def _numbers(diagram: Diagram, of: Duplicates | Studies, window: range, database: str) -> list[int]:
    if isinstance(of, Duplicates):
        query = duplicates_sql(diagram.facts, of.arm)
    else:
        parts = enumerate(_parts(diagram, of, window.stop))
        query = " UNION ALL ".join(f"SELECT number FROM ({part}) p{n}" for n, part in parts)
    query += f" ORDER BY 1 LIMIT {len(window):d} OFFSET {window.start:d}"
    return [number for (number,) in rows_of(query, database)]


def _parts(diagram: Diagram, of: Studies, most: int) -> Iterator[str]:
    """For each group of fates that one index holds together, SQL for its first studies."""
    chain, facts = diagram.chain, diagram.facts
    smaller = min(Arm, key=facts.records)
    groups: defaultdict[Way, list[Fate]] = defaultdict(list)
    for fate in of.fates:
        way = by_records(facts, smaller) if fate.arm is smaller else _way_to(diagram, fate)
        groups[way].append(fate)
    for way, fates in groups.items():
        codes = "', '".join(fate.code for fate in fates)
        limit = min(most, sum(facts.fates[fate] for fate in fates))
        yield f"""SELECT number FROM ({fates_sql(chain, facts, way)}) f
            WHERE fate IN ('{codes}') AND number NOT {among(of.without)}
            ORDER BY place LIMIT {limit:d}"""


def _way_to(diagram: Diagram, fate: Fate) -> Way:
    stages = diagram.chain.stages
    if not fate.place and fate.end in (End.UNSCREENED, End.NOT_SCREENED):
        # Most of these have no entry.
        return Way(in_project(diagram.facts), "t.number")
    stage = stages[min(fate.place, len(stages) - 1)]
    if fate.end is End.NOT_RETRIEVED:
        return Way(f"""t.id IN (SELECT p.study_id FROM gleanery_setaside a
            JOIN gleanery_poolentry p ON p.id = a.entry_id WHERE a.stage_id = {stage.pk:d})""")
    status = Status.UNSCREENED if fate.end is End.NOT_SCREENED else Status(fate.end)
    which = f"p.stage_id = {stage.pk:d} AND p.status = '{status}' AND p.in_pool = TRUE"
    return Way(f"{which} AND t.id = p.study_id", "p.study_id", "gleanery_poolentry p CROSS JOIN")
