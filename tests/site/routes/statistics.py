from gleanery.core.statistics.counting import Family
from tests.site.walk import Route, Who


def routes(world):
    pages, api = (f"{root}/statistics" for root in (world.pages, world.api))
    stage_pages, stage_api = (
        f"{root}/stages/{world.stage.pk}" for root in (world.pages, world.api)
    )
    admin = f"/api/admin/project-statistics/{world.project.pk}"
    return [
        Route(Who.MEMBER, "GET", f"{stage_pages}/progress/"),
        Route(Who.MEMBER, "GET", f"{stage_pages}/agreement/"),
        Route(Who.MEMBER, "GET", f"{stage_pages}/agreement/?pairs=1&paused=1"),
        Route(Who.ADMIN, "GET", f"{pages}/"),
        Route(Who.ADMIN, "POST", f"{pages}/audit/"),
        Route(Who.ADMIN, "POST", f"{pages}/sharing/", {"shared": "on"}),
        *(
            Route(Who.ADMIN, "POST", f"{pages}/families/{Family.PROJECT}/", {"action": action})
            for action in ("backfill", "rebuild", "cancel", "off", "on")
        ),
        Route(Who.MEMBER, "GET", f"{stage_api}/progress"),
        Route(Who.ADMIN, "GET", f"{stage_api}/progress/members"),
        Route(Who.MEMBER, "GET", f"{stage_api}/progress/timeline"),
        Route(Who.MEMBER, "GET", f"{stage_api}/agreement"),
        Route(Who.ADMIN, "GET", f"{stage_api}/agreement/pairs"),
        *(Route(Who.MEMBER, "GET", f"{api}/{family}") for family in Family),
        Route(Who.ADMIN, "GET", f"{api}/{Family.REVIEWER}?memberIds={world.second.pk}"),
        Route(Who.MEMBER, "GET", f"{api}/checkpoints"),
        Route(Who.MEMBER, "GET", f"{api}/events"),
        Route(Who.MEMBER, "GET", f"{api}/sharing"),
        Route(Who.ADMIN, "PUT", f"{api}/sharing", {"membersSeeTeam": True}),
        Route(Who.ADMIN, "GET", admin),
        Route(Who.ADMIN, "POST", f"{admin}/audit"),
        Route(Who.ADMIN, "POST", f"{admin}/audit/cancel"),
        Route(Who.ADMIN, "POST", f"{admin}/{Family.REVIEWER}/backfill"),
        Route(Who.ADMIN, "POST", f"{admin}/{Family.REVIEWER}/rebuild"),
        Route(Who.ADMIN, "POST", f"{admin}/{Family.REVIEWER}/cancel"),
        Route(Who.ADMIN, "PUT", f"{admin}/{Family.REVIEWER}/switch", {"enabled": False}),
    ]
