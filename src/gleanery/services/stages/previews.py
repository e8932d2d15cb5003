"""What a new rule or pool would do to a stage and to those after it, before it is saved."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from gleanery.core.errors import Code, Refusal
from gleanery.core.roles import Right
from gleanery.core.screening.rule import Tiebreak
from gleanery.core.statistics.counting import TOTALS
from gleanery.core.statistics.figures import StageFigures
from gleanery.models.projects import Member
from gleanery.models.screening import Withdrawal
from gleanery.models.stages import Stage
from gleanery.services.access import require
from gleanery.services.calculations.asking import Kind
from gleanery.services.calculations.sizes import begun_in
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.lookup import require_feeder, screening_stage_of, with_later_stages
from gleanery.services.stages.pools import has_work
from gleanery.services.stages.settings import StageSettings, cleaned, settings_of
from gleanery.services.statistics.reading import stage_figures
from gleanery.services.statistics.source import Source
from gleanery.services.studies.lookup import study_count

SHAPING = ("fed_by_id", "min_decisions", "min_agreement", "tiebreak")


@dataclass(frozen=True, slots=True)
class Shaping:
    """The settings in `SHAPING`."""

    fed_by_id: int | None
    min_decisions: int
    min_agreement: str | None
    tiebreak: Tiebreak


@dataclass(frozen=True, slots=True)
class Affected:
    pk: int
    name: str
    is_screening: bool
    is_closed: bool


@dataclass(frozen=True, slots=True)
class Effect:
    """Of an annotation stage's figures, only the pool says anything."""

    stage: Affected
    before: StageFigures
    after: StageFigures


@dataclass(frozen=True, slots=True)
class ChangePreview:
    token: str
    effects: list[Effect]


def preview_change(actor: Member, stage_id: int, **values: Any) -> ChangePreview:
    """`values` are `StageSettings`. The token outlasts further decisions, but no stage's edit."""
    require(actor, Right.MANAGE)
    stage = screening_stage_of(actor, stage_id)
    settings = cleaned(replace(settings_of(stage), **values))
    return CHANGE.ask(actor, stage_id, Shaping(*(getattr(settings, n) for n in SHAPING))).result


def effects_size(stage: Stage) -> int:
    """Each later stage's pool is worked out from the votes again."""
    stages = with_later_stages(stage)
    read = [each for each in (stage.fed_by, *stages) if each and each.is_screening]
    left = study_count(stage.project_id) if any(each.is_closed for each in stages) else 0
    return sum(map(begun_in, read)) * len(stages) + left


def _size(actor: Member, stage_id: int, settings: Shaping) -> int:
    require(actor, Right.MANAGE)
    stage = screening_stage_of(actor, stage_id)
    require_feeder(actor, stage, settings.fed_by_id)
    stage.fed_by_id = settings.fed_by_id or stage.fed_by_id
    return effects_size(stage)


def _foreseen(actor: Member, stage_id: int, settings: Shaping) -> ChangePreview:
    require(actor, Right.MANAGE)
    stage = screening_stage_of(actor, stage_id)
    require_feeder(actor, stage, settings.fed_by_id)
    token = _token(stage, settings)
    stage.fed_by_id, stage.min_decisions = settings.fed_by_id, settings.min_decisions
    stage.min_agreement, stage.tiebreak = settings.min_agreement or "", settings.tiebreak
    with snapshot() as database:
        return ChangePreview(token, effects_of(stage, database))


CHANGE = Kind(_foreseen, _size)


def effects_of(stage: Stage, database: str, withdrawal: Withdrawal | None = None) -> list[Effect]:
    """Of saving `stage` as it is given, and the withdrawal if there is one."""
    stages, source = with_later_stages(stage, database), Source(stage.project_id, database)
    before = [
        stage_figures(each, database)
        if each.is_screening
        else StageFigures.of(source.sheet(each.pk, TOTALS))
        for each in stages
    ]
    source.suppose(stages, withdrawal)
    return [
        Effect(
            Affected(each.pk, each.name, each.is_screening, each.is_closed),
            figures,
            StageFigures.of(source.sheet(each.pk, TOTALS)),
        )
        for each, figures in zip(stages, before, strict=True)
    ]


def needs_preview(stage: Stage, settings: StageSettings) -> bool:
    reshaped = _shape(settings) != _shape(settings_of(stage))
    return reshaped and stage.is_screening and has_work(stage)


def require_previewed(stage: Stage, settings: StageSettings, token: str) -> None:
    if token != _token(stage, settings):
        detail = (
            "This stage has decisions, so a new rule or pool needs a preview of its effect, "
            "made after the last change to any stage. Nothing was saved."
        )
        raise Refusal(Code.PREVIEW_OUTDATED, detail, field="preview")


def _shape(settings: StageSettings | Shaping) -> list[str]:
    return [str(getattr(settings, name)) for name in SHAPING]


def _token(stage: Stage, settings: StageSettings | Shaping) -> str:
    versions = Stage.objects.filter(project_id=stage.project_id).values_list("pk", "version")
    return sha256(repr((stage.pk, _shape(settings), list(versions))).encode()).hexdigest()
