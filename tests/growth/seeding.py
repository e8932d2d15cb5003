"""Growing a project: one real import, then work on its studies, written straight into the tables.

Of the new studies, 1 in 20 is a merged duplicate and 1 in 20 is in a doubtful or distinct pair.
The first stage has decided 4 in 5, and every other screening stage on all studies 1 in 10. An
included study has a PDF 2 times in 3. Annotation stages have begun 1 study in 25, or half of those
that they are fed.
"""

import json
import random
import tempfile
from collections import defaultdict
from datetime import timedelta
from itertools import count
from uuid import UUID

from django.core.files import File
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from gleanery.core.allocation.terms import Kind, Terms
from gleanery.core.forms.sheet import answer_id
from gleanery.core.screening.rule import Status, Verdict
from gleanery.models.duplicates import StudyPair
from gleanery.models.events import Event
from gleanery.models.forms.annotations import Annotation, Answer
from gleanery.models.forms.reconciliation import Candidate
from gleanery.models.full_texts import Pdf
from gleanery.models.investigations import Companion
from gleanery.models.jobs import Job, JobKind, JobState
from gleanery.models.screening import Decision, Ruling
from gleanery.models.stages import RANKED, PoolEntry, taken_by_of
from gleanery.models.studies import Search
from gleanery.services.allocation.editing import allocate
from gleanery.services.annotations.headway import restate_headway
from gleanery.services.bulk import insert_rows
from gleanery.services.jobs.runner import run_job
from gleanery.services.pilots.rounds import start_pilot
from gleanery.services.questions.lookup import form_of
from gleanery.services.searches.uploading import SearchDetails, upload_search
from gleanery.services.statistics.tallies import open_stage_tallies
from gleanery.services.studies.text_index import remember
from tests.forms import Form

_BATCH = 20_000
_WORDS = [
    f"{a}{b}{c}" for a in "bdfgklmnprstvz" for b in "aeiou" for c in ("lin", "dor", "x", "ma")
]


def made_up(number):
    """A record's title, abstract, author and year. Every title has the word 'rats'."""
    chance = random.Random(number)
    title, abstract = (" ".join(chance.choices(_WORDS, k=words)) for words in (8, 12))
    return (
        f"{title} in rats",
        abstract,
        f"{''.join(chance.sample(_WORDS, 2))}, A.",
        1990 + number % 35,
    )


def write_ris(file, numbers):
    for number in numbers:
        title, abstract, author, year = made_up(number)
        record = f"TI  - {title}\nAU  - {author}\nPY  - {year}\nDO  - 10.5555/grown.{number}\n"
        file.write(f"TY  - JOUR\n{record}AB  - {abstract}\nER  - \n".encode())


def allotted_stage(world):
    """An annotation stage with a running pilot, a share and a named set.

    The first stage must have included studies 2 and 3.
    """
    form = Form(
        world, 0, name="Allotted", fed_by_id=world.stage.pk, reconciler_ids=[world.owner.pk]
    )
    form.ask("Strain")
    start_pilot(world.owner, form.stage.pk, numbers=[2])
    allocate(world.owner, form.stage.pk, world.reviewer.pk, Terms(Kind.PERCENT, 90))
    allocate(world.owner, form.stage.pk, world.third.pk, Terms(Kind.NAMED), [3])
    return form.stage


def grow(world, records):
    """Until the project has imported that many. A stage named 'Unused' is left so."""
    world.project.refresh_from_db()
    search = _import(world, range(world.project.last_study_number, records))
    ids = list(search.studies.order_by("pk").values_list("pk", "number"))
    stages = list(world.project.stages.exclude(name="Unused"))
    with transaction.atomic():
        work = _Work(world, search)
        for start in range(0, len(ids), _BATCH):
            work.add(stages, ids[start : start + _BATCH])
        merged = search.studies.filter(merged_into__isnull=False).count()
        Search.objects.filter(pk=search.pk).update(merged_count=merged)
        if connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")
        for stage in world.project.stages.filter(kind="screening"):
            open_stage_tallies(stage)
        annotated = Annotation.objects.filter(entry__study__search=search)
        restate_headway(set(annotated.values_list("entry", flat=True)))
    return search


def _import(world, numbers):
    """Its text is indexed in one go, and it is taken as matched."""
    with tempfile.TemporaryFile() as file:
        write_ris(file, numbers)
        search = upload_search(world.owner, File(file, "grown.ris"), SearchDetails())
    run_job(search.job_id)
    with transaction.atomic():
        remember(search.citations.all())
        Search.objects.filter(pk=search.pk).update(indexed_count=len(numbers), matched=True)
        later = Job.objects.filter(kind__in=(JobKind.INDEX_TEXT, JobKind.MATCH_DUPLICATES))
        later.update(state=JobState.SUCCEEDED, lease_until=None, finished_at=timezone.now())
    return Search.objects.get(pk=search.pk, published=True)


class _Work:
    def __init__(self, world, search):
        self.project, self.first_stage, self.owner = world.project.pk.hex, world.stage, world.owner
        self.team = [each.pk for each in (world.reviewer, world.owner, world.second, world.third)]
        self.chance, self.serials = random.Random(search.first_number), count(search.pk << 64)
        self.began, self.moments = timezone.now() - timedelta(hours=1), count()
        self.pdf = Pdf.objects.values("file", "size", "sha256", "pages", "is_scan").earliest("pk")
        self.rows = defaultdict(list)

    def add(self, stages, studies):
        merges = [(studies[i - 1], studies[i]) for i in range(19, len(studies), 20)]
        self._merge(merges)
        present = [pk for i, (pk, _) in enumerate(studies) if i % 20 != 19]
        self._pair(present)
        included = {}
        for stage in stages:
            if stage.fed_by_id:
                pool = included.get(stage.fed_by_id, [])
                begun = pool[::2]
            elif stage == self.first_stage:
                pool = begun = [pk for i, pk in enumerate(present) if i % 5]
            else:
                pool = begun = present[stage.pk % 10 :: 10 if stage.is_screening else 25]
            included[stage.pk] = self._fill(stage, pool, set(begun))
        self._retrieve(included[self.first_stage.pk])
        self._flush()

    def _merge(self, merges):
        with connection.cursor() as cursor:
            statement = "UPDATE gleanery_study SET merged_into_id = %s WHERE id = %s"
            cursor.executemany(statement, [(head[0], copy[0]) for head, copy in merges])
        for (_, other), (pk, number) in merges:
            data = json.dumps({"study": number, "other": other, "automatic": True})
            self._event(self.owner.pk, "duplicates.merged", None, pk, data)

    def _pair(self, present):
        for i in range(1, len(present), 40):
            is_open = i % 80 == 1
            self._row(
                StudyPair,
                project_id=self.project,
                first_id=present[i - 1],
                second_id=present[i],
                state="open" if is_open else "distinct",
                score=self.chance.random(),
                reasons="[]",
                judged_by_id=None if is_open else self.owner.pk,
                judged_at=None if is_open else self._now(),
            )

    def _retrieve(self, included):
        for i, study in enumerate(included):
            by, at = self.owner.pk, self._now()
            if i % 3:
                attached = {"file_name": "paper.pdf", "attached_by_id": by, "attached_at": at}
                self._row(Pdf, study_id=study, **self.pdf, **attached)
                self._event(by, "report.attached", None, study, '{"file_name": "paper.pdf"}')
            if i % 10 == 1:
                linked = {"project_id": self.project, "circle": self._uuid().hex, "linked_at": at}
                for each in (included[i - 1], study):
                    self._row(Companion, study_id=each, **linked)

    def _fill(self, stage, pool, begun):
        """Returns the studies that the stage has included."""
        self._flush()
        last, rule = PoolEntry.objects.aggregate(last=Max("pk"))["last"], stage.rule
        takers = rule.min_decisions if stage.is_screening else stage.annotations_wanted
        done, included = [], []
        for i, study in enumerate(pool):
            turn = (self.team * 2)[i % 3 :][: takers - (i % 7 == 0)] if study in begun else []
            verdicts, ruling, status = dict.fromkeys(turn), None, Status.UNSCREENED
            if stage.is_screening:
                # One study in 11 is a conflict, and half of those have been ruled on.
                includes = len(turn) if i % 11 == 1 else min(len(turn), i % 11 == 2)
                verdicts = {m: "include" if n < includes else "exclude" for n, m in enumerate(turn)}
                ruling = Verdict.EXCLUDE if i % 22 == 2 and len(turn) > 1 else None
                status = rule.status(includes, len(turn) - includes, ruling)
            included += [study] * (status is Status.INCLUDED)
            done.append((study, verdicts, ruling))
            self._row(
                PoolEntry,
                stage_id=stage.pk,
                study_id=study,
                in_pool=True,
                rank=self.chance.randrange(RANKED),
                status=status.value,
                wanted=stage.wanted(status, len(turn)),
                taken_by=taken_by_of(turn),
            )
        self._flush()
        entries = dict(PoolEntry.objects.filter(pk__gt=last).values_list("study", "pk"))
        if stage.is_screening:
            for study, verdicts, ruling in done:
                self._decide(stage, study, entries[study], verdicts, ruling)
        else:
            asked = [each for each in form_of(stage) if not (each.system or each.parent_id)]
            for i, (study, members, _) in enumerate(done):
                self._annotate(stage, study, entries[study], members, asked, i % 3 == 0)
        return included

    def _decide(self, stage, study, entry, verdicts, ruling):
        for i, (member, verdict) in enumerate(verdicts.items()):
            at = self._now()
            made = {"entry_id": entry, "drawn_at": None if i else at}
            self._judge(Decision, stage, study, member, verdict, at, **made)
        if ruling:
            by = self.owner.pk
            self._judge(Ruling, stage, study, by, ruling.value, self._now(), entry_id=entry)

    def _judge(self, model, stage, study, member, verdict, at, **more):
        operation = self._uuid().hex
        said = {"verdict": verdict, "note": "", "decided_at": at, "operation_id": operation}
        self._row(model, stage_id=stage.pk, member_id=member, **said, **more)
        data = (
            f'{{"before": null, "after": {{"verdict": "{verdict}", "reason": null, "note": ""}}}}'
        )
        self._event(member, f"{model.__name__.lower()}.made", stage.pk, study, data, operation, at)

    def _annotate(self, stage, study, entry, members, asked, reconciled):
        at = self._now()
        made = [self._annotation(stage, study, entry, each, asked, at) for each in members]
        if reconciled and len(made) > 1:
            final = self._annotation(stage, study, entry, self.owner.pk, asked, at, final=True)
            for position, each in enumerate(made):
                pair = {"reconciliation_id": final, "annotation_id": each}
                self._row(Candidate, **pair, position=position, saved_at=at, revisions="[]")

    def _annotation(self, stage, study, entry, member, asked, at, *, final=False):
        pk = UUID(int=self.chance.getrandbits(128))
        self._row(
            Annotation,
            id=pk.hex,
            entry_id=entry,
            stage_id=stage.pk,
            member_id=member,
            is_reconciliation=final,
            status="completed",
            **dict.fromkeys(("version", "answer_count", "last_position"), len(asked)),
            **dict.fromkeys(("started_at", "saved_at", "completed_at"), at),
        )
        for position, question in enumerate(asked, 1):
            repeats = question.definition.repeats
            own = self._uuid() if repeats else answer_id(pk, question.id)
            self._row(
                Answer,
                id=own.hex,
                annotation_id=pk.hex,
                question_id=question.id.hex,
                part_id=(own if repeats else pk).hex,
                position=position,
                value='"Made up"',
                revision=self._uuid().hex,
                definition_version=1,
                mode_id="",
                comment="",
                asked_again=False,
            )
        kind = f"{'reconciliation' if final else 'annotation'}.completed"
        data = json.dumps({"annotation": str(pk), "member": member})
        self._event(member, kind, stage.pk, study, data)
        return pk.hex

    def _event(self, actor, kind, stage, study, data, operation=None, at=None):
        self._row(
            Event,
            project_id=self.project,
            actor_id=actor,
            at=at or self._now(),
            kind=kind,
            stage_id=stage,
            study_id=study,
            data=data,
            operation_id=operation,
            request_digest="",
        )

    def _now(self):
        moment = self.began + timedelta(microseconds=100 * next(self.moments))
        return str(moment.replace(tzinfo=None))

    def _uuid(self):
        return UUID(int=next(self.serials))

    def _row(self, model, **values):
        self.rows[model, tuple(values)].append(tuple(values.values()))

    def _flush(self):
        for (model, columns), rows in self.rows.items():
            insert_rows(model, columns, rows)
        self.rows.clear()
