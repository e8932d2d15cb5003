"""A group: the study that stands for a publication, its head, with those merged into it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from gleanery.core.roles import Right
from gleanery.models.duplicates import Confirmation
from gleanery.models.projects import Member
from gleanery.models.studies import Study
from gleanery.services.access import require
from gleanery.services.paging import Page, Paging, long_page_of
from gleanery.services.studies.lookup import HEAD, published_searches, studies_in, with_citations

Group = list[int]
"""The ids of its studies, with its head first."""


@dataclass(frozen=True, slots=True)
class Merged:
    study: Study
    citations: list[Study]
    """One for each imported citation, with its search."""


def members_of(head_ids: Collection[int]) -> QuerySet[Study]:
    """With the heads, and without any whose search is being removed."""
    in_group = Q(pk__in=head_ids) | Q(merged_into__in=head_ids)
    return Study.objects.filter(in_group, search__published=True)


def groups_of(study_ids: Collection[int]) -> dict[int, Group]:
    """The groups that these studies are in, by head."""
    head_ids = set(Study.objects.filter(pk__in=study_ids).values_list(HEAD, flat=True))
    groups: defaultdict[int, Group] = defaultdict(list)
    for pk, head in sorted(members_of(head_ids).values_list("pk", HEAD)):
        groups[head].insert(0 if pk == head else len(groups[head]), pk)
    return {head: group for head, group in groups.items() if group[0] == head}


def confirm(*groups: Group) -> None:
    """A person has made or judged these groups."""
    Confirmation.objects.filter(study__in=[group[0] for group in groups]).delete()
    rows = (Confirmation(study_id=pk) for group in groups if len(group) > 1 for pk in group)
    Confirmation.objects.bulk_create(rows, ignore_conflicts=True)


def citations_of(study: Study) -> list[Study]:
    return _merged([study])[0].citations


def list_merged(actor: Member, paging: Paging) -> Page[Merged]:
    """The studies that have several citations, by number."""
    require(actor, Right.MANAGE)
    # A project's ids rise with its numbers, so this is a stretch of the index of merges.
    ids = actor.project.studies.order_by("number").values_list("pk", flat=True)
    merged = Study.objects.filter(
        Exists(published_searches(actor.project_id).filter(pk=OuterRef("search"))),
        Exists(studies_in(actor.project_id).filter(pk=OuterRef("merged_into"))),
        merged_into__gte=ids.first() or 0,
        merged_into__lte=ids.last() or 0,
    )
    heads = merged.order_by("merged_into").values_list("merged_into", flat=True).distinct()
    page = long_page_of(heads, paging)
    return page.holding(_merged(with_citations(page.items)))


def _merged(heads: list[Study]) -> list[Merged]:
    members = members_of([each.pk for each in heads]).select_related("imported", "search")
    citations = defaultdict(list)
    for each in members.defer("search__report", "imported__extra").order_by("number"):
        citations[each.merged_into_id or each.pk].append(each)
    return [Merged(head, citations[head.pk]) for head in heads]
