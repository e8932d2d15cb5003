"""A long read, which a job works out for the member who started it."""

from django.db import models

from gleanery.models.jobs import Job


class Calculation(models.Model):
    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="calculation")
    work = models.CharField(max_length=200)
    """The dotted name of the function."""
    arguments = models.TextField()
    outcome = models.TextField(default="")
    """The result, or a refusal's field and facts. Both columns are JSON, kept as exact text."""
    rights = models.CharField(max_length=32, default="")
    """What the member could see when it was worked out."""
    worked_out_at = models.DateTimeField(null=True)
