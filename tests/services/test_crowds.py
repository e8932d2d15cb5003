from datetime import timedelta

from django.utils import timezone

from gleanery.models.events import Event
from gleanery.services.crowds import is_crowded
from gleanery.services.events import record


def test_only_many_recent_decisions_make_a_crowd(cast):
    def after(count, kind):
        for _ in range(count):
            record(cast.reviewer, kind)
        Event.objects.update(at=timezone.now() + timedelta(hours=1))
        return is_crowded()

    assert not after(100, "duplicates.merged")
    assert not after(99, "decision.made")
    assert after(1, "decision.made")
    Event.objects.update(at=timezone.now() - timedelta(seconds=11))
    assert not is_crowded()
