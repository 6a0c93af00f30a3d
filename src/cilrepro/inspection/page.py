"""Writes the findings as one offline page, and as CSV files."""

import re
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cilrepro.errors import UserError
from cilrepro.files import write_atomic
from cilrepro.inspection.figures import accuracy_lines, heatmap
from cilrepro.inspection.findings import TABLES, Findings
from cilrepro.inspection.measures import DRIFT_IMAGES
from cilrepro.inspection.summary import by_task, summary
from cilrepro.inspection.suspects import MOST_IMAGES

PAGE = "index.html"
_MARK = b'<meta name="generator" content="cilrepro inspect">'


def check_target(folder: Path) -> None:
    """Refuses a folder whose files would be overwritten, unless an earlier `inspect` wrote it."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. The output must be a folder.")
    if not ((folder / PAGE).is_file() and _MARK in (folder / PAGE).read_bytes()):
        for name in (PAGE, *(f"{table}.csv" for table in TABLES)):
            if (folder / name).exists():
                raise UserError(f"{folder} already holds a {name}. Choose another with --out.")


def write_page(found: Findings, folder: Path) -> Path:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = lambda value: "n/a" if pd.isna(value) else f"{value:.1f}"
    page = templates.get_template("page.html.jinja").render(
        found=found,
        summary=summary(found),
        tasks=by_task(found),
        figures=_figures(found),
        drift_images=DRIFT_IMAGES,
        most_images=MOST_IMAGES,
    )
    folder.mkdir(parents=True, exist_ok=True)
    write_atomic(folder / PAGE, page.encode(errors="xmlcharrefreplace"))
    for name in TABLES:
        if name in found.tables:
            write_atomic(folder / f"{name}.csv", _csv(found.tables[name]))
        else:
            (folder / f"{name}.csv").unlink(missing_ok=True)
    return folder / PAGE


def _figures(found: Findings) -> dict[str, str]:
    tasks, figures = range(1, len(found.spec.task_sizes) + 1), {}
    if len(tasks) == 1:  # each figure compares tasks
        return {}
    figures["lines"] = accuracy_lines(by_task(found))
    after, own = "After task", "Task of the images"
    for column, table, axes, labels, top in (
        ("accuracy", "task_accuracy", ("after_task", "task"), (after, own, "Accuracy, %"), 100),
        ("share", "confusion", ("task", "predicted_task"), (own, "Task of the answer", "%"), 100),
        ("cosine_to_learned", "drift", ("after_task", "task"), (after, own, "Cosine"), 1),
        ("cka_to_learned", "drift", ("after_task", "task"), (after, own, "CKA"), 1),
    ):
        if table in found.tables and found.tables[table][column].notna().any():
            cells = found.tables[table].pivot(index=axes[0], columns=axes[1], values=column)
            rows = range(cells.index.min() if axes[0] == "after_task" else 1, tasks.stop)
            cells = cells.reindex(index=rows, columns=tasks[:-1] if table == "drift" else tasks)
            figures[column] = heatmap(cells, *labels, top)
    return figures


def _csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""

    def as_text(column: pd.Series) -> pd.Series:
        cells = [f"'{v}" if re.match(r"[\t\r]|\s*[=+@-]", str(v)) else v for v in column]
        return pd.Series(cells, column.index, object)

    names = {
        k: as_text(table[k])
        for k in ("class", "mistaken_for", "part", "image", "looks_like")
        if k in table
    }
    return table.assign(**names).round(4).to_csv(index=False).encode(errors="backslashreplace")
