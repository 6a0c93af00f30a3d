"""Renders the report as one HTML page that loads nothing else."""

import json
import re
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from cilrepro.errors import counted
from cilrepro.evaluation.glossary import LABELS, TERMS
from cilrepro.evaluation.results import MEASURES
from cilrepro.method_files import about, built_in
from cilrepro.reporting.analysis import commands
from cilrepro.reporting.analysis.notes import Notes, headnote
from cilrepro.reporting.analysis.provenance import SAMPLE, STALE, data_name
from cilrepro.reporting.analysis.readings import READING
from cilrepro.reporting.analysis.repeats import order_name
from cilrepro.reporting.analysis.schedules import Schedules
from cilrepro.reporting.escaping import plain
from cilrepro.reporting.render import saved_figures, tables
from cilrepro.reporting.render.report_data import ReportData
from cilrepro.reporting.render.summary import Summary, reproduced

_METRICS = {title: metric for metric, title in LABELS.items()}
_TITLES = "|".join(map(re.escape, sorted(_METRICS, key=len, reverse=True)))
_TERM = re.compile(rf"(?<![\w-])({_TITLES})(?![\w-])")


def render_page(report: ReportData, figures: list[saved_figures.SavedFigure]) -> str:
    provenance, cells = report.provenance, report.cells
    project = provenance.project
    ran = provenance.ran(project.experiments)
    listed = [name for name in project.experiments if name in {*project.wanted, *ran}]
    methods = dict.fromkeys(project.experiments[name].method for name in listed)
    templates = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"plain": plain, "defined": _with_definitions, "anchor": _anchor}
    templates.globals |= {
        "report": report,
        "project": project,
        "provenance": provenance,
        "schedules": Schedules(provenance),
        "readings_of": Notes(provenance).readings,
        "methods": {name: about(name) for name in methods if name in built_in()},
        "MEASURES": MEASURES,
        "shown_in": _tables_by_experiment(report),
        **{"SAMPLE": SAMPLE, "STALE": STALE, "READING": READING, "TERMS": TERMS},
        **{"TABLE_FILES": tables.FORMATS, "FIGURE_FILES": saved_figures.FORMATS},
        **{"counted": counted, "data_name": data_name, "order_name": order_name},
        "as_json": partial(json.dumps, ensure_ascii=False),
        "launch_command": partial(commands.launch_command, project),
        "command_for": partial(commands.command_for, project),
        "placeholders": commands.placeholders,
    }
    return templates.get_template("page.html.jinja").render(
        headnote=headnote(provenance, cells),
        needs=Notes(provenance).needs(project.wanted),
        printed=cells[cells["printed"]],
        ran=ran,
        listed=listed,
        reproduced=reproduced(report),
        stale=list(filter(provenance.stale, ran)),
        summaries=Summary.all(report),
        figures=figures,
        legend=[
            text
            for text in tables.LEGEND.values()
            if any(text in t.notes for t in report.tables.values())
        ],
    )


def _with_definitions(text: str) -> Markup:
    """Escapes a text, and links each metric's title in it to its definition."""
    link = Markup('<a class="term" href="#term-{}" title="{}">{}</a>')
    return Markup().join(
        link.format(_METRICS[part], TERMS[_METRICS[part]].sentence, part)
        if at % 2
        else escape(part)
        for at, part in enumerate(_TERM.split(plain(text)))
    )


def _anchor(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower())


def _tables_by_experiment(report: ReportData) -> dict[str, list[tables.ReportTable]]:
    found: dict[str, list[tables.ReportTable]] = {
        n: [] for n in report.provenance.project.experiments
    }
    for table in report.tables.values():
        for name in table.experiments:
            found[name].append(table)
    return found
