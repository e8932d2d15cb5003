from gleanery.models.jobs import JobKind
from gleanery.services.jobs.dispatch import start_job
from tests.site.walk import Route, Who


def routes(world):
    job = start_job(world.owner, JobKind.REPORT)
    return [
        Route(Who.OWNER, "GET", f"{world.pages}/reports/{job.pk}/", hidden=True),
        Route(Who.OWNER, "POST", f"{world.pages}/reports/{job.pk}/cancel/", hidden=True),
        Route(Who.OWNER, "GET", f"{world.api}/jobs/{job.pk}", hidden=True),
        Route(Who.OWNER, "POST", f"{world.api}/jobs/{job.pk}/cancel", hidden=True),
    ]
