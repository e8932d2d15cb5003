from gleanery.core.screening.rule import Tiebreak
from gleanery.models.jobs import JobKind
from gleanery.services.jobs.dispatch import start_job
from gleanery.services.stages.previews import CHANGE, Shaping
from tests.calculations import started
from tests.site.walk import Route, Who


def routes(world):
    stage = world.stage.pk
    calculation = started(CHANGE, world.owner, stage, Shaping(None, 5, None, Tiebreak.REVIEWER))
    change = start_job(world.owner, JobKind.REOPEN_STAGE, stage=stage)
    own = [
        ("GET", f"{world.pages}/calculations/{calculation}/"),
        ("POST", f"{world.pages}/calculations/{calculation}/cancel/"),
        ("GET", f"{world.api}/jobs/{calculation}"),
        ("POST", f"{world.api}/jobs/{calculation}/cancel"),
        ("GET", f"{world.api}/stages/{stage}/preview?calculation={calculation}"),
    ]
    return [
        *(Route(Who.OWNER, method, path, hidden=True) for method, path in own),
        Route(Who.ADMIN, "GET", f"{world.pages}/stages/{stage}/preview/{calculation}/"),
        Route(Who.ADMIN, "GET", f"{world.pages}/changes/{change.pk}/"),
    ]
