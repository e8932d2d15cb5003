"""The routes for reports."""

from django.urls import include, path

from gleanery.web.reports import changes, views

_report = [
    path("", views.follow_report, name="follow_report"),
    path("cancel/", views.cancel_report, name="cancel_report"),
]
urlpatterns = [
    path("projects/<uuid:project_id>/reports/<int:job_id>/", include(_report)),
    path(
        "projects/<uuid:project_id>/changes/<int:job_id>/",
        changes.await_change,
        name="await_change",
    ),
]
