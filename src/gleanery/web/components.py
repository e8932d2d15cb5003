"""The template tags for shared components. They are built in: no template needs to load them."""

from typing import Any

from django import template
from django.template.context import Context
from django.templatetags.static import static
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from gleanery.core import limits, text
from gleanery.core.full_texts.reading import too_large
from gleanery.core.screening.abstracts import sections
from gleanery.core.screening.highlighting import highlight
from gleanery.core.study_updates.fields import as_text, label_of
from gleanery.models.projects import Project
from gleanery.models.stages import Stage
from gleanery.models.studies import Study
from gleanery.services.paging import Page, Stretch

register = template.Library()
register.filter(sections)
register.filter("field_label", label_of)
register.filter("field_text", as_text)

_TONES = {
    "include": "success",
    "included": "success",
    "exclude": "danger",
    "excluded": "danger",
    "conflict": "warning",
    "partial": "info",
}
_STATUS_WORDS = {
    "partial": "Partly screened",
    "unscreened": "Not started",
    "not_screened": "Not screened",
}


@register.simple_tag
def icon(name: str) -> str:
    """Decoration only: the words beside it carry the meaning. Names are in static/icons.svg."""
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"></use></svg>',
        static("icons.svg"),
        name,
    )


@register.filter
def counted(number: int, nouns: str) -> str:
    """`{{ n|counted:"study,studies" }}`."""
    return text.counted(number, *nouns.split(","))


@register.filter
def at(mapping: Any, key: str) -> Any:
    return mapping.get(key)


@register.inclusion_tag("components/pager.html", takes_context=True)
def pager(context: Context, page: Page[Any]) -> dict[str, Any]:
    return {"page": page, "query": context["request"].GET}


@register.inclusion_tag("components/stretch_pager.html", takes_context=True)
def stretch_pager(context: Context, page: Stretch[Any]) -> dict[str, Any]:
    return {"page": page, "query": context["request"].GET}


@register.inclusion_tag("components/meter.html")
def meter(value: int, total: int, label: str) -> dict[str, Any]:
    return {"value": value, "total": max(total, 1), "label": label}


@register.inclusion_tag("components/moment.html")
def moment(at: Any) -> dict[str, Any]:
    return {"at": at}


@register.inclusion_tag("full_texts/attach.html")
def attach_button(project: Project, study: Study | None) -> dict[str, Any]:
    """Without a study, a script says which one it is for."""
    limit = {"bytes": limits.PDF_BYTES, "detail": too_large().detail}
    return {"project": project, "study": study, "pdf_limit": limit}


@register.simple_tag
def badge(value: str, prefix: str = "") -> str:
    """A verdict or a status."""
    words = _STATUS_WORDS.get(value, value.capitalize())
    return format_html('<span class="badge {}">{}{}</span>', _TONES.get(value, ""), prefix, words)


@register.filter
def highlighted(content: str, stage: Stage | str | None) -> str:
    """With the keywords of `stage` marked, if there is one."""
    if not isinstance(stage, Stage):
        return escape(content)
    pieces = highlight(content, stage.include_keywords, stage.exclude_keywords)
    return mark_safe(
        "".join(
            f'<mark class="{side}">{escape(piece)}</mark>' if side else escape(piece)
            for piece, side in pieces
        )
    )


@register.filter(is_safe=True)
def dotted(lines: str) -> str:
    return lines.replace("\n", " · ")
