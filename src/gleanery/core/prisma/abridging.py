"""Moving the rarest exclusion reasons from their box to a note below the figure."""

from dataclasses import replace

from gleanery.core.prisma.boxes import Box, Cell, Figure, Flow

_MARKS = "*†‡§"


def abridged(flow: Flow, kept: int) -> tuple[Flow, list[str]]:
    """With the `kept` commonest reasons in each box, and the notes. Every count is still shown."""
    notes: list[str] = []

    def shortened(cell: Cell) -> Cell:
        if cell.side is None or len(cell.side.reasons) <= kept + 1:
            return cell
        repeats, place = divmod(len(notes), len(_MARKS))
        mark = _MARKS[place] * (repeats + 1)
        box, rare = _with_commonest(cell.side, kept, mark)
        notes.append(f"{mark} {'; '.join(each.text for each in rare)}.")
        return replace(cell, side=box)

    rows = [
        replace(row, cells={arm: shortened(cell) for arm, cell in row.cells.items()})
        for row in flow.rows
    ]
    return replace(flow, rows=rows), notes


def _with_commonest(box: Box, kept: int, mark: str) -> tuple[Box, list[Figure]]:
    """And the other reasons. Both stay in the stage's order."""
    common = sorted(box.reasons, key=lambda each: -each.count)[:kept]
    rare = [each for each in box.reasons if each not in common]
    figures = [each for each in box.figures if each not in rare]
    other = Figure("", f"Other reasons{mark}", sum(each.count for each in rare), None, is_part=True)
    figures.insert(max(map(figures.index, common)) + 1, other)
    return replace(box, figures=figures), rare
