"""What could be read in two ways is refused, and never guessed at."""

import pytest

from gleanery.core.errors import Code
from gleanery.core.forms.cells import fits_a_cell
from gleanery.core.forms.definitions import Control, Option, ResponseMode
from gleanery.core.forms.impact import Handling, Treatment
from gleanery.core.forms.responses import Response
from gleanery.core.forms.whole_form import Submitted
from gleanery.services.annotations.saving import save_whole_form
from tests.forms import DECIMAL, LIST, UNCLEAR, Form, options
from tests.refusals import refused


@pytest.fixture
def form(cast):
    return Form(cast, studies=1)


def test_a_cell_tells_apart_options_that_differ_only_in_capitals(form, mine):
    units = (Option("mM", "Millimolar"), Option("length", "mm"), Option("kg"))
    unit = form.ask("Unit", control=Control.DROPDOWN, options=units)
    for typed, value in (("mM", "mM"), ("mm", "length"), ("millimolar", "mM"), ("KG", "kg")):
        mine.set(unit, typed=typed)
        assert mine.response(unit).value == value
    with refused(Code.INVALID_ANSWER, "could mean"):
        mine.set(unit, typed="MM")


def test_a_label_that_two_suggestions_share_is_not_stored_as_free_text(form, mine):
    strains = (Option("a", "Wistar"), Option("b", "Wistar"))
    strain = form.ask("Strain", control=Control.AUTOCOMPLETE, options=strains)
    with refused(Code.INVALID_ANSWER, r"could mean “Wistar \(a\)” or “Wistar \(b\)”"):
        mine.set(strain, typed="Wistar")


def test_a_text_cell_is_not_read_as_an_option_that_its_question_once_had(form, mine):
    drug = form.ask("Drug", **options("iso"))
    mine.set(drug, "iso")
    form.edit(drug, control=Control.TEXTBOX, options=[], handling=Handling(Treatment.KEEP))
    mine.set(drug, typed="ISO")
    assert mine.response(drug).value == "ISO"


@pytest.mark.parametrize("typed", ["1,5", "1,000", "1 000", "1.000,5", "1\u202f000"])
def test_a_number_with_a_comma_or_a_gap_is_refused_with_the_cause(form, mine, typed):
    with refused(Code.INVALID_ANSWER, "separator between thousands"):
        mine.set(form.ask("Weight", **DECIMAL), typed)


def test_a_whole_form_read_before_a_question_was_asked_again_does_not_confirm_it(form, mine):
    dose = form.ask("Dose")
    version = mine.set(dose, "5").annotation.version
    form.edit(dose, text="Daily dose", reworded=True, handling=Handling(Treatment.ASK_AGAIN))
    answers = [Submitted(dose.id, {"value": "5"})]
    with refused(Code.STALE_WRITE):
        save_whole_form(mine.member, form.stage.pk, 1, answers, expected_version=version)


def test_a_list_whose_item_holds_a_semicolon_is_not_edited_as_a_cell(form):
    drugs = form.ask("Drugs", **LIST).definition
    assert fits_a_cell(drugs, Response(("ketamine", "xylazine")), {})
    assert not fits_a_cell(drugs, Response(("ketamine; xylazine",)), {})


def test_a_reason_does_not_follow_its_answer_to_the_mode_that_it_is_mapped_to(form, mine):
    vague = ResponseMode("vague", "Vague", requires_reason=True)
    dose = form.ask("Dose", response_modes=[UNCLEAR, vague])
    mine.set(dose, mode_id="vague", metadata={"_reason": "Two doses are given"})
    handling = Handling(Treatment.MAP, modes={"vague": "unclear"})
    form.edit(dose, response_modes=[UNCLEAR], handling=handling)
    assert mine.response(dose) == Response(mode_id="unclear")
