"""Markdown tables that also read well in a terminal."""

from collections.abc import Iterable


def markdown_table(header: Iterable[str], rows: Iterable[Iterable[object]], text_columns: int = 1) -> str:
    """The columns after the first `text_columns` hold figures, and are aligned to the right."""
    columns = []
    for number, column in enumerate(zip(header, *rows, strict=True)):
        title, *cells = map(str, column)
        width = max(4, len(title), *map(len, cells))
        pad, end = (str.ljust, "-") if number < text_columns else (str.rjust, ":")
        columns.append([pad(cell, width) for cell in (title, "-" * (width - 1) + end, *cells)])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def figure_cell(name: str, value: float) -> str:
    """A count is whole, a ratio has two decimals and a percentage one."""
    return str(value) if isinstance(value, int) else f"{value:.{2 if name.endswith('ratio') else 1}f}"
