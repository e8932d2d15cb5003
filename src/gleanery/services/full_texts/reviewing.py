"""The review of the PDFs from zips that were not certain to be any one study's."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.full_texts import TO_REVIEW, Outcome, ZipItem
from gleanery.models.projects import Member
from gleanery.models.studies import Study
from gleanery.services.access import changing
from gleanery.services.events import record
from gleanery.services.files import file_name_of
from gleanery.services.full_texts.attaching import add_pdf
from gleanery.services.full_texts.lookup import with_pdfs
from gleanery.services.full_texts.storing import delete_on_commit
from gleanery.services.full_texts.zips import items_in, items_of
from gleanery.services.paging import START, Paging
from gleanery.services.studies.listing import selected_ids
from gleanery.services.studies.lookup import studies_in, study_of
from gleanery.services.studies.selection import Selection

_FOUND = 9


@dataclass(frozen=True, slots=True)
class Candidate:
    study: Study
    why: str
    pdf_count: int


def waiting_items(actor: Member) -> QuerySet[ZipItem]:
    return items_in(actor).filter(outcome__in=TO_REVIEW)


def item_of(actor: Member, item_id: int) -> ZipItem:
    for item in items_in(actor).filter(pk=item_id):
        return item
    raise Refusal(Code.NOT_FOUND, "No zip of this project has such a file.")


def next_waiting(actor: Member, after: ZipItem | None = None) -> ZipItem | None:
    """After the last comes the first again."""
    waiting = waiting_items(actor)
    if after is None:
        return waiting.first()
    later = Q(zip__gt=after.zip_id) | Q(zip=after.zip_id, position__gt=after.position)
    return waiting.filter(later).first() or waiting.exclude(pk=after.pk).first()


def candidates_for(actor: Member, item: ZipItem, q: str = "") -> list[Candidate]:
    """Those that matching found, as they stand now, or else the first that a search finds."""
    reasons: dict[int, str] = {}
    if q.strip():
        found = selected_ids(actor, Selection(q=q), Paging(1, _FOUND), START).items
        reasons = dict.fromkeys(found, "")
    else:
        named = Study.objects.filter(pk__in=[study_id for study_id, _ in item.candidates])
        standing = dict(named.values_list("pk", Coalesce("merged_into", "pk")))
        present = studies_in(actor.project_id).filter(pk__in=standing.values())
        present_ids = set(present.values_list("pk", flat=True))
        for study_id, why in item.candidates:
            if standing.get(study_id) in present_ids:
                reasons.setdefault(standing[study_id], why)
    studies, pdfs = with_pdfs(list(reasons))
    return [Candidate(each, reasons[each.pk], len(pdfs.get(each.pk, ()))) for each in studies]


def attach_item(actor: Member, item_id: int, number: int) -> ZipItem:
    with changing(actor, Right.MANAGE):
        item, study = item_of(actor, item_id), study_of(actor, number)
        if item.outcome == Outcome.ATTACHED and item.study_id == study.pk:
            return item
        _require_waiting(item)
        add_pdf(actor, study, file_name_of(item.path), item)
        item.outcome, item.study, item.file = Outcome.ATTACHED, study, ""
        item.detail = "Chosen in the review."
        item.save()
    return item


def discard_item(actor: Member, item_id: int) -> ZipItem:
    with changing(actor, Right.MANAGE):
        item = item_of(actor, item_id)
        if item.outcome != Outcome.DISCARDED:
            _require_waiting(item)
            _discard(actor, ZipItem.objects.filter(pk=item.pk))
    return item_of(actor, item_id)


def discard_waiting(actor: Member, zip_id: int) -> None:
    """All of one zip's files that are still to be reviewed."""
    with changing(actor, Right.MANAGE):
        _discard(actor, items_of(actor, zip_id).filter(outcome__in=TO_REVIEW))


def _discard(actor: Member, items: QuerySet[ZipItem]) -> None:
    delete_on_commit(items.values_list("file", flat=True))
    if count := items.update(outcome=Outcome.DISCARDED, file="", detail=""):
        record(actor, "pdf_zip.discarded", {"files": count})


def _require_waiting(item: ZipItem) -> None:
    if item.outcome not in TO_REVIEW:
        detail = f"{item.path} is not waiting for review: it is {item.outcome.replace('_', ' ')}."
        raise Refusal(Code.STALE_WRITE, detail, outcome=item.outcome)
