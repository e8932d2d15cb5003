import pytest

from tests.forms import Form
from tests.reconciling import candidates


@pytest.fixture
def form(cast):
    return Form(cast, studies=1)


@pytest.fixture
def pair(cast, form):
    return candidates(form, cast.reviewer, cast.second)
