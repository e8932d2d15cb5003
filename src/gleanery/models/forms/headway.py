"""How far each study of an annotation stage has got. All of it follows from the annotations."""

from django.db import models

from gleanery.models.stages import PoolEntry, Stage


class Headway(models.Model):
    """There is one for each study of the pool that anyone has begun.

    No setting of the stage bears on it.
    """

    entry = models.OneToOneField(PoolEntry, models.CASCADE, primary_key=True)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    """The study's."""
    state = models.CharField(max_length=16)
    """The `State` that it would be in if the stage wanted one annotation."""
    completed = models.PositiveSmallIntegerField()
    completed_by = models.TextField()
    drafted_by = models.TextField()
    """Both are written like `PoolEntry.taken_by`."""

    class Meta:
        indexes = [
            models.Index(fields=["stage", "state", "completed", "number"], name="headway_by_state")
        ]


class HeadwayCount(models.Model):
    """How many studies have made the same headway."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="+", db_index=False)
    member_id = models.PositiveBigIntegerField()
    """`TOTALS`, or the member whose annotations are counted."""
    state = models.CharField(max_length=16)
    """For a member, the status of their annotation."""
    completed = models.PositiveSmallIntegerField()
    """0 for a member."""
    taken = models.PositiveSmallIntegerField()
    """Completed annotations and drafts."""
    studies = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["stage", "member_id", "state", "completed", "taken"],
                name="headway_counted_once",
            )
        ]
