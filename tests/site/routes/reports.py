from gleanery.core.screening.rule import Tiebreak
from gleanery.models.jobs import JobKind
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.stages.previews import CHANGE, Shaping
from tests.reports import started
from tests.site.walk import Route, Who


def routes(world):
    stage = world.stage.pk
    report = started(CHANGE, world.owner, stage, Shaping(None, 5, None, Tiebreak.REVIEWER))
    change = start_job(world.owner, JobKind.REOPEN_STAGE, stage=stage)
    own = [
        ("GET", f"{world.pages}/reports/{report}/"),
        ("POST", f"{world.pages}/reports/{report}/cancel/"),
        ("GET", f"{world.api}/jobs/{report}"),
        ("POST", f"{world.api}/jobs/{report}/cancel"),
        ("GET", f"{world.api}/stages/{stage}/preview?report={report}"),
    ]
    return [
        *(Route(Who.OWNER, method, path, hidden=True) for method, path in own),
        Route(Who.ADMIN, "GET", f"{world.pages}/stages/{stage}/preview/{report}/"),
        Route(Who.ADMIN, "GET", f"{world.pages}/changes/{change.pk}/"),
    ]
