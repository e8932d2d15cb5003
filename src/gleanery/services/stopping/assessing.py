"""Testing whether a stage's screening may stop."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256

from django.utils.module_loading import import_string

from gleanery.core.stopping.history import Aim, Evidence, History, Point
from gleanery.core.stopping.wording import sentence
from gleanery.models.projects import Member
from gleanery.models.stages import Stage
from gleanery.models.stopping import Closure
from gleanery.services.calculations.asking import Kind
from gleanery.services.calculations.sizes import begun_in
from gleanery.services.snapshots import snapshot
from gleanery.services.stages.fences import require_unfenced
from gleanery.services.stages.lookup import screening_stage_of
from gleanery.services.statistics.reading import require_sees_team
from gleanery.services.stopping.histories import history_of


@dataclass(frozen=True, slots=True)
class Assessment:
    pool: int
    curve: list[Point]
    evidence: Evidence | None
    """None while the stage is closed, when nothing is drawn from what it left."""
    token: str
    """Closing needs it. It outlasts further excludes, unless they change the test's answer."""

    @property
    def is_closed(self) -> bool:
        return self.evidence is None

    @property
    def sentence(self) -> str | None:
        return sentence(self.evidence) if self.evidence else None


def assess(actor: Member, stage_id: int, aim: Aim) -> Assessment:
    """It tells nothing of anyone's decision on an open study, so blinding holds."""
    screening_stage_of(actor, stage_id)
    require_sees_team(actor)
    with snapshot() as database:
        stage = unfenced_stage(stage_id, database)
        return assessment_of(stage, history_of(stage, database), aim, database)


def history_size(stage: Stage) -> int:
    """A fed stage also reads its feeders' work on its pool, and has an entry for all of that."""
    return begun_in(stage) + (history_size(stage.fed_by) if stage.fed_by else 0)


def _size(actor: Member, stage_id: int, aim: Aim) -> int:
    stage = screening_stage_of(actor, stage_id)
    require_sees_team(actor)
    return history_size(stage)


STOPPING = Kind(assess, _size)


def unfenced_stage(stage_id: int, database: str) -> Stage:
    stage = Stage.objects.using(database).get(pk=stage_id)
    if stage.fence_id:
        require_unfenced(stage.project_id, database)
    return stage


def assessment_of(stage: Stage, history: History, aim: Aim, database: str) -> Assessment:
    if stage.is_closed:
        return Assessment(history.pool, history.curve(), None, "")
    evidence = weigher()(history, aim)
    closures = Closure.objects.using(database).filter(stage=stage).count()
    state = (stage.pk, stage.version, closures, aim, evidence.pool, evidence.included)
    token = sha256(repr((*state, evidence.is_met)).encode()).hexdigest()
    return Assessment(history.pool, history.curve(), evidence, token)


def weigher() -> Callable[[History, Aim], Evidence]:
    # Named, not imported: it brings scipy.
    weigh: Callable[[History, Aim], Evidence] = import_string(
        "gleanery.core.stopping.weighing.weigh"
    )
    return weigh
