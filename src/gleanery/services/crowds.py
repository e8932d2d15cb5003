"""Whether so many people are deciding that long computations should get only idle time.

They never do otherwise, since any other busy program on the machine would then stop them.
"""

from datetime import timedelta

from django.utils import timezone

from gleanery.models.events import Event

_DECISIONS, _WITHIN = 100, timedelta(seconds=10)


def is_crowded() -> bool:
    since = timezone.now() - _WITHIN
    latest = Event.objects.order_by("-pk").values_list("kind", "at")[: 2 * _DECISIONS]
    return sum(kind == "decision.made" and at > since for kind, at in latest) >= _DECISIONS
