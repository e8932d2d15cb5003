"""The routes for stages."""

from django.urls import include, path

from gleanery.web.stages import views

_stages = [
    path("new/<slug:kind>/", views.new_stage, name="new_stage"),
    path("<int:stage_id>/settings/", views.stage_settings, name="stage_settings"),
    path("<int:stage_id>/preview/<int:calculation_id>/", views.preview, name="stage_preview"),
    path("<int:stage_id>/delete/", views.delete_stage, name="delete_stage"),
    path("<int:stage_id>/withdraw/", views.deciders, name="deciders"),
    path("<int:stage_id>/withdraw/<int:member_id>/", views.withdraw, name="withdraw_decisions"),
]
urlpatterns = [path("projects/<uuid:project_id>/stages/", include(_stages))]
