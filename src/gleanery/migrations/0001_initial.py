import uuid

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Annotation",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("is_reconciliation", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("completed", "Completed"),
                            ("released", "Released"),
                        ],
                        default="draft",
                        max_length=16,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("answer_count", models.PositiveIntegerField(default=0)),
                ("last_position", models.PositiveIntegerField(default=0)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("completed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import_search", "Import search"),
                            ("index_text", "Index text"),
                            ("match_duplicates", "Match duplicates"),
                            ("remove_search", "Remove search"),
                            ("purge_search", "Purge search"),
                            ("purge_project", "Purge project"),
                            ("import_pdfs", "Import pdfs"),
                            ("tidy_pdf_zip", "Tidy pdf zip"),
                            ("apply_change", "Apply change"),
                            ("preview_decisions", "Preview decisions"),
                            ("import_decisions", "Import decisions"),
                            ("undo_decisions", "Undo decisions"),
                            ("preview_update", "Preview update"),
                            ("update_studies", "Update studies"),
                            ("undo_update", "Undo update"),
                            ("discard_batch", "Discard batch"),
                            ("rebuild_statistics", "Rebuild statistics"),
                            ("recount_family", "Recount family"),
                            ("audit_statistics", "Audit statistics"),
                            ("unpack_parcel", "Unpack parcel"),
                            ("discard_parcel", "Discard parcel"),
                            ("calculation", "Calculation"),
                            ("close_stage", "Close stage"),
                            ("reopen_stage", "Reopen stage"),
                            ("withdraw", "Withdraw"),
                        ],
                        max_length=32,
                    ),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=16,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_until", models.DateTimeField(null=True)),
                ("error_code", models.CharField(default="", max_length=64)),
                ("error_detail", models.TextField(default="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField(null=True)),
                ("title", models.TextField()),
                ("authors", models.TextField()),
                ("year", models.SmallIntegerField(null=True)),
                ("abstract", models.TextField()),
                ("journal", models.TextField()),
                ("journal_abbreviation", models.TextField()),
                ("volume", models.TextField()),
                ("issue", models.TextField()),
                ("pages", models.TextField()),
                ("doi", models.TextField()),
                ("pmid", models.TextField()),
                ("url", models.TextField()),
                ("keywords", models.TextField()),
                ("reference_type", models.TextField()),
                ("language", models.TextField()),
                ("author_address", models.TextField()),
                ("custom_id", models.TextField()),
                ("pdf_path", models.TextField()),
                ("extra", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="study",
                        to="gleanery.citation",
                    ),
                ),
                (
                    "imported",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.citation",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="merged",
                        to="gleanery.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExclusionReason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.TextField()),
                ("position", models.PositiveSmallIntegerField()),
                ("retired", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="PoolEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("in_pool", models.BooleanField(default=True)),
                ("rank", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("unscreened", "Unscreened"),
                            ("partial", "Partial"),
                            ("conflict", "Conflict"),
                            ("included", "Included"),
                            ("excluded", "Excluded"),
                        ],
                        default="unscreened",
                        max_length=16,
                    ),
                ),
                ("wanted", models.PositiveSmallIntegerField()),
                ("taken_by", models.TextField(default="")),
                ("pilot_round", models.PositiveIntegerField(db_default=0, default=0)),
                ("piloting", models.BooleanField(db_default=False, default=False)),
                ("named_for", models.TextField(db_default="", default="")),
                ("closed", models.BooleanField(db_default=False, default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="gleanery.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("description", models.TextField(default="")),
                ("protocol_url", models.TextField(default="")),
                ("version", models.PositiveIntegerField(default=1)),
                ("last_study_number", models.PositiveIntegerField(default=0)),
                ("members_see_team", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("archived_at", models.DateTimeField(null=True)),
                ("deleted_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Search",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "source_kind",
                    models.CharField(
                        choices=[
                            ("database", "Database"),
                            ("register", "Register"),
                            ("other", "Other"),
                        ],
                        max_length=16,
                    ),
                ),
                ("source", models.TextField(default="")),
                ("searched_on", models.DateField(null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                ("file", models.CharField(max_length=200)),
                ("file_name", models.TextField()),
                ("sha256", models.CharField(max_length=64)),
                ("format", models.CharField(default="", max_length=32)),
                ("encoding", models.CharField(default="", max_length=64)),
                ("report", models.JSONField(default=dict)),
                ("published", models.BooleanField(default=False)),
                ("removed", models.BooleanField(default=False)),
                ("first_number", models.PositiveIntegerField(default=0)),
                ("record_count", models.PositiveIntegerField(default=0)),
                ("merged_count", models.PositiveIntegerField(default=0)),
                ("matched", models.BooleanField(default=False)),
                ("indexed_count", models.PositiveIntegerField(default=0)),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.TextField()),
                ("is_active", models.BooleanField(default=True)),
                ("is_administrator", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("email"),
                        name="user_email_in_any_case",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Worksheet",
            fields=[
                (
                    "reconciliation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="worksheet",
                        serialize=False,
                        to="gleanery.annotation",
                    ),
                ),
                ("pairs", models.JSONField(default=dict)),
                ("settled", models.JSONField(default=list)),
                ("remarks", models.JSONField(default=dict)),
                ("basis", models.CharField(default="", max_length=32)),
                ("statements", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_used_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Calculation",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="calculation",
                        serialize=False,
                        to="gleanery.job",
                    ),
                ),
                ("work", models.CharField(max_length=200)),
                ("arguments", models.TextField()),
                ("outcome", models.TextField(default="")),
                ("rights", models.CharField(default="", max_length=32)),
                ("worked_out_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Confirmation",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="gleanery.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ControlChoice",
            fields=[
                ("series_id", models.UUIDField(primary_key=True, serialize=False)),
                ("control_id", models.UUIDField(null=True)),
                ("basis", models.CharField(max_length=32)),
                (
                    "annotation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="control_choices",
                        to="gleanery.annotation",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="annotation",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="annotations",
                to="gleanery.poolentry",
            ),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("admin", "Admin"), ("reviewer", "Reviewer")],
                        max_length=16,
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed_at", models.DateTimeField(null=True)),
                ("is_outside", models.BooleanField(db_default=False, default=False)),
                ("past_role", models.CharField(db_default="", default="", max_length=16)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="started_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="gleanery.member"
            ),
        ),
        migrations.CreateModel(
            name="ImportReceipt",
            fields=[
                ("operation_id", models.UUIDField(primary_key=True, serialize=False)),
                ("committed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempt_key", models.UUIDField(unique=True)),
                ("format_version", models.PositiveSmallIntegerField()),
                ("assignment_mode", models.CharField(max_length=16)),
                ("selected_stage_ids", models.JSONField()),
                ("file_hash", models.CharField(max_length=64)),
                ("canonical_plan_hash", models.CharField(max_length=64)),
                ("project_concurrency_hash", models.CharField(max_length=64)),
                ("assignment_concurrency_hash", models.CharField(max_length=64)),
                ("counts", models.JSONField()),
                ("version_before", models.PositiveIntegerField()),
                ("version_after", models.PositiveIntegerField()),
                ("created_questions", models.JSONField()),
                ("assignment_delta", models.JSONField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="import_receipts",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ChosenReason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chosen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reason",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.exclusionreason",
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chosen_reason",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="annotation",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="annotations",
                to="gleanery.member",
            ),
        ),
        migrations.CreateModel(
            name="Origin",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("piece", models.CharField(max_length=64, unique=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QuestionSet",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="question_set",
                        serialize=False,
                        to="gleanery.project",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("stamp", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
        migrations.AddField(
            model_name="study",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="studies",
                to="gleanery.project",
            ),
        ),
        migrations.CreateModel(
            name="PdfZip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(max_length=200)),
                ("file_name", models.TextField()),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="pdf_zip",
                        to="gleanery.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pdf_zips",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="gleanery.project",
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("email", models.EmailField(default="", max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("admin", "Admin"), ("reviewer", "Reviewer")],
                        default="",
                        max_length=16,
                    ),
                ),
                ("makes_administrator", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                (
                    "accepted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "invited_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportAttempt",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("operation_id", models.UUIDField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("preview", "Preview"), ("commit", "Commit")], max_length=16
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("previewed", "Previewed"),
                            ("committed", "Committed"),
                            ("repeated", "Repeated"),
                            ("failed", "Failed"),
                            ("interrupted", "Interrupted"),
                        ],
                        default="running",
                        max_length=16,
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("file_name", models.TextField()),
                ("file_hash", models.CharField(max_length=64)),
                ("set_version", models.PositiveIntegerField()),
                ("question_count", models.PositiveIntegerField(default=0)),
                ("error_code", models.CharField(default="", max_length=64)),
                ("error_counts", models.JSONField(default=dict)),
                ("first_errors", models.JSONField(default=list)),
                (
                    "receipt",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.importreceipt",
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FamilyControl",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "family",
                    models.CharField(
                        choices=[
                            ("project-screening", "Project-screening"),
                            ("membership-screening", "Membership-screening"),
                            ("reviewer-screening", "Reviewer-screening"),
                        ],
                        max_length=32,
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("holder", models.CharField(default="", max_length=64)),
                ("lease_until", models.DateTimeField(null=True)),
                ("cancelled", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Companion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("circle", models.UUIDField()),
                ("linked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.study",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(max_length=128)),
                ("at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("mismatches", models.JSONField()),
                ("misaligned", models.PositiveIntegerField()),
                ("unchecked", models.JSONField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("category", models.CharField(max_length=32)),
                ("position", models.PositiveIntegerField()),
                ("system", models.CharField(default="", max_length=64)),
                ("export_name", models.CharField(max_length=64)),
                ("version", models.PositiveIntegerField(default=1)),
                ("retired", models.BooleanField(default=False)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="children",
                        to="gleanery.question",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="gleanery.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PastAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.JSONField(null=True)),
                ("mode_id", models.CharField(default="", max_length=64)),
                ("metadata", models.JSONField(null=True)),
                ("comment", models.TextField(default="")),
                ("definition_version", models.PositiveIntegerField()),
                ("revision", models.UUIDField(null=True)),
                ("answer_id", models.UUIDField(db_index=True)),
                ("parent_id", models.UUIDField(null=True)),
                (
                    "ending",
                    models.CharField(
                        choices=[
                            ("edited", "Edited"),
                            ("deleted", "Deleted"),
                            ("mapped", "Mapped"),
                        ],
                        max_length=16,
                    ),
                ),
                ("ended_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="past_answers",
                        to="gleanery.annotation",
                    ),
                ),
                (
                    "ended_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="past_answers",
                        to="gleanery.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("value", models.JSONField(null=True)),
                ("mode_id", models.CharField(default="", max_length=64)),
                ("metadata", models.JSONField(null=True)),
                ("comment", models.TextField(default="")),
                ("definition_version", models.PositiveIntegerField()),
                ("revision", models.UUIDField(null=True)),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("part_id", models.UUIDField(db_index=True)),
                ("position", models.PositiveIntegerField()),
                ("asked_again", models.BooleanField(default=False)),
                (
                    "annotation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="gleanery.annotation",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="gleanery.answer",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="answers",
                        to="gleanery.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QuestionVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("definition", models.JSONField()),
                ("parent_id", models.UUIDField(null=True)),
                ("set_version", models.PositiveIntegerField()),
                ("treatment", models.CharField(default="", max_length=16)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="gleanery.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reservation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reservations",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="study",
            name="search",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="studies",
                to="gleanery.search",
            ),
        ),
        migrations.AddField(
            model_name="search",
            name="job",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="search",
                to="gleanery.job",
            ),
        ),
        migrations.AddField(
            model_name="search",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="searches",
                to="gleanery.project",
            ),
        ),
        migrations.CreateModel(
            name="ImportNotice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.TextField()),
                ("line", models.PositiveIntegerField()),
                ("message", models.TextField()),
                ("skipped", models.BooleanField()),
                ("truncated", models.BooleanField()),
                ("frame", models.TextField()),
                ("text", models.TextField()),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="gleanery.search",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="citation",
            name="search",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="citations",
                to="gleanery.search",
            ),
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.TextField(default="")),
                ("skipped_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("screening", "Screening"), ("annotation", "Annotation")],
                        max_length=16,
                    ),
                ),
                ("name", models.TextField()),
                ("instructions", models.TextField(default="")),
                ("version", models.PositiveIntegerField(default=1)),
                ("pilot_rounds", models.PositiveIntegerField(default=0)),
                ("piloting", models.BooleanField(default=False)),
                ("everyone_works", models.BooleanField(default=True)),
                ("allocation_version", models.PositiveIntegerField(default=0)),
                ("inclusion_criteria", models.TextField(default="")),
                ("exclusion_criteria", models.TextField(default="")),
                ("include_keywords", models.JSONField(default=list)),
                ("exclude_keywords", models.JSONField(default=list)),
                ("min_decisions", models.PositiveSmallIntegerField(default=2)),
                ("min_agreement", models.CharField(default="1/3", max_length=32)),
                (
                    "tiebreak",
                    models.CharField(
                        choices=[("reviewer", "Reviewer"), ("reconciler", "Reconciler")],
                        default="reviewer",
                        max_length=16,
                    ),
                ),
                (
                    "reason_policy",
                    models.CharField(
                        choices=[("optional", "Optional"), ("required", "Required")],
                        default="optional",
                        max_length=16,
                    ),
                ),
                ("prioritised", models.BooleanField(default=False)),
                ("closed_through", models.PositiveBigIntegerField(null=True)),
                ("annotations_wanted", models.PositiveSmallIntegerField(default=2)),
                ("max_in_progress", models.PositiveSmallIntegerField(null=True)),
                ("data_extraction", models.BooleanField(default=False)),
                (
                    "fed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="feeds",
                        to="gleanery.stage",
                    ),
                ),
                (
                    "fence",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="fenced",
                        to="gleanery.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stages",
                        to="gleanery.project",
                    ),
                ),
                (
                    "reconcilers",
                    models.ManyToManyField(related_name="reconciles", to="gleanery.member"),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SetAside",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "cause",
                    models.CharField(choices=[("not_retrieved", "Not retrieved")], max_length=16),
                ),
                ("note", models.TextField(default="")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aside",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="set_aside",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("operation_id", models.UUIDField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[("include", "Include"), ("exclude", "Exclude")], max_length=8
                    ),
                ),
                ("note", models.TextField(default="")),
                ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("imported", models.BooleanField(db_default=False, default=False)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ruling",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="rulings",
                        to="gleanery.member",
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.exclusionreason",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prioritisation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                ("rankings", models.PositiveIntegerField(default=0)),
                ("ranked_at", models.DateTimeField(null=True)),
                ("learnt_from", models.PositiveIntegerField(default=0)),
                ("embeddings", models.TextField(default="")),
                ("served_at_random", models.PositiveIntegerField(default=0)),
                ("features", models.TextField(default="")),
                ("seen_event_id", models.PositiveBigIntegerField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("failure", models.TextField(default="")),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prioritisations",
                        to="gleanery.stage",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="poolentry",
            name="stage",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="gleanery.stage",
            ),
        ),
        migrations.CreateModel(
            name="Pilot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.PositiveIntegerField()),
                ("is_random", models.BooleanField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pilots",
                        to="gleanery.stage",
                    ),
                ),
            ],
            options={
                "ordering": ["round"],
            },
        ),
        migrations.CreateModel(
            name="Owed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="owed",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Observation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "family",
                    models.CharField(
                        choices=[
                            ("project-screening", "Project-screening"),
                            ("membership-screening", "Membership-screening"),
                            ("reviewer-screening", "Reviewer-screening"),
                        ],
                        max_length=32,
                    ),
                ),
                ("counts", models.JSONField()),
                (
                    "checkpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="observations",
                        to="gleanery.checkpoint",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HeadwayCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member_id", models.PositiveBigIntegerField()),
                ("state", models.CharField(max_length=16)),
                ("completed", models.PositiveSmallIntegerField()),
                ("taken", models.PositiveSmallIntegerField()),
                ("studies", models.IntegerField()),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="exclusionreason",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reasons",
                to="gleanery.stage",
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("kind", models.CharField(max_length=64)),
                ("removed_study", models.TextField(db_default="", default="")),
                ("data", models.JSONField(default=dict)),
                ("operation_id", models.UUIDField(null=True)),
                ("request_digest", models.CharField(default="", max_length=64)),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="events",
                        to="gleanery.study",
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="gleanery.project",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DiagramChoice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("early_reasons", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
                (
                    "full_text_stage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
                (
                    "last_stage",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DecisionImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("file", models.CharField(default="", max_length=200)),
                ("file_name", models.TextField()),
                ("encoding", models.CharField(default="", max_length=32)),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("preview", "Preview"),
                            ("apply", "Apply"),
                            ("undo", "Undo"),
                            ("discard", "Discard"),
                        ],
                        default="preview",
                        max_length=8,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("counts", models.JSONField(default=dict)),
                ("kept", models.PositiveIntegerField(default=0)),
                ("choices", models.JSONField(default=dict)),
                ("found", models.JSONField(default=dict)),
                ("statuses", models.JSONField(default=dict)),
                ("stage_version", models.PositiveIntegerField(default=0)),
                ("members", models.JSONField(default=dict)),
                ("added_reasons", models.JSONField(default=list)),
                ("wrote_at", models.DateTimeField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.job",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
                (
                    "search",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.search",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decision_imports",
                        to="gleanery.stage",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("operation_id", models.UUIDField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[("include", "Include"), ("exclude", "Exclude")], max_length=8
                    ),
                ),
                ("note", models.TextField(default="")),
                ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("imported", models.BooleanField(db_default=False, default=False)),
                ("drawn_at", models.DateTimeField(null=True)),
                (
                    "reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.exclusionreason",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="decisions",
                        to="gleanery.member",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Deal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.PositiveIntegerField()),
                ("dealt", models.PositiveIntegerField(default=0)),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.search",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deals",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Closure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("closed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reopened_at", models.DateTimeField(null=True)),
                ("recall_target", models.PositiveSmallIntegerField()),
                ("confidence", models.PositiveSmallIntegerField()),
                ("p_value", models.FloatField()),
                ("is_met", models.BooleanField()),
                ("pool", models.PositiveIntegerField()),
                ("included", models.PositiveIntegerField()),
                ("excluded", models.PositiveIntegerField()),
                ("unsettled", models.PositiveIntegerField()),
                ("not_screened", models.PositiveIntegerField()),
                (
                    "closed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "reopened_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="closures",
                        to="gleanery.stage",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="gleanery.question",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="annotation",
            name="stage",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="annotations",
                to="gleanery.stage",
            ),
        ),
        migrations.CreateModel(
            name="Allocation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("any", "Any"),
                            ("percent", "Percent"),
                            ("number", "Number"),
                            ("named", "Named"),
                            ("none", "None"),
                        ],
                        max_length=8,
                    ),
                ),
                ("amount", models.PositiveIntegerField(null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allocations",
                        to="gleanery.member",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="allocations",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StudyPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("moot", "Moot"),
                            ("merged", "Merged"),
                            ("distinct", "Distinct"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("score", models.FloatField(default=1)),
                ("reasons", models.JSONField(default=list)),
                ("judged_at", models.DateTimeField(null=True)),
                ("before", models.JSONField(null=True)),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.study",
                    ),
                ),
                (
                    "judged_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StudyUpdate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("file", models.CharField(default="", max_length=200)),
                ("file_name", models.TextField()),
                ("encoding", models.CharField(default="", max_length=32)),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("preview", "Preview"),
                            ("apply", "Apply"),
                            ("undo", "Undo"),
                            ("discard", "Discard"),
                        ],
                        default="preview",
                        max_length=8,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("counts", models.JSONField(default=dict)),
                ("kept", models.PositiveIntegerField(default=0)),
                ("found", models.JSONField(default=dict)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("member_id", models.PositiveBigIntegerField()),
                (
                    "family",
                    models.CharField(
                        choices=[
                            ("project-screening", "Project-screening"),
                            ("membership-screening", "Membership-screening"),
                            ("reviewer-screening", "Reviewer-screening"),
                        ],
                        max_length=32,
                    ),
                ),
                ("counts", models.JSONField(default=dict)),
                ("fresh", models.BooleanField(default=False)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("epoch", models.PositiveIntegerField(default=0)),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tallies",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unpacking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(max_length=200)),
                ("file_name", models.TextField()),
                ("receipt", models.UUIDField(null=True)),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("bases", models.JSONField(default=dict)),
                ("done", models.JSONField(default=dict)),
                ("state", models.CharField(default="running", max_length=16)),
                ("error_code", models.CharField(default="", max_length=64)),
                ("error_detail", models.TextField(default="")),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="unpacking",
                        to="gleanery.job",
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unpackings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UpdateRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("identifier", models.TextField(default="")),
                ("field", models.CharField(default="", max_length=32)),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("change", "Change"),
                            ("refused", "Refused"),
                            ("unknown", "Unknown"),
                            ("repeated", "Repeated"),
                            ("unreadable", "Unreadable"),
                            ("overtaken", "Overtaken"),
                        ],
                        max_length=16,
                    ),
                ),
                ("detail", models.TextField(default="")),
                ("written", models.BooleanField(default=False)),
                ("was_corrected", models.BooleanField(default=False)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="gleanery.studyupdate",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last_decision_id", models.PositiveBigIntegerField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
                (
                    "withdrawn_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ZipItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(default="", max_length=200)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("sha256", models.CharField(default="", max_length=64)),
                ("pages", models.PositiveIntegerField(default=0)),
                ("is_scan", models.BooleanField(default=False)),
                ("position", models.PositiveIntegerField()),
                ("path", models.TextField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("attached", "Attached"),
                            ("doubtful", "Doubtful"),
                            ("unmatched", "Unmatched"),
                            ("repeated", "Repeated"),
                            ("unreadable", "Unreadable"),
                            ("not_a_pdf", "Not a pdf"),
                            ("discarded", "Discarded"),
                        ],
                        max_length=16,
                    ),
                ),
                ("detail", models.TextField(default="")),
                ("candidates", models.JSONField(default=list)),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.study",
                    ),
                ),
                (
                    "zip",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="gleanery.pdfzip",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AccountEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("CREATED", "Account created"),
                            ("RENAMED", "Name changed"),
                            ("PASSWORD_CHANGED", "Password changed"),
                            ("RESET_LINK_MADE", "Reset link made"),
                            ("PASSWORD_RESET", "Password reset by link"),
                            ("TOKEN_CREATED", "API token created"),
                            ("TOKEN_REVOKED", "API token revoked"),
                            ("IDENTITY_CONNECTED", "Sign-in connected"),
                            ("IDENTITY_DISCONNECTED", "Sign-in disconnected"),
                            ("DEACTIVATED", "Account deactivated"),
                            ("REACTIVATED", "Account reactivated"),
                            ("MADE_ADMINISTRATOR", "Made an administrator"),
                            ("NO_LONGER_ADMINISTRATOR", "No longer an administrator"),
                            ("INVITED", "Invitation sent"),
                        ],
                        max_length=32,
                    ),
                ),
                ("detail", models.TextField(default="")),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["user", "at"], name="account_event_by_time")],
            },
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("saved_at", models.DateTimeField()),
                ("revisions", models.JSONField(default=list)),
                (
                    "annotation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidacy",
                        to="gleanery.annotation",
                    ),
                ),
                (
                    "reconciliation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidates",
                        to="gleanery.annotation",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("reconciliation", "position"), name="letter_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("field", models.CharField(max_length=32)),
                ("value", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="gleanery.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("study", "field"), name="corrected_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="DecisionRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("identifier", models.TextField(default="")),
                ("title", models.TextField(default="")),
                ("reviewer", models.TextField(default="")),
                ("value", models.TextField(default="")),
                ("stated_time", models.TextField(default="")),
                ("number", models.PositiveIntegerField(null=True)),
                ("verdict", models.CharField(default="", max_length=8)),
                ("reason", models.TextField(default="")),
                ("note", models.TextField(default="")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("replaces", "Replaces"),
                            ("same", "Same"),
                            ("clash", "Clash"),
                            ("contradictory", "Contradictory"),
                            ("repeated", "Repeated"),
                            ("not_in_pool", "Not in pool"),
                            ("in_pilot", "In pilot"),
                            ("ambiguous", "Ambiguous"),
                            ("unmatched", "Unmatched"),
                            ("left_out", "Left out"),
                            ("unreadable", "Unreadable"),
                            ("overtaken", "Overtaken"),
                        ],
                        max_length=16,
                    ),
                ),
                ("detail", models.TextField(default="")),
                ("before", models.JSONField(null=True)),
                ("operation_id", models.UUIDField(null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="gleanery.decisionimport",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="gleanery.study",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["batch", "outcome", "id"], name="decision_row_by_outcome")
                ],
            },
        ),
        migrations.CreateModel(
            name="Headway",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="gleanery.poolentry",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("state", models.CharField(max_length=16)),
                ("completed", models.PositiveSmallIntegerField()),
                ("completed_by", models.TextField()),
                ("drafted_by", models.TextField()),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.TextField()),
                ("subject", models.TextField()),
                ("provider_name", models.TextField()),
                ("connected_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("issuer", "subject"), name="identity_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportUndo",
            fields=[
                (
                    "receipt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="undo",
                        serialize=False,
                        to="gleanery.importreceipt",
                    ),
                ),
                ("undone_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExclusionProposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.TextField(default="")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("confirmed", "Confirmed"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("proposed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.exclusionreason",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="proposals",
                        to="gleanery.poolentry",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("status__in", ["open", "confirmed", "declined", "withdrawn"])
                        ),
                        name="exclusionproposal_status_is_known",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("status", "open")),
                        fields=("entry", "member"),
                        name="proposed_once",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Pdf",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(default="", max_length=200)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("sha256", models.CharField(default="", max_length=64)),
                ("pages", models.PositiveIntegerField(default=0)),
                ("is_scan", models.BooleanField(default=False)),
                ("file_name", models.TextField()),
                ("attached_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "attached_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="gleanery.member",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pdfs",
                        to="gleanery.study",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["sha256"], name="pdf_by_content")],
                "constraints": [
                    models.UniqueConstraint(fields=("study", "sha256"), name="pdf_once")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(("role__in", ["owner", "admin", "reviewer"])),
                name="member_role_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="member_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("role", "owner")), fields=("project",), name="one_owner"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("role", "owner"), _negated=True),
                    ("removed_at", None),
                    _connector="OR",
                ),
                name="owner_stays",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("is_outside", False), ("removed_at__isnull", False), _connector="OR"
                ),
                name="outside_reviewer_never_joins",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["lease_until"], name="job_by_lease"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state__in", ["queued", "running", "succeeded", "failed", "cancelled"])
                ),
                name="job_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("project", None), ("role", "")),
                    models.Q(("project__isnull", False), ("role__in", ["admin", "reviewer"])),
                    _connector="OR",
                ),
                name="invitation_role_fits",
            ),
        ),
        migrations.AddConstraint(
            model_name="importreceipt",
            constraint=models.CheckConstraint(
                condition=models.Q(("assignment_mode__in", ["unassigned", "selectedStages"])),
                name="importreceipt_assignment_mode_is_known",
            ),
        ),
        migrations.AddIndex(
            model_name="importattempt",
            index=models.Index(fields=["project", "started_at"], name="import_attempt_by_time"),
        ),
        migrations.AddConstraint(
            model_name="importattempt",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["preview", "commit"])),
                name="importattempt_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="importattempt",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "status__in",
                        ["running", "previewed", "committed", "repeated", "failed", "interrupted"],
                    )
                ),
                name="importattempt_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="importattempt",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status__in", ["committed", "repeated"]), ("receipt__isnull", False)),
                    models.Q(
                        models.Q(("status__in", ["committed", "repeated"]), _negated=True),
                        ("receipt", None),
                    ),
                    _connector="OR",
                ),
                name="import_success_has_a_receipt",
            ),
        ),
        migrations.AddConstraint(
            model_name="familycontrol",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "family__in",
                        ["project-screening", "membership-screening", "reviewer-screening"],
                    )
                ),
                name="familycontrol_family_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="familycontrol",
            constraint=models.UniqueConstraint(
                fields=("project", "family"), name="family_control_once"
            ),
        ),
        migrations.AddIndex(
            model_name="companion",
            index=models.Index(fields=["project", "circle"], name="companion_by_circle"),
        ),
        migrations.AddConstraint(
            model_name="checkpoint",
            constraint=models.UniqueConstraint(
                fields=("project", "identity"), name="checkpoint_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "category__in",
                        [
                            "Study",
                            "Disease Model Induction",
                            "Treatment",
                            "Outcome Assessment",
                            "Cohort",
                            "Experiment",
                        ],
                    )
                ),
                name="question_category_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(
                models.F("project"),
                django.db.models.functions.text.Lower("export_name"),
                name="export_name_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(("system", ""), ("retired", False), _connector="OR"),
                name="system_question_stays",
            ),
        ),
        migrations.AddConstraint(
            model_name="pastanswer",
            constraint=models.CheckConstraint(
                condition=models.Q(("ending__in", ["edited", "deleted", "mapped"])),
                name="pastanswer_ending_is_known",
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["question", "annotation"], name="answer_by_question"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(("value__isnull", True), ("mode_id", ""), _connector="OR"),
                name="value_or_mode",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("annotation", "position"), name="answer_position_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="questionversion",
            constraint=models.UniqueConstraint(
                fields=("question", "number"), name="question_version_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="reservation",
            constraint=models.UniqueConstraint(fields=("entry", "member"), name="reserved_once"),
        ),
        migrations.AddIndex(
            model_name="study",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["merged_into"],
                name="study_by_merge",
            ),
        ),
        migrations.AddIndex(
            model_name="study",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["search", "merged_into"],
                name="study_merged_by_search",
            ),
        ),
        migrations.AddIndex(
            model_name="study",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)),
                fields=["project", "number"],
                name="study_merged_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="study",
            constraint=models.UniqueConstraint(
                fields=("project", "number"), name="study_number_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="search",
            constraint=models.CheckConstraint(
                condition=models.Q(("source_kind__in", ["database", "register", "other"])),
                name="search_source_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="search",
            constraint=models.CheckConstraint(
                condition=models.Q(("published", True), ("removed", True), _negated=True),
                name="removed_search_is_hidden",
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("year__isnull", False)),
                fields=["search", "year"],
                name="citation_by_year",
            ),
        ),
        migrations.AddConstraint(
            model_name="citation",
            constraint=models.UniqueConstraint(
                fields=("search", "position"), name="citation_position_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="skip",
            constraint=models.UniqueConstraint(fields=("entry", "member"), name="skipped_once"),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["screening", "annotation"])),
                name="stage_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.CheckConstraint(
                condition=models.Q(("tiebreak__in", ["reviewer", "reconciler"])),
                name="stage_tiebreak_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.CheckConstraint(
                condition=models.Q(("reason_policy__in", ["optional", "required"])),
                name="stage_reason_policy_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="stage_name_once"),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("fed_by", None), ("fed_by__lt", models.F("id")), _connector="OR"
                ),
                name="stage_fed_by_an_earlier_one",
            ),
        ),
        migrations.AddConstraint(
            model_name="setaside",
            constraint=models.CheckConstraint(
                condition=models.Q(("cause__in", ["not_retrieved"])), name="setaside_cause_is_known"
            ),
        ),
        migrations.AddIndex(
            model_name="ruling",
            index=models.Index(fields=["stage", "decided_at", "id"], name="ruling_history"),
        ),
        migrations.AddIndex(
            model_name="ruling",
            index=models.Index(
                condition=models.Q(("imported", True)),
                fields=["member", "entry"],
                name="ruling_imported",
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.CheckConstraint(
                condition=models.Q(("verdict__in", ["include", "exclude"])),
                name="ruling_verdict_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.CheckConstraint(
                condition=models.Q(("verdict", "exclude"), ("reason", None), _connector="OR"),
                name="ruling_reason_only_to_exclude",
            ),
        ),
        migrations.AddConstraint(
            model_name="prioritisation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("stage",), name="one_prioritisation"
            ),
        ),
        migrations.AddIndex(
            model_name="poolentry",
            index=models.Index(
                condition=models.Q(("wanted__gt", 0)),
                fields=["stage", "taken_by", "rank"],
                name="entry_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="poolentry",
            index=models.Index(
                fields=["stage", "status", "in_pool", "study"], name="entry_by_status"
            ),
        ),
        migrations.AddIndex(
            model_name="poolentry",
            index=models.Index(
                condition=models.Q(("piloting", True)),
                fields=["stage", "rank"],
                name="entry_piloting",
            ),
        ),
        migrations.AddIndex(
            model_name="poolentry",
            index=models.Index(
                condition=models.Q(("pilot_round__gt", 0)),
                fields=["stage", "pilot_round"],
                name="entry_by_round",
            ),
        ),
        migrations.AddIndex(
            model_name="poolentry",
            index=models.Index(
                condition=models.Q(("named_for__gt", "")),
                fields=["stage", "named_for"],
                name="entry_named",
            ),
        ),
        migrations.AddIndex(
            model_name="poolentry",
            index=models.Index(
                condition=models.Q(("closed", True)), fields=["stage"], name="entry_closed"
            ),
        ),
        migrations.AddConstraint(
            model_name="poolentry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("status__in", ["unscreened", "partial", "conflict", "included", "excluded"])
                ),
                name="poolentry_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="poolentry",
            constraint=models.UniqueConstraint(fields=("stage", "study"), name="entry_once"),
        ),
        migrations.AddConstraint(
            model_name="poolentry",
            constraint=models.CheckConstraint(
                condition=models.Q(("in_pool", True), ("wanted", 0), _connector="OR"),
                name="wanted_only_in_pool",
            ),
        ),
        migrations.AddConstraint(
            model_name="pilot",
            constraint=models.UniqueConstraint(fields=("stage", "round"), name="pilot_round_once"),
        ),
        migrations.AddConstraint(
            model_name="pilot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("stage",), name="one_running_pilot"
            ),
        ),
        migrations.AddConstraint(
            model_name="owed",
            constraint=models.UniqueConstraint(
                fields=("stage", "member", "entry"), name="owed_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="observation",
            constraint=models.UniqueConstraint(
                fields=("checkpoint", "stage", "family"), name="observed_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="headwaycount",
            constraint=models.UniqueConstraint(
                fields=("stage", "member_id", "state", "completed", "taken"),
                name="headway_counted_once",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project", "at", "id"], name="event_by_time"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project", "kind", "at", "id"], name="event_by_kind"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["actor", "at", "id"], name="event_by_actor"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["stage", "at", "id"], name="event_by_stage"),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(
                fields=("operation_id", "project"), name="operation_once"
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["member", "stage", "decided_at"], name="decision_history"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("verdict", "include")),
                fields=["member", "stage", "decided_at"],
                name="decision_includes",
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("imported", True)),
                fields=["stage", "entry"],
                name="decision_imported",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(("verdict__in", ["include", "exclude"])),
                name="decision_verdict_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(("verdict", "exclude"), ("reason", None), _connector="OR"),
                name="decision_reason_only_to_exclude",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(fields=("entry", "member"), name="decided_once"),
        ),
        migrations.AddConstraint(
            model_name="deal",
            constraint=models.UniqueConstraint(fields=("stage", "search"), name="deal_once"),
        ),
        migrations.AddConstraint(
            model_name="closure",
            constraint=models.UniqueConstraint(
                condition=models.Q(("reopened_at", None)), fields=("stage",), name="closed_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("stage", "question"), name="assigned_once"),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                fields=["stage", "member", "status", "-saved_at", "id"], name="annotation_by_member"
            ),
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(
                condition=models.Q(("is_reconciliation", False)),
                fields=["stage", "status", "-saved_at", "id"],
                name="annotation_by_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["draft", "completed", "released"])),
                name="annotation_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                fields=("entry", "member", "is_reconciliation"), name="annotated_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_reconciliation", True)),
                fields=("entry",),
                name="reconciled_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("completed_at__isnull", False), ("status", "completed")),
                    models.Q(
                        models.Q(("status", "completed"), _negated=True), ("completed_at", None)
                    ),
                    _connector="OR",
                ),
                name="completed_at_fits_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="allocation",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["any", "percent", "number", "named", "none"])),
                name="allocation_kind_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="allocation",
            constraint=models.UniqueConstraint(fields=("stage", "member"), name="allocated_once"),
        ),
        migrations.AddIndex(
            model_name="studypair",
            index=models.Index(
                models.F("project"),
                models.F("state"),
                models.OrderBy(
                    models.ExpressionWrapper(
                        models.Q(("judged_at__isnull", False)), models.BooleanField()
                    )
                ),
                models.OrderBy(models.F("judged_at")),
                models.OrderBy(models.F("score"), descending=True),
                models.OrderBy(models.F("id")),
                name="pair_by_state",
            ),
        ),
        migrations.AddIndex(
            model_name="studypair",
            index=models.Index(fields=["judged_by", "judged_at", "id"], name="pair_by_judge"),
        ),
        migrations.AddConstraint(
            model_name="studypair",
            constraint=models.CheckConstraint(
                condition=models.Q(("state__in", ["open", "moot", "merged", "distinct"])),
                name="studypair_state_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="studypair",
            constraint=models.UniqueConstraint(fields=("first", "second"), name="paired_once"),
        ),
        migrations.AddConstraint(
            model_name="studypair",
            constraint=models.CheckConstraint(
                condition=models.Q(("first__lt", models.F("second"))), name="pair_in_order"
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "family__in",
                        ["project-screening", "membership-screening", "reviewer-screening"],
                    )
                ),
                name="tally_family_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("stage", "member_id", "family"), name="tally_once"
            ),
        ),
        migrations.AddIndex(
            model_name="updaterow",
            index=models.Index(fields=["batch", "outcome", "id"], name="update_row_by_outcome"),
        ),
        migrations.AddIndex(
            model_name="zipitem",
            index=models.Index(fields=["zip", "outcome", "position"], name="zip_item_by_outcome"),
        ),
        migrations.AddConstraint(
            model_name="zipitem",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "outcome__in",
                        [
                            "attached",
                            "doubtful",
                            "unmatched",
                            "repeated",
                            "unreadable",
                            "not_a_pdf",
                            "discarded",
                        ],
                    )
                ),
                name="zipitem_outcome_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="zipitem",
            constraint=models.UniqueConstraint(fields=("zip", "position"), name="zip_item_once"),
        ),
        migrations.AddIndex(
            model_name="headway",
            index=models.Index(
                fields=["stage", "state", "completed", "number"], name="headway_by_state"
            ),
        ),
    ]
