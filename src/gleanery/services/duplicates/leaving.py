"""Keeping a study, and its work, when some of its citations go with their search."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from gleanery.models.duplicates import PairState, StudyPair
from gleanery.models.events import Event
from gleanery.models.full_texts import Pdf
from gleanery.models.investigations import Companion
from gleanery.models.studies import Correction, Search, Study
from gleanery.services.duplicates.groups import groups_of, members_of
from gleanery.services.duplicates.pairs import restate_pairs
from gleanery.services.duplicates.regrouping import regroup
from gleanery.services.duplicates.work import pieces_on, row_of
from gleanery.services.jobs.leases import Lease
from gleanery.services.studies.composing import compose

GROUPS_A_STEP = 100


def staying_heads(search: Search, database: str = "default") -> QuerySet[Study, int]:
    """The ids of the search's studies that have a citation from another search."""
    others = Study.objects.using(database).filter(search__published=True).exclude(search=search)
    return others.filter(merged_into__search=search).values_list("merged_into", flat=True)


def hand_over(search: Search) -> bool:
    """Makes such a citation the head, for some of them. Whether that was all of them.

    Nothing else changes, so it does no harm if the search stays after all.
    """
    groups = groups_of(list(staying_heads(search).distinct()[:GROUPS_A_STEP]))
    going = set(members_of(groups).filter(search=search).values_list("pk", flat=True))
    regroup(search.project_id, [sorted(each, key=going.__contains__) for each in groups.values()])
    return not staying_heads(search).exists()


def pass_on(search: Search) -> None:
    """What cannot wait for `leave_groups`. Call it as the search is hidden."""
    # The citations of a search that was removed a moment ago may still point at this one's.
    merged = Study.objects.filter(search=search, merged_into__isnull=False)
    head = Study.objects.filter(pk=OuterRef("merged_into")).values("merged_into")
    Study.objects.filter(merged_into__in=merged).update(merged_into=head)
    # Matching and merging overlook a “not a duplicate” that was said of a hidden citation.
    distinct = StudyPair.objects.filter(state=PairState.DISTINCT)
    named = Exists(distinct.filter(Q(first=OuterRef("pk")) | Q(second=OuterRef("pk"))))
    heads = dict(merged.filter(named).values_list("pk", "merged_into"))
    for pair in list(distinct.filter(Q(first__in=heads) | Q(second__in=heads))):
        first, second = sorted(heads.get(pk, pk) for pk in (pair.first_id, pair.second_id))
        StudyPair.objects.filter(first=first, second=second).delete()
        StudyPair.objects.filter(pk=pair.pk).update(first=first, second=second)


def leave_groups(lease: Lease, search_id: int) -> None:
    """A hidden search's citations leave history, corrections, PDFs and links to those that stay."""
    merged = Study.objects.filter(search=search_id, merged_into__search__published=True)
    while merged.exists():
        with lease.step(0):
            heads = dict(merged.values_list("pk", "merged_into")[:GROUPS_A_STEP])
            _bequeath(heads)
            Study.objects.filter(pk__in=heads).update(merged_into=None)
            groups = groups_of(set(heads.values()))
            # The work that displaced these may be the head's own from now on.
            for piece in pieces_on([pk for group in groups.values() for pk in group]):
                if piece.at not in groups and piece.at != piece.home:
                    row_of(piece).delete()
            compose(groups.keys())
            restate_pairs(groups.keys())


def _bequeath(heads: dict[int, int]) -> None:
    for pk in set(Event.objects.filter(study__in=heads).values_list("study", flat=True)):
        Event.objects.filter(study=pk).update(study=heads[pk])
    for correction in Correction.objects.filter(study__in=heads).order_by("pk"):
        correction.study_id = heads[correction.study_id]
        rival = Correction.objects.filter(study=correction.study_id, field=correction.field)
        rival.filter(pk__lt=correction.pk).delete()
        if not rival.exists():
            correction.save()
    for pdf in Pdf.objects.filter(study__in=heads):
        if not Pdf.objects.filter(study=heads[pdf.study_id], sha256=pdf.sha256).exists():
            Pdf.objects.filter(pk=pdf.pk).update(study=heads[pdf.study_id])
    for pk in set(Companion.objects.filter(study__in=heads).values_list("study", flat=True)):
        Companion.objects.filter(study=pk).update(study=heads[pk])
