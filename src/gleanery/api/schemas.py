"""The shapes that every topic shares. JSON is camelCase; Python stays snake_case."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator
from pydantic.alias_generators import to_camel

from gleanery.core import limits
from gleanery.core.errors import Code, Refusal
from gleanery.services.paging import Paging

T = TypeVar("T")

OnceRead = Annotated[T | None, BeforeValidator(lambda stored: stored or None)]
"""A JSON column that is empty until a job has read the file."""
RefusalOut = Annotated[
    dict[str, Any] | None, BeforeValidator(lambda refusal: refusal and refusal.as_problem())
]


class In(BaseModel):
    """A misspelt key is refused, never ignored."""

    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")

    def mentioned(self) -> dict[str, Any]:
        """The fields that the request named: an update keeps all others."""
        return {name: getattr(self, name) for name in self.model_fields_set}


class Out(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, from_attributes=True)


class PageQuery(In):
    page: int = Field(1, ge=1)
    page_size: int = Field(50, ge=1, le=limits.PAGE_SIZE)

    @field_validator("*")
    @classmethod
    def _within_any_id(cls, value: object, field: ValidationInfo) -> object:
        """SQLite cannot even look for a larger number."""
        is_id = str(field.field_name).endswith("_id")
        if is_id and isinstance(value, int) and abs(value) >= 2**63:
            raise Refusal(Code.NOT_FOUND, "Nothing has such an id.", field=str(field.field_name))
        return value

    @property
    def paging(self) -> Paging:
        return Paging(self.page, self.page_size)


class PageOf(Out, Generic[T]):
    items: list[T]
    total: int
    page: int
    page_size: int
    page_count: int


class LongPageOf(Out, Generic[T]):
    items: list[T]
    total: int | None = Field(description="Null while the list goes on well beyond this page.")
    page: int
    page_size: int
    page_count: int | None
