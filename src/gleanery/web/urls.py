"""The routes of every topic's pages."""

from django.urls import include, path

_TOPICS = (
    "accounts",
    "projects",
    "overview",
    "searches",
    "studies",
    "duplicates",
    "study_updates",
    "decision_import",
    "stages",
    "screening",
    "pilots",
    "allocation",
    "ranking",
    "stopping",
    "full_texts",
    "statistics",
    "questions",
    "question_import",
    "annotations",
    "reconciliation",
    "exports",
    "parcels",
    "audit_trail",
    "investigations",
    "prisma",
    "calculations",
)

urlpatterns = [path("", include(f"gleanery.web.{topic}.urls")) for topic in _TOPICS]
