"""Which cohort is the control of each treated one: from the control flags, or as a person chose."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from gleanery.core.exports.units import Units
from gleanery.core.outcomes.series import Series

MODELS, TREATMENTS = "cohort_disease_models", "cohort_treatments"


class Contrast(StrEnum):
    """What two cohorts differ in."""

    TREATMENT = "treatment"
    MODEL = "disease_model"


class Pairing(StrEnum):
    PROPOSED = "proposed"
    CONFIRMED = "confirmed"
    UNCONFIRMED = "unconfirmed"
    NO_CONTROL = "no_control"


@dataclass(frozen=True, slots=True)
class Choice:
    control_id: UUID | None
    """The control's series, or None if there is to be no comparison."""
    basis: str
    """That of the pair when it was chosen."""


@dataclass(frozen=True, slots=True)
class Arm:
    """A cohort's data on one outcome in one experiment, and what the cohort was given.

    In a contrast of disease models, the models and the treatments change places.
    """

    series: Series
    background: frozenset[UUID]
    """Its disease models, which its control must share."""
    active: frozenset[UUID]
    """Its treatments that are not flagged as controls."""
    controls: frozenset[UUID]
    is_known: bool
    """False if a link or a flag has a response mode, or the flag was not asked."""
    may_be_treated: bool
    """Its treatments are given as a response mode, such as not reported."""

    @property
    def is_treated(self) -> bool:
        return bool(self.active) or self.may_be_treated

    def differs_from(self, other: "Arm") -> bool:
        return self.active != other.active or self.may_be_treated != other.may_be_treated

    def could_control(self, treated: "Arm") -> bool:
        is_comparator = bool(self.controls) or not self.active
        return (
            is_comparator and self.background == treated.background and self.active < treated.active
        )


@dataclass(frozen=True, slots=True)
class Pair:
    contrast: Contrast
    treated: Arm
    others: Sequence[Arm]
    """The experiment's other cohorts that have data on the outcome."""
    basis: str
    """Changes when the arms do, and a choice made on another basis no longer holds."""
    choice: Choice | None

    @property
    def id(self) -> UUID:
        return self.treated.series.id

    @property
    def version(self) -> str:
        return _digest(self.basis, self.choice)

    @property
    def pairing(self) -> Pairing:
        if self.choice and self.choice.basis == self.basis:
            return Pairing.CONFIRMED if self.choice.control_id else Pairing.NO_CONTROL
        if not self.others:
            return Pairing.NO_CONTROL
        return Pairing.UNCONFIRMED if self.doubt else Pairing.PROPOSED

    @property
    def candidates(self) -> list[Arm]:
        return [each for each in self.others if each.could_control(self.treated)]

    @property
    def doubt(self) -> str:
        """Why the flags do not settle it; empty if they do."""
        candidates = self.candidates
        if self.choice and self.choice.basis != self.basis:
            return "The cohorts have changed since this was confirmed."
        if not all(each.is_known for each in (self.treated, *self.others)):
            return "A cohort's models, treatments or control flags are not known."
        if len(candidates) > 1:
            return "More than one cohort could be the control."
        if not candidates or not candidates[0].controls:
            if self.contrast is Contrast.MODEL:
                return "No cohort with the same treatments has a fitting control model."
            return "No cohort with the same disease models has a fitting control treatment."
        return ""

    @property
    def control(self) -> Arm | None:
        if self.pairing is Pairing.PROPOSED:
            return self.candidates[0]
        if self.choice and self.pairing is Pairing.CONFIRMED:
            return next(each for each in self.others if each.series.id == self.choice.control_id)
        return None


def pairs_in(units: Units, choices: Mapping[UUID, Choice]) -> Iterator[Pair]:
    """One for each treated cohort of each experiment, on each outcome that it has data on.

    An untreated cohort with a disease model has one too, beside any cohort with other models.
    So a series is the first of one pair at most, and can give that pair its id.
    """
    groups: dict[tuple[UUID, UUID], list[Series]] = defaultdict(list)
    for series in units.series():
        if series.cohort_id and series.outcome_id:
            groups[series.experiment_id, series.outcome_id].append(series)
    for key, group in groups.items():
        paired: set[UUID] = set()
        for contrast in Contrast:
            arms = [_arm(units, each, contrast) for each in group]
            basis = _digest(key, sorted(map(_design, arms)))
            for arm in arms:
                others = [a for a in arms if a.series.cohort_id != arm.series.cohort_id]
                is_wanted = contrast is Contrast.TREATMENT or any(map(arm.differs_from, others))
                if arm.is_treated and is_wanted and arm.series.id not in paired:
                    paired.add(arm.series.id)
                    yield Pair(contrast, arm, others, basis, choices.get(arm.series.id))


def _arm(units: Units, series: Series, contrast: Contrast) -> Arm:
    cohort = series.cohort_id
    varied, alike = (TREATMENTS, MODELS) if contrast is Contrast.TREATMENT else (MODELS, TREATMENTS)
    flags = {each: units.is_control(each) for each in units.linked(cohort, varied)}
    has_mode = any(units.response(cohort, alias).mode_id for alias in (MODELS, TREATMENTS))
    return Arm(
        series,
        frozenset(units.linked(cohort, alike)),
        frozenset(each for each, flag in flags.items() if not flag),
        frozenset(each for each, flag in flags.items() if flag),
        is_known=not has_mode and None not in flags.values(),
        may_be_treated=bool(units.response(cohort, varied).mode_id),
    )


def _design(arm: Arm) -> str:
    given = [sorted(each) for each in (arm.background, arm.active, arm.controls)]
    return _digest(arm.series.id, arm.series.cohort_id, given, arm.is_known)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]
