"""Searches, the citations read from them, and the studies that get screened."""

from enum import StrEnum

from django.db import models
from django.utils import timezone

from gleanery.core.text import is_web_address
from gleanery.models.choices import choices, one_of
from gleanery.models.jobs import Job
from gleanery.models.projects import Project


class SourceKind(StrEnum):
    DATABASE = "database"
    REGISTER = "register"
    OTHER = "other"


class Search(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="searches")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="search")
    name = models.TextField()
    source_kind = models.CharField(max_length=16, choices=choices(SourceKind))
    source = models.TextField(default="")
    searched_on = models.DateField(null=True)
    version = models.PositiveIntegerField(default=1)
    """Counts edits of the four fields above."""

    file = models.CharField(max_length=200)
    """The upload's name in the file storage."""
    file_name = models.TextField()
    sha256 = models.CharField(max_length=64)
    format = models.CharField(max_length=32, default="")
    encoding = models.CharField(max_length=64, default="")
    report = models.JSONField(default=dict)

    published = models.BooleanField(default=False)
    """Its studies are part of the project. Before that, and after removal, nobody sees them."""
    removed = models.BooleanField(default=False)
    first_number = models.PositiveIntegerField(default=0)
    record_count = models.PositiveIntegerField(default=0)
    """Its studies are numbered from `first_number`, without gaps."""
    merged_count = models.PositiveIntegerField(default=0)
    """How many of those are merged into another study."""
    matched = models.BooleanField(default=False)
    """Its citations have been checked for duplicates."""
    indexed_count = models.PositiveIntegerField(default=0)
    """The citations up to this position are in the text index."""
    uploaded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            one_of("source_kind", SourceKind),
            models.CheckConstraint(
                condition=~models.Q(published=True, removed=True), name="removed_search_is_hidden"
            ),
        ]

    @property
    def study_count(self) -> int:
        return self.record_count - self.merged_count


class Citation(models.Model):
    """One record, which is never changed. The columns are `Record`'s fields."""

    search = models.ForeignKey(Search, models.CASCADE, related_name="citations", db_index=False)
    position = models.PositiveIntegerField(null=True)
    """Its place in the search's file. Null for a record composed from others, for a study."""
    title = models.TextField()
    authors = models.TextField()
    """One on each line, as are the keywords."""
    year = models.SmallIntegerField(null=True)
    abstract = models.TextField()
    journal = models.TextField()
    journal_abbreviation = models.TextField()
    volume = models.TextField()
    issue = models.TextField()
    pages = models.TextField()
    doi = models.TextField()
    pmid = models.TextField()
    url = models.TextField()
    keywords = models.TextField()
    reference_type = models.TextField()
    language = models.TextField()
    author_address = models.TextField()
    custom_id = models.TextField()
    pdf_path = models.TextField()
    extra = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["search", "position"], name="citation_position_once")
        ]
        indexes = [
            models.Index(
                fields=["search", "year"],
                condition=models.Q(year__isnull=False),
                name="citation_by_year",
            )
        ]

    @property
    def author_list(self) -> list[str]:
        return self.authors.split("\n") if self.authors else []

    @property
    def keyword_list(self) -> list[str]:
        return self.keywords.split("\n") if self.keywords else []

    @property
    def extra_fields(self) -> list[list[str]]:
        return self.extra or []

    @property
    def link(self) -> str:
        return self.url if is_web_address(self.url) else ""


class Study(models.Model):
    """Holds no text, so that lists, pools and queues read few pages."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies", db_index=False)
    number = models.PositiveIntegerField()
    """What people, URLs, the API and exports call the study."""
    search = models.ForeignKey(Search, models.CASCADE, related_name="studies")
    imported = models.OneToOneField(Citation, models.CASCADE, related_name="+")
    citation = models.OneToOneField(Citation, models.CASCADE, related_name="study")
    """What it shows: the imported record, or one composed after a merge or a correction."""
    merged_into = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="merged", db_index=False
    )
    """The study that stands for this one, and is itself merged into none. This is in no pool."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="study_number_once")
        ]
        indexes = [
            models.Index(
                fields=["merged_into"],
                condition=models.Q(merged_into__isnull=False),
                name="study_by_merge",
            ),
            models.Index(
                fields=["search", "merged_into"],
                condition=models.Q(merged_into__isnull=False),
                name="study_merged_by_search",
            ),
            models.Index(
                fields=["project", "number"],
                condition=models.Q(merged_into__isnull=False),
                name="study_merged_in_order",
            ),
        ]


class Correction(models.Model):
    """A value that an admin has set for one of a study's fields, in place of its citations'."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="corrections", db_index=False)
    field = models.CharField(max_length=32)
    value = models.JSONField()
    """As `Record` holds it."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "field"], name="corrected_once")]
