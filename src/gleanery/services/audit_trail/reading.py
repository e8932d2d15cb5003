"""The trail in plain words: a page at a time, or all of it as a table."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast
from django.http import StreamingHttpResponse

from gleanery.core import limits
from gleanery.core.audit_trail.details import Change, changes_in, facts_in
from gleanery.core.audit_trail.phrases import phrase_of
from gleanery.core.batching import batched
from gleanery.core.errors import Code, Refusal
from gleanery.core.exports.files import Format, table_file
from gleanery.core.exports.tables import Column, Kind, Table, moment
from gleanery.core.spreadsheets.cells import Row, json_text
from gleanery.models.events import Event
from gleanery.models.projects import Member
from gleanery.services.audit_trail.answers import answer_changes
from gleanery.services.audit_trail.downloads import record_download
from gleanery.services.audit_trail.finding import Filters, Finder
from gleanery.services.audit_trail.naming import named_data
from gleanery.services.exports.downloads import MEDIA_TYPES, attachment, dated_name
from gleanery.services.snapshots import snapshot

_BATCH = 1_000
_STORED = (
    *("pk", "at", "actor", "actor__user__name", "kind"),
    *("stage", "stage__name", "study__number", "removed_study"),
)
_COLUMNS = (
    Column("entry", "The entry's id. It has a row for each thing that it changed.", Kind.INTEGER),
    Column("at", "When.", Kind.DATETIME),
    Column("member_id", "The member's id.", Kind.INTEGER),
    Column("member", "The member's name."),
    Column("kind", "The kind of entry."),
    Column("what", "The kind, in words."),
    Column("stage", "The stage's name, unless it has been deleted."),
    Column("study", "The study's number. A removed study is named in the details.", Kind.INTEGER),
    Column("changed", "What changed."),
    Column("before", "What it was."),
    Column("after", "What it became."),
    Column("details", "The rest of the entry, in words."),
    Column("data", "The entry as it is stored, in JSON."),
)


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    at: datetime
    member_id: int
    member: str
    kind: str
    what: str
    stage_id: int | None
    stage: str | None
    study: int | None
    changes: list[Change]
    facts: list[tuple[str, str]]
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Stretch:
    items: list[Entry]
    cursor: str | None
    """Where to go on, unless the trail ends here. A short stretch may have one too."""


def read_trail(actor: Member, filters: Filters, *, cursor: str = "", size: int = 50) -> Stretch:
    """Examines a bounded number of events, however few of them are shown."""
    examined = Finder(actor, filters).examined(cursor, "default")
    ids: list[int] = []
    for event, is_shown in islice(examined, limits.TRAIL_EVENTS_EXAMINED):
        if is_shown and len(ids) == size:
            return Stretch(_entries(actor, ids, "default"), cursor)
        ids += [event.pk] * is_shown
        cursor = event.cursor
    return Stretch(_entries(actor, ids, "default"), cursor if next(examined, None) else None)


def trail_download(actor: Member, filters: Filters, ending: str) -> StreamingHttpResponse:
    """Its name says if it may lack entries."""
    finder = Finder(actor, filters)
    if ending not in tuple(Format):
        raise Refusal(Code.NOT_FOUND, "The audit trail comes as csv, xlsx or jsonl.")
    table = Table("audit_trail", "Who changed what.", _COLUMNS, partial(_rows, actor, finder))
    stem = dated_name(actor.project, "audit-trail")
    name = f"{stem}{'' if filters.reveal else '-blinded'}.{ending}"
    response = attachment(name, MEDIA_TYPES[ending], table_file(table, Format(ending)))
    record_download(actor, "trail.downloaded", {"format": ending, "revealed": filters.reveal})
    return response


def _rows(actor: Member, finder: Finder) -> Iterator[Row]:
    with snapshot() as database:
        shown = (event.pk for event, is_shown in finder.examined("", database) if is_shown)
        for ids in batched(shown, _BATCH):
            for each in _entries(actor, ids, database):
                head = each.id, moment(each.at), each.member_id, each.member, each.kind, each.what
                tail = "\n".join(map(": ".join, each.facts)), json_text(each.data)
                for one in each.changes or [Change("", None, None)]:
                    yield *head, each.stage, each.study, one.what, one.before, one.after, *tail


def _entries(actor: Member, ids: Sequence[int], database: str) -> list[Entry]:
    found = Event.objects.using(database).filter(pk__in=ids).order_by("-at", "-pk")
    rows = list(found.values_list(*_STORED, Cast("data", TextField())))
    saves = [pk for pk, _, _, _, kind, *_ in rows if kind == "answers.saved"]
    answers = answer_changes(list(found.filter(pk__in=saves)), database) if saves else {}
    # Most events say the same as many others, and that is put into words once.
    texts = list({(row[4], *row[-2:]) for row in rows})
    stored = [(kind, json.loads(text)) for kind, _, text in texts]
    named = named_data(stored, actor.project_id, database)
    worded = {
        key: (changes_in(kind, words), facts_in({"removed_study": key[1], **words}), data)
        for key, (kind, data), words in zip(texts, stored, named, strict=True)
    }
    entries = []
    for pk, at, member_id, member, kind, stage_id, stage, study, removed, text in rows:
        changes, facts, data = worded[kind, removed, text]
        head = pk, at, member_id, member, kind, phrase_of(kind)
        entries.append(
            Entry(*head, stage_id, stage, study, answers.get(pk) or changes, facts, data)
        )
    return entries
