"""Forms collect and show. Services validate, and their refusals land on the field at fault."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from gleanery.core.errors import Code, Refusal

F = TypeVar("F", bound=forms.Form)


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def form_for(request: HttpRequest, form_class: type[F], **options: Any) -> F:
    """Filled from a POST; otherwise unbound, and so not valid."""
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **options)
    return form_class(**options)


def offer(form: forms.Form, name: str, choices: Iterable[tuple[Any, str]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = list(choices)


def long_text(label: str, *, rows: int = 4, help_text: str = "") -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows})
    return forms.CharField(label=label, required=False, widget=widget, help_text=help_text)


@contextmanager
def refusals_shown_on(form: forms.Form) -> Iterator[None]:
    """Lets the view fall through to render the form again, with all that was typed."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code in (Code.NOT_FOUND, Code.FORBIDDEN):
            raise
        shown = refusal.field in form.fields and not form[refusal.field].is_hidden
        form.add_error(refusal.field if shown else None, refusal.detail)
        if refusal.code is Code.STALE_WRITE and "version" in refusal.facts:
            # The person has now been told what changed, so saving again is their choice.
            form.data = {**dict(_typed(form)), "version": refusal.facts["version"]}


def _typed(form: forms.Form) -> Iterator[tuple[str, Any]]:
    return ((field.html_name, field.data) for field in form)
