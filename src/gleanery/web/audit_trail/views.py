"""The audit trail's page, and its downloads."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.views.decorators.http import require_safe

from gleanery.core.audit_trail.phrases import SUBJECTS
from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.models.projects import Member
from gleanery.services.access import require
from gleanery.services.audit_trail.finding import Filters
from gleanery.services.audit_trail.reading import read_trail, trail_download
from gleanery.services.stages.lookup import stages_of
from gleanery.web.forms import offer
from gleanery.web.pages import acting, project_page

_KINDS = [
    (subject, [(kind, phrase[0].upper() + phrase[1:]) for kind, phrase in kinds.items()])
    for subject, kinds in SUBJECTS.items()
]


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class FilterForm(forms.Form):
    member_id = forms.TypedChoiceField(label="Person", required=False, coerce=int, empty_value=None)
    kind = forms.CharField(
        label="What they did",
        required=False,
        widget=forms.Select(choices=[("", "Anything"), *_KINDS]),
    )
    stage_id = forms.TypedChoiceField(label="Stage", required=False, coerce=int, empty_value=None)
    study = forms.IntegerField(label="Study number", required=False, min_value=1)
    since, until = _day("First day"), _day("Last day")
    reveal = forms.BooleanField(label="Reveal studies that I may yet decide", required=False)

    def __init__(self, query: QueryDict, actor: Member) -> None:
        super().__init__(query)
        require(actor, Right.MANAGE)
        members = actor.project.members.order_by("user__name", "pk").select_related("user")
        people = [(m.pk, m.user.name + " (not on the team)" * bool(m.removed_at)) for m in members]
        stages = [(each.pk, each.name) for each in stages_of(actor)]
        for name, choices in (("member_id", people), ("stage_id", stages)):
            offer(self, name, [("", "Any"), *choices])


@require_safe
def trail(request: HttpRequest, project_id: UUID) -> HttpResponse:
    actor = acting(request, project_id)
    form, stretch = FilterForm(request.GET, actor), None
    if form.is_valid():
        try:
            cursor = request.GET.get("cursor", "")
            stretch = read_trail(actor, Filters(**form.cleaned_data), cursor=cursor)
        except Refusal as refusal:
            form.add_error("study" if refusal.code is Code.NOT_FOUND else None, refusal.detail)
    return project_page(request, actor, "audit_trail/trail.html", form=form, stretch=stretch)


@require_safe
def export(request: HttpRequest, project_id: UUID, ending: str) -> StreamingHttpResponse:
    actor = acting(request, project_id)
    form = FilterForm(request.GET, actor)
    if not form.is_valid():
        raise Refusal(Code.INVALID_INPUT, "Choose the filters again on the audit trail’s page.")
    return trail_download(actor, Filters(**form.cleaned_data), ending)
