"""Reading the counts of an annotation stage's headway, without reading any study."""

from collections.abc import Collection

from gleanery.models.forms.headway import HeadwayCount
from gleanery.models.stages import Stage


def totals_of(stage: Stage, member_ids: Collection[int] | None = None) -> list[HeadwayCount]:
    """Everyone's unless `member_ids` is given. Those that are zero are left out."""
    counts = HeadwayCount.objects.filter(stage=stage, studies__gt=0)
    return list(counts if member_ids is None else counts.filter(member_id__in=member_ids))
