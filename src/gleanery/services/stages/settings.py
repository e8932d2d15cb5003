"""What an admin can set on a stage, read from a stage and checked before it is stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.core.screening.highlighting import is_keyword
from gleanery.core.screening.rule import PRESETS, Preset, Rule, Tiebreak, parse_ratio
from gleanery.core.text import clean_line, clean_text
from gleanery.models.stages import ReasonPolicy, Stage


@dataclass(frozen=True, slots=True)
class ReasonSetting:
    label: str
    id: int | None = None
    """Names an existing reason, which keeps its decisions under a new label."""

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True, slots=True)
class StageSettings:
    name: str = ""
    instructions: str = ""
    fed_by_id: int | None = None
    reconciler_ids: Sequence[int] = ()

    inclusion_criteria: str = ""
    exclusion_criteria: str = ""
    include_keywords: Sequence[str] = ()
    exclude_keywords: Sequence[str] = ()
    min_decisions: int = 2
    min_agreement: str | None = "1/3"
    tiebreak: Tiebreak = Tiebreak.REVIEWER
    reason_policy: ReasonPolicy = ReasonPolicy.OPTIONAL
    reasons: Sequence[ReasonSetting] = ()

    annotations_wanted: int = 2
    max_in_progress: int | None = None
    data_extraction: bool = False

    @property
    def rule(self) -> Rule:
        return Rule(self.min_decisions, parse_ratio(self.min_agreement), self.tiebreak)

    @property
    def preset(self) -> Preset | None:
        return next((preset for preset, rule in PRESETS.items() if rule == self.rule), None)


_OF_EVERY_STAGE = {"name", "instructions", "fed_by_id", "reconciler_ids"}
_OF_ANNOTATION = {"annotations_wanted", "max_in_progress", "data_extraction"}


def in_use(stage: Stage, settings: StageSettings) -> dict[str, object]:
    """Without those that mean nothing in a stage of its kind."""
    return {
        name: value
        for name, value in asdict(settings).items()
        if name in _OF_EVERY_STAGE or (name in _OF_ANNOTATION) != stage.is_screening
    }


def rule_settings(rule: Rule) -> dict[str, object]:
    ratio = None if rule.min_agreement is None else str(rule.min_agreement)
    return {"min_decisions": rule.min_decisions, "min_agreement": ratio, "tiebreak": rule.tiebreak}


def settings_of(stage: Stage) -> StageSettings:
    return StageSettings(
        name=stage.name,
        instructions=stage.instructions,
        fed_by_id=stage.fed_by_id,
        reconciler_ids=sorted(each.pk for each in stage.reconcilers.all() if not each.removed_at),
        inclusion_criteria=stage.inclusion_criteria,
        exclusion_criteria=stage.exclusion_criteria,
        include_keywords=stage.include_keywords,
        exclude_keywords=stage.exclude_keywords,
        min_decisions=stage.min_decisions,
        min_agreement=stage.min_agreement or None,
        tiebreak=Tiebreak(stage.tiebreak),
        reason_policy=ReasonPolicy(stage.reason_policy),
        reasons=[ReasonSetting(r.label, r.pk) for r in stage.reasons.all() if not r.retired],
        annotations_wanted=stage.annotations_wanted,
        max_in_progress=stage.max_in_progress,
        data_extraction=stage.data_extraction,
    )


def cleaned(settings: StageSettings) -> StageSettings:
    ratio = settings.rule.min_agreement
    reasons = _clean_reasons(settings.reasons)
    if settings.reason_policy is ReasonPolicy.REQUIRED and not reasons:
        detail = "Add at least one exclusion reason, or make reasons optional."
        raise Refusal(Code.INVALID_INPUT, detail, field="reason_policy")
    if not 1 <= settings.annotations_wanted <= limits.MIN_DECISIONS:
        detail = f"Ask for between 1 and {limits.MIN_DECISIONS} annotations of each study."
        raise Refusal(Code.INVALID_INPUT, detail, field="annotations_wanted")
    if settings.max_in_progress is not None and not 1 <= settings.max_in_progress <= 1000:
        detail = "Allow between 1 and 1,000 drafts, or leave it blank for any number."
        raise Refusal(Code.INVALID_INPUT, detail, field="max_in_progress")
    return replace(
        settings,
        name=clean_line(settings.name, "name", required=True),
        instructions=clean_text(settings.instructions, "instructions"),
        reconciler_ids=sorted(set(settings.reconciler_ids)),
        inclusion_criteria=clean_text(settings.inclusion_criteria, "inclusion_criteria"),
        exclusion_criteria=clean_text(settings.exclusion_criteria, "exclusion_criteria"),
        include_keywords=_clean_keywords(settings.include_keywords, "include_keywords"),
        exclude_keywords=_clean_keywords(settings.exclude_keywords, "exclude_keywords"),
        min_agreement=None if ratio is None else str(ratio),
        reasons=reasons,
    )


def _clean_keywords(typed: Sequence[str], field: str) -> list[str]:
    keywords = list(dict.fromkeys(filter(None, (clean_line(each, field) for each in typed))))
    if len(keywords) > limits.HIGHLIGHT_KEYWORDS:
        detail = f"A stage can highlight at most {limits.HIGHLIGHT_KEYWORDS} keywords on each side."
        raise Refusal(Code.LIMIT_EXCEEDED, detail, field=field)
    for keyword in keywords:
        if not is_keyword(keyword) or "*" in " ".join(w.rstrip("*") for w in keyword.split()):
            detail = f"In “{keyword}”, a * can stand only at the end of a word, as in random*."
            raise Refusal(Code.INVALID_INPUT, detail, field=field)
    return keywords


def _clean_reasons(typed: Sequence[ReasonSetting]) -> list[ReasonSetting]:
    if len(typed) > limits.EXCLUSION_REASONS:
        detail = f"A stage can offer at most {limits.EXCLUSION_REASONS} exclusion reasons."
        raise Refusal(Code.LIMIT_EXCEEDED, detail, field="reasons")
    reasons = [replace(r, label=clean_line(r.label, "reasons", required=True)) for r in typed]
    seen: set[object] = set()
    for reason in reasons:
        if reason.label.casefold() in seen or reason.id in seen:
            detail = f"The reason “{reason.label}” is listed twice. Keep one."
            raise Refusal(Code.INVALID_INPUT, detail, field="reasons")
        seen |= {reason.label.casefold(), reason.id} - {None}
    return reasons
