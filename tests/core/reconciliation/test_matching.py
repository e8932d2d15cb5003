"""Which labels are taken for one branch."""

import pytest

from gleanery.core.reconciliation.matching import Likeness, matches


def labelled(*labels, facts=()):
    return {at: Likeness(label, frozenset(facts)) for at, label in enumerate(labels)}


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (["stroke", "sham"], ["sham surgery", "stroke by clot"], {0: 1, 1: 0}),
        (["drug group", "drug"], ["drug"], {0: 1}),
        (["drug"], ["saline group"], {}),
        ([""], ["drug"], {}),
    ],
)
def test_a_label_matches_a_fuller_one_unless_a_closer_one_is_there(left, right, expected):
    assert matches(labelled(*left), labelled(*right)) == expected


def test_a_fuller_label_does_not_outweigh_different_answers():
    assert (
        matches(labelled("stroke", facts=["no"]), labelled("sham for stroke", facts=["yes"])) == {}
    )
