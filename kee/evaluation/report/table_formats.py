"""Tables as Markdown, LaTeX and CSV. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from kee.evaluation.report.grid_tables import Table

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\char34{}",
    "±": r"$\pm$",
    # After a row's end, LaTeX would read these as its options.
    "[": "{[}",
    "*": "{*}",
    **{mark: "\\" + mark for mark in "&%$#_{}"},
}
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))


def as_markdown(notes: Iterable[str], tables: Iterable[Table]) -> str:
    parts = list(map(_markdown, notes))
    for table in tables:
        header, *body = ([_markdown(cell) for cell in row] for row in table.rows)
        lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
        parts += [f"## {_markdown(table.title)}", "\n".join(lines), _markdown(table.caption)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))


def as_latex(notes: Iterable[str], tables: Iterable[Table]) -> str:
    """Floats for \\input, which need no package. The notes are comments."""
    lines = [f"% {_latex(note)}" for note in notes]
    for table in tables:
        header, *body = (" & ".join(map(_latex, row)) + r" \\" for row in table.rows)
        columns = "l" + "r" * (len(table.rows[0]) - 1)
        lines += ["", r"\begin{table}", r"\centering\footnotesize", rf"\begin{{tabular}}{{{columns}}}"]
        lines += [r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"]
        lines += [rf"\caption{{{_latex(table.title)}. {_latex(table.caption)}}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    stream = io.StringIO()
    csv.writer(stream).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return stream.getvalue()
