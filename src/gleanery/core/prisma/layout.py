"""The diagram as geometry, for the page and for files alike. In points, from the top left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from gleanery.core.prisma.abridging import abridged
from gleanery.core.prisma.boxes import CREDIT, HEADINGS, Box, Cell, Figure, Flow, Phase, Row
from gleanery.core.prisma.facts import Arm
from gleanery.core.prisma.lettering import lines_of

SIZE, _NOTE_SIZE = 9, 7
_BETWEEN_LINES, _SPACING, _PADDING, _INDENT = 3, 5, 7, 9
_MARGIN, _BAND, _ACROSS, _DOWN = 6, 20, 18, 18
_LEFT = _MARGIN + _BAND + 10
_LEAST_PHASE = 76
_STRETCH = 40
"""Two boxes side by side get one height, unless they differ by more than this."""
_PAGE = 700
"""The height of an A4 page within margins of 25 mm."""
_REASONS_KEPT = range(15, 5, -1)
"""A short list is never abridged."""

Point = tuple[float, float]


class Style(StrEnum):
    BOX = "box"
    IN_PROGRESS = "in-progress"
    DATABASES = "databases"
    OTHER = "other"
    PHASE = "phase"


@dataclass(frozen=True, slots=True)
class Rectangle:
    x: float
    y: float
    width: float
    height: float
    style: Style = Style.BOX
    title: str = ""
    """Centred, on one line. A phase's is turned to read upwards."""

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


@dataclass(frozen=True, slots=True)
class Paragraph:
    area: Rectangle
    lines: Sequence[tuple[float, str]]
    """Each with its baseline."""
    figure: Figure | None = None
    size: float = SIZE


@dataclass(frozen=True, slots=True)
class Arrow:
    points: Sequence[Point]
    """Its last stretch is level or straight down."""

    @property
    def head(self) -> list[Point]:
        (from_x, from_y), (x, y) = self.points[-2:]
        across, down = (x > from_x) - (x < from_x), y > from_y
        base_x, base_y = x - 6 * across, y - 6 * down
        wide, high = 2.5 * down, 2.5 * across
        return [(x, y), (base_x - wide, base_y - high), (base_x + wide, base_y + high)]

    @property
    def shaft(self) -> list[Point]:
        _, (x1, y1), (x2, y2) = self.head
        return [*self.points[:-1], ((x1 + x2) / 2, (y1 + y2) / 2)]


@dataclass(slots=True)
class Layout:
    width: float
    height: float = 0
    rectangles: list[Rectangle] = field(default_factory=list)
    paragraphs: list[Paragraph] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)


def lay_out(flow: Flow) -> Layout:
    """With as many exclusion reasons in their boxes as fit on a page, and the rest in notes."""
    shortest = _laid_out(flow, [])
    for kept in _REASONS_KEPT:
        if shortest.height > _PAGE:
            shortest = min(shortest, _laid_out(*abridged(flow, kept)), key=lambda each: each.height)
    return shortest


def _laid_out(flow: Flow, notes: Sequence[str]) -> Layout:
    sheet = _Sheet(flow.arms)
    for arm, x in sheet.lefts.items():
        heading = Rectangle(x, _MARGIN, 2 * sheet.column + _ACROSS, 22, Style(arm), HEADINGS[arm])
        sheet.layout.rectangles.append(heading)
    for phase in (Phase.IDENTIFICATION, Phase.SCREENING):
        top = sheet.y
        for row in flow.rows:
            if row.phase is phase:
                sheet.add_row(row)
        sheet.end_phase(phase, top)
    sheet.add_included(flow.included)
    return sheet.finish(flow.pending, notes)


class _Sheet:
    """A layout being filled from the top."""

    def __init__(self, arms: Sequence[Arm]) -> None:
        self.column = 210 if len(arms) == 1 else 168
        self.lefts = {arm: _LEFT + 2 * n * (self.column + _ACROSS) for n, arm in enumerate(arms)}
        self.layout = Layout(_LEFT + 2 * len(arms) * (self.column + _ACROSS) - _ACROSS + _MARGIN)
        self.y: float = _MARGIN + 22 + 12
        self._last: dict[Arm, Rectangle] = {}

    def add_row(self, row: Row) -> None:
        self.y = _DOWN + max(self._add_cell(arm, cell) for arm, cell in row.cells.items())

    def end_phase(self, phase: Phase, top: float) -> None:
        if self.y > top:
            height = max(self.y - _DOWN - top, _LEAST_PHASE)
            self.layout.rectangles.append(
                Rectangle(_MARGIN, top, _BAND, height, Style.PHASE, phase)
            )
            self.y = top + height + _DOWN

    def add_included(self, box: Box) -> None:
        top = self.y
        height = max(_height_of(box, self.column), _LEAST_PHASE)
        included = self._add_box(box, _LEFT, self.column, height)
        self._lead_down(Arm.DATABASES, included)
        if last := self._last.get(Arm.OTHER):
            x, y = last.centre[0], included.centre[1]
            self.layout.arrows.append(Arrow([(x, last.bottom), (x, y), (included.right, y)]))
        self.y = included.bottom + _DOWN
        self.end_phase(Phase.INCLUDED, top)

    def finish(self, pending: Sequence[Box], notes: Sequence[str]) -> Layout:
        whole = self.layout.width - _LEFT - _MARGIN
        for start in range(0, len(pending), across := 2 * len(self.lefts) - 1):
            width = (whole + _ACROSS) / across - _ACROSS
            boxes = pending[start : start + across]
            height = max(_height_of(box, width) for box in boxes)
            for n, box in enumerate(boxes):
                self._add_box(box, _LEFT + n * (width + _ACROSS), width, height)
            self.y += height + _DOWN / 2
        top = self.y - _SPACING
        for text in (*notes, CREDIT):
            self.layout.paragraphs.append(note := _paragraph(text, _LEFT, top, whole, _NOTE_SIZE))
            top = note.area.bottom
        self.layout.height = top + _MARGIN
        return self.layout

    def _add_cell(self, arm: Arm, cell: Cell) -> float:
        """Returns its lower edge."""
        x = self.lefts[arm]
        heights = [_height_of(box, self.column) if box else 0 for box in (cell.main, cell.side)]
        if all(heights) and max(heights) - min(heights) <= _STRETCH:
            heights = [max(heights)] * 2
        start = x + self.column / 2
        if cell.main:
            main = self._add_box(cell.main, x, self.column, heights[0])
            self._lead_down(arm, main)
            start = main.right
        if cell.side:
            side = self._add_box(cell.side, x + self.column + _ACROSS, self.column, heights[1])
            y = self.y + min(filter(None, heights)) / 2
            self.layout.arrows.append(Arrow([(start, y), (side.x, y)]))
        return self.y + max(heights)

    def _lead_down(self, arm: Arm, to: Rectangle) -> None:
        if last := self._last.get(arm):
            self.layout.arrows.append(Arrow([(to.centre[0], last.bottom), (to.centre[0], to.y)]))
        self._last[arm] = to

    def _add_box(self, box: Box, x: float, width: float, height: float) -> Rectangle:
        style = Style.IN_PROGRESS if box.in_progress else Style.BOX
        self.layout.rectangles.append(frame := Rectangle(x, self.y, width, height, style))
        top = self.y + (height - _height_of(box, width)) / 2 + _PADDING - _SPACING / 2
        self.layout.paragraphs += _paragraphs(box, x, top, width)
        return frame


def _height_of(box: Box, width: float) -> float:
    return _paragraphs(box, 0, 0, width)[-1].area.bottom + 2 * _PADDING - _SPACING


def _paragraphs(box: Box, x: float, y: float, width: float) -> list[Paragraph]:
    x, width = x + _PADDING, width - 2 * _PADDING
    paragraphs = [_paragraph(box.heading, x, y, width)] if box.heading else []
    for figure in box.figures:
        indent = _INDENT * figure.is_part
        top = paragraphs[-1].area.bottom if paragraphs else y
        paragraph = _paragraph(figure.text, x + indent, top, width - indent)
        paragraphs.append(replace(paragraph, figure=figure))
    return paragraphs


def _paragraph(text: str, x: float, y: float, width: float, size: float = SIZE) -> Paragraph:
    lines = lines_of(text, size, width)
    leading = size + _BETWEEN_LINES
    placed = [(y + _SPACING / 2 + size + n * leading, line) for n, line in enumerate(lines)]
    return Paragraph(Rectangle(x, y, width, len(lines) * leading + _SPACING), placed, size=size)
