"""Lists of studies, which are too long to be counted or paged through from the start."""

from typing import Generic, TypeVar

from pydantic import Field

from gleanery.api.schemas import Out, PageQuery
from gleanery.services.paging import Place

T = TypeVar("T")


class StretchQuery(PageQuery):
    after: int | None = Field(
        None, ge=0, lt=2**31, description="Begin after this study number: the last `nextAfter`."
    )
    count: bool = Field(
        False, description="Give `total` and a full page, even if that reads every study."
    )

    @property
    def place(self) -> Place:
        return Place(after=self.after, count=self.count)


class StretchOf(Out, Generic[T]):
    items: list[T]
    total: int | None = Field(description="Of the whole list. Null if it was not counted.")
    page: int
    page_size: int
    page_count: int | None
    next_after: int | None = Field(
        description="Null only on the last page. A short or empty page need not be the last."
    )
