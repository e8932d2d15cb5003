"""A parcel's rows as this instance stores them. Nothing in them is believed until it is checked."""

import json
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime
from functools import cache, partial
from typing import Any
from uuid import UUID

from django.db import models

from gleanery.core.parcels.file import Manifest, Row, damaged, too_new
from gleanery.core.parcels.naming import uuid_named
from gleanery.core.parcels.numbering import GONE
from gleanery.core.references import translated
from gleanery.services.parcels.references import ANSWER_TABLES, REFERS_TO, references_in, shapes_of
from gleanery.services.parcels.tables import Table, target_of

MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
_TYPES: dict[type, tuple[type, ...]] = {
    models.BooleanField: (bool,),
    models.IntegerField: (int,),
    models.FloatField: (float, int),
    models.CharField: (str,),
    models.TextField: (str,),
}
_YEARS = range(1000, 9000)
_json_text = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode

_Read = Callable[[Any], Any]
"""Checks one column's value, and gives it as the model has it."""


class Reader:
    """Row n of a table gets the n-th id of a block that nobody else can use."""

    def __init__(self, project_id: UUID, manifest: Manifest, bases: Mapping[str, int]) -> None:
        self._project_id, self._manifest, self._bases = project_id, manifest, bases
        self._columns = cache(self._columns_of)

    def values(self, table: Table, number: int, row: Row) -> Row:
        """By field name. A column that an earlier version lacked has its default."""
        if not row.keys() <= table.carried.keys():
            raise too_new(self._manifest.program)
        values: Row = {}
        try:
            for name, field, read in self._columns(table):
                if name in row:
                    value = row[name]
                    values[name] = None if value is None and field.null else read(value)
                elif name in table.carried and not (field.has_default() or field.null):
                    raise ValueError("it is missing")
                else:
                    values[name] = field.get_default()
            for name, shape in shapes_of(table.name, values).items():
                if name in row:
                    values[name] = translated(shape, values[name], self)
            if table.name in ANSWER_TABLES and isinstance(values[name := "value"], dict):
                values[name] = references_in(values[name][REFERS_TO], self)
        except MALFORMED as error:
            raise damaged(f"{name} in row {number} of {table.name} is wrong: {error}") from error
        return values

    def row(self, table: str, value: Any) -> int:
        pk = self.through(table, value)
        return GONE if value == GONE else pk

    def through(self, table: str, value: Any) -> int:
        if type(value) is not int or not 0 <= value <= self._manifest.tables.get(table, 0):
            raise ValueError(f"it points to no {table} in the parcel")
        return self._bases.get(table, 0) + value

    def uuid(self, value: str, table: str = "") -> str:
        return str(uuid_named(value, self._project_id))

    def hex(self, value: str) -> str:
        return uuid_named(value, self._project_id).hex

    def _columns_of(self, table: Table) -> list[tuple[str, Any, _Read]]:
        return [(name, field, self._read_of(field)) for name, field in table.fields.items()]

    def _read_of(self, field: Any) -> _Read:
        """The database then sees to it that a key's row exists."""
        if field.name == "file":
            return partial(_typed, (bool,))
        if field.is_relation and isinstance(field.target_field, models.IntegerField):
            return partial(self.row, target_of(field))
        if field.is_relation and target_of(field) == "project":
            return lambda _: self._project_id
        if field.is_relation or isinstance(field, models.UUIDField):
            return partial(uuid_named, project_id=self._project_id)
        if isinstance(field, models.DateTimeField):
            return _moment
        if isinstance(field, models.DateField):
            return date.fromisoformat
        if isinstance(field, models.JSONField):
            return partial(_json, (type(field.get_default()),) if field.has_default() else ())
        return _scalar_in(field)


def _moment(value: Any) -> datetime:
    moment = datetime.fromisoformat(value)
    if moment.tzinfo is None or moment.year not in _YEARS:
        raise ValueError("it is no moment")
    return moment.astimezone(UTC)


def _json(types: tuple[type, ...], value: Any) -> Any:
    _require_storable(_json_text(value), escaped=True)
    return _typed(types, value) if types else value


def _scalar_in(field: Any) -> _Read:
    types = next(types for kind, types in _TYPES.items() if isinstance(field, kind))
    is_text, is_whole, kind = types == (str,), types == (int,), type(field).__name__
    longest, bits = field.max_length, 63 if "Big" in kind else 15 if "Small" in kind else 31
    known = {field.default, *dict(field.choices)} if field.choices else None

    def read(value: Any) -> Any:
        _typed(types, value)
        if is_text and value:
            _require_storable(value, escaped=False)
            if longest and len(value) > longest:
                raise ValueError("it is too long")
        elif is_whole and abs(value) >> bits:
            raise ValueError("it is too large")
        if known and value not in known:
            raise ValueError(f"this Gleanery does not know {value!r}")
        return value

    return read


def _typed(types: tuple[type, ...], value: Any) -> Any:
    if type(value) not in types:
        raise TypeError(f"it is not of type {types[0].__name__}")
    return value


def _require_storable(text: str, *, escaped: bool) -> None:
    """PostgreSQL takes no NUL, and neither database half a surrogate pair."""
    text.encode()
    if "\\u0000" in text.replace("\\\\", "") if escaped else "\0" in text:
        raise ValueError("it holds a NUL character")
