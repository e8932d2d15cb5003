"""The routes for calculations."""

from django.urls import include, path

from gleanery.web.calculations import changes, views

_calculation = [
    path("", views.follow_calculation, name="follow_calculation"),
    path("cancel/", views.cancel_calculation, name="cancel_calculation"),
]
urlpatterns = [
    path("projects/<uuid:project_id>/calculations/<int:job_id>/", include(_calculation)),
    path(
        "projects/<uuid:project_id>/changes/<int:job_id>/",
        changes.await_change,
        name="await_change",
    ),
]
