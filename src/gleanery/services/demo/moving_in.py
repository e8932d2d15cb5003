"""A corrected record, and two files that wait at their previews: decisions and corrections."""

from django.core.files.uploadedfile import SimpleUploadedFile

from gleanery.models.projects import Member
from gleanery.services.decision_import.drafts import start_from_file
from gleanery.services.jobs.runner import run_job
from gleanery.services.stages.lookup import screening_stages
from gleanery.services.study_updates.correcting import correct_study
from gleanery.services.study_updates.updating import start_update

_DECISIONS = """study,reviewer,decision,reason
3,Demo visitor,Included,
4,Demo visitor,Excluded,Only pretend mice
5,Demo visitor,Maybe,
900,Demo visitor,Included,
"""
_UPDATES = """study,language,pages
3,English,
4,English,03-Apr
900,English,
"""


def preview_demo_files(owner: Member) -> None:
    correct_study(owner, 20, {"issue": "2"}, replaces={"issue": ""})
    stage = screening_stages(owner.project_id)[0]
    decisions = SimpleUploadedFile("decisions-from-elsewhere.csv", _DECISIONS.encode())
    run_job(start_from_file(owner, stage.pk, decisions).job_id)
    run_job(start_update(owner, SimpleUploadedFile("corrections.csv", _UPDATES.encode())).job_id)
