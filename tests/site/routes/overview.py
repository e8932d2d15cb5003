from tests.site.walk import Route, Who


def routes(world):
    return [Route(Who.MEMBER, "GET", f"{world.api}/overview")]
