"""Questions, their versions, annotations and answers."""

from gleanery.models.forms import annotations, headway, questions, reconciliation  # noqa: F401
