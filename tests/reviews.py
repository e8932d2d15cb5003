"""Small reviews to test on: studies, stages and decisions in a line each."""

from django.core.files.uploadedfile import SimpleUploadedFile

from gleanery.core.citations.record import Record
from gleanery.core.citations.writing import ris_text
from gleanery.core.screening.rule import PRESETS, Preset, Verdict
from gleanery.models.jobs import Job, JobState
from gleanery.models.stages import StageKind
from gleanery.services.jobs.runner import run_job
from gleanery.services.screening.decisions import decide
from gleanery.services.screening.judgements import Choice
from gleanery.services.searches.uploading import SearchDetails, upload_search
from gleanery.services.stages.editing import create_stage
from gleanery.services.stages.settings import rule_settings

INCLUDE, EXCLUDE = Choice(Verdict.INCLUDE), Choice(Verdict.EXCLUDE)


def run_jobs():
    """Does what a worker would, until no job is waiting."""
    for _ in range(100):
        waiting = list(Job.objects.filter(state=JobState.QUEUED).order_by("pk"))
        if not waiting:
            return
        for job in waiting:
            run_job(job.pk)
    raise AssertionError("A job stays queued")


def upload(admin, content, name="search.ris", **details):
    content = content.encode() if isinstance(content, str) else content
    return upload_search(admin, SimpleUploadedFile(name, content), SearchDetails(**details))


def add_records(admin, records):
    search = upload(admin, "".join(map(ris_text, records)))
    run_jobs()
    search.refresh_from_db()
    assert search.published, search.job.error_detail
    return search


def add_studies(admin, count):
    """Imports a search. Studies are numbered on from 1, and titled 'Study 1' and so on."""
    admin.project.refresh_from_db()
    first = admin.project.last_study_number + 1
    return add_records(
        admin,
        [
            Record(title=f"Study {n}", abstract=f"What study {n} found.", year=2020)
            for n in range(first, first + count)
        ],
    )


def screening_stage(admin, preset=Preset.DUAL, **settings):
    settings = {"name": "Titles", **rule_settings(PRESETS[preset]), **settings}
    return create_stage(admin, StageKind.SCREENING, **settings)


def annotation_stage(admin, **settings):
    return create_stage(admin, StageKind.ANNOTATION, **{"name": "Extraction", **settings})


def vote(stage, number, *pairs):
    """`vote(stage, 1, (cast.reviewer, INCLUDE), (cast.second, EXCLUDE))`."""
    return [decide(member, stage.pk, number, choice) for member, choice in pairs]
