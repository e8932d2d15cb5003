"""Queries that are turned into SQL once, for the requests that a team sends all day.

Django takes five times as long to build and compile a small query as the database takes to run it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from inspect import signature
from itertools import count
from typing import Any, Generic, Protocol, TypeVar, TypeVarTuple
from uuid import UUID

from django.db import connections, models
from django.db.models.query import ModelIterable, get_related_populators

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")

_FIELDS: dict[type, "models.Field[Any, Any]"] = {
    int: models.BigIntegerField(),
    str: models.TextField(),
    UUID: models.UUIDField(),
}
_SHAPES = 32
_PAST_ANY_ID = 2**63


class Query(Protocol[*Arguments, Row]):
    def __call__(self, *arguments: *Arguments, using: str = "default") -> list[Row]: ...


def prepared(
    build: Callable[[*Arguments], "models.QuerySet[Any, Row]"],
) -> Query[*Arguments, Row]:
    """Decorates a function that returns models, or the tuples of a plain `values_list`.

    Each parameter is an int, a str, a UUID or a list of ints. The function gets stand-ins for them,
    so it may only ask that a column equal one, and whatever else it reads is read once.
    """
    kinds = [each.annotation for each in signature(build).parameters.values()]

    @lru_cache(_SHAPES)
    def statement_for(using: str, *lengths: int | None) -> _Statement[Row]:
        places = count()
        stand_ins: Any = [
            [_Place(next(places), int) for _ in range(length)]
            if length
            else _Place(next(places), kind)
            for kind, length in zip(kinds, lengths, strict=True)
        ]
        return _Statement(build(*stand_ins).using(using))

    def run(*arguments: *Arguments, using: str = "default") -> list[Row]:
        lengths = [len(each) if isinstance(each, list) else None for each in arguments]
        values = [v for each in arguments for v in (each if isinstance(each, list) else [each])]
        return [] if 0 in lengths else statement_for(using, *lengths).run(values)

    return run


class _Place(models.Expression):
    """Stands for a value until the statement is run."""

    def __init__(self, index: int, kind: type) -> None:
        super().__init__(_FIELDS[kind])
        self.index = index

    def as_sql(self, *_: object) -> tuple[str, list[Any]]:  # type: ignore[override]
        return "%s", [self]


class _Statement(Generic[Row]):
    """Nothing in it changes after it is made, so all threads share it."""

    def __init__(self, queryset: "models.QuerySet[Any, Row]") -> None:
        self._compiler: Any = queryset.query.get_compiler(queryset.db)
        self._sql, self._parameters = self._compiler.as_sql()
        self._converters = self._compiler.get_converters([c for c, *_ in self._compiler.select])
        self._makes_models = queryset._iterable_class is ModelIterable
        if self._makes_models:
            info, columns = self._compiler.klass_info, self._compiler.select
            self._own = slice(info["select_fields"][0], info["select_fields"][-1] + 1)
            self._names = [column.target.attname for column, *_ in columns[self._own]]
            self._related = get_related_populators(info, columns, queryset.db)  # type: ignore[call-arg]

    def run(self, values: Sequence[object]) -> list[Any]:
        connection = connections[self._compiler.using]
        # SQLite cannot be sent so large a number, and NULL equals no row either.
        values = [None if isinstance(v, int) and abs(v) >= _PAST_ANY_ID else v for v in values]
        parameters = [
            each.output_field.get_db_prep_value(values[each.index], connection)
            if isinstance(each, _Place)
            else each
            for each in self._parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self._sql, parameters)
            rows = self._compiler.apply_converters(cursor.fetchall(), self._converters)
        return list(self._models(rows) if self._makes_models else map(tuple, rows))

    def _models(self, rows: Iterator[list[Any]]) -> Iterator[models.Model]:
        compiler = self._compiler
        for row in rows:
            made = compiler.query.model.from_db(compiler.using, self._names, row[self._own])
            for related in self._related:
                related.populate(row, made)
            for name, at in compiler.annotation_col_map.items():
                setattr(made, name, row[at])
            yield made
