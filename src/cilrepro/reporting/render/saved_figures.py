"""Writes each figure as PNG and PDF, with its numbers as CSV and its caption as LaTeX."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from cilrepro.config.experiment import Experiment
from cilrepro.errors import counted
from cilrepro.files import write_atomic
from cilrepro.reporting.analysis.notes import Notes
from cilrepro.reporting.analysis.schedules import Schedules
from cilrepro.reporting.escaping import write_csv
from cilrepro.reporting.render.drawing import WIDTH, FigureData, Plot
from cilrepro.reporting.render.figures import OWN_PLOTS, PLOTS
from cilrepro.reporting.render.latex import figure_float
from cilrepro.reporting.render.report_data import ReportData

FORMATS = {"pdf": "PDF", "png": "PNG", "tex": "LaTeX", "csv": "CSV"}


@dataclass(frozen=True)
class SavedFigure:
    title: str
    caption: str
    notes: list[str]
    png: Path
    experiments: list[str]
    table: str = ""  # the name of the user's table that it is shown with, if any

    @property
    def name(self) -> str:
        return self.png.stem

    @property
    def data_url(self) -> str:
        return f"data:image/png;base64,{b64encode(self.png.read_bytes()).decode()}"


def save_figures(report: ReportData, folder: Path) -> Iterator[SavedFigure]:
    """Draws the papers' figures, then those of the user's experiments. Skips any without runs."""
    declared = report.provenance.project.experiments
    for name in report.layout.figures:
        yield from _save(report, PLOTS[name], shown_in(name, report), folder / f"{name}.png")
    for own in report.comparisons:
        shown = {n: replace(declared[n], title=own.labels[n]) for n in own.drawn()}
        for kind, plot in OWN_PLOTS.items():
            yield from _save(report, plot, shown, folder / f"{own.name}-{kind}.png", own.name)


def shown_in(figure: str, report: ReportData) -> dict[str, Experiment]:
    """The experiments that a figure draws. Where their schedules differ, their titles say so."""
    provenance, names = report.provenance, report.layout.figures[figure]
    declared, schedules = provenance.project.experiments, Schedules(provenance)
    if not PLOTS[figure].longest:
        return {name: declared[name] for name in names}
    shown = {name: declared[name] for name in map(schedules.longest, names)}
    epochs = {name: schedules.epochs(name) for name in provenance.ran(shown)}
    if len(set(epochs.values())) > 1:
        for name, count in epochs.items():
            title = f"{shown[name].title}, {counted(count, 'epoch')}"
            shown[name] = replace(shown[name], title=title)
    return shown


def _save(
    report: ReportData, plot: Plot, shown: dict[str, Experiment], png: Path, table: str = ""
) -> Iterator[SavedFigure]:
    provenance = report.provenance
    data = FigureData(provenance.results, shown, report.cells)
    if not plot.write(data, png):
        return
    notes = [f"Run on {other}."] if (other := provenance.other_data(shown)) else []
    notes += Notes(provenance).on(shown, "the method's default" if table else "the paper")
    caption = " ".join([plot.caption, *plot.remarks(data)])
    tex = figure_float(png.stem, plot.title, [caption, *notes], WIDTH)
    write_atomic(png.with_suffix(".tex"), tex.encode())
    made_by = pd.DataFrame(map(provenance.made_by, shown), list(shown))
    write_csv(plot.numbers(data).join(made_by, on="experiment"), png.with_suffix(".csv"))
    yield SavedFigure(plot.title, caption, notes, png, list(shown), table)
