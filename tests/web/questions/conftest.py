import pytest

from tests.web.questions.designer import Designer


@pytest.fixture
def designer(cast, form):
    return Designer(cast)
