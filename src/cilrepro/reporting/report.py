"""Writes reports/PROFILE from the results."""

import shutil
from dataclasses import fields
from pathlib import Path

import pandas as pd

from cilrepro.config.project import Project
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.table import build_table
from cilrepro.files import write_atomic, write_json
from cilrepro.reporting.analysis.cells import write_cells
from cilrepro.reporting.analysis.claims import Finding
from cilrepro.reporting.analysis.layout import Layout, require_known
from cilrepro.reporting.escaping import write_csv
from cilrepro.reporting.render.figures import PLOTS
from cilrepro.reporting.render.page import render_page
from cilrepro.reporting.render.report_data import ReportData
from cilrepro.reporting.render.saved_figures import save_figures


def write_report(project: Project, results: Results) -> str:
    """Writes every file. Returns text to print: the main table, the user's and the page's path."""
    require_known("figure", Layout.of(project).figures, PLOTS)
    report, folder = ReportData.of(project, results), project.reports
    tables = _emptied(folder / "tables")
    for table in report.tables.values():
        table.write(tables)
    for name in report.differences:
        write_atomic(tables / f"{name}.csv", report.table_text(name, "csv").encode())
    figures = list(save_figures(report, _emptied(folder / "figures")))
    write_cells(report.cells, folder)
    write_csv(_claims(report.findings), folder / "claims.csv")
    write_json(folder / "metrics.json", _headline(report))
    write_atomic(folder / "index.html", render_page(report, figures).encode())
    return f"{report.main_tables()}\nThe whole report: {folder / 'index.html'}"


def _claims(findings: list[Finding]) -> pd.DataFrame:
    claims = pd.DataFrame(findings, columns=[field.name for field in fields(Finding)])
    return claims.assign(
        experiments=[" ".join(each.experiments) for each in findings],
        readings=[". ".join(each.readings.values()) for each in findings],
        other_scales=[" ".join(map(str, each.other_scales)) for each in findings],
    )


def _headline(report: ReportData) -> dict[str, dict[str, float]]:
    """The numbers that `dvc exp show` displays."""
    own = {name: ["faa", "aia"] for each in report.comparisons for name in each.own}
    return {
        name: {
            metric: round(value.mean, 2)
            for metric, value in build_table(report.provenance.results, [name], metrics)[
                name
            ].items()
            if value.defined
        }
        for name, metrics in (report.layout.headline | own).items()
    }


def _emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
