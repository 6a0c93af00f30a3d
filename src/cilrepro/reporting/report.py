"""Writes reports/PROFILE from the results."""

import shutil
from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from cilrepro.evaluation.results import Results
from cilrepro.files import write_json
from cilrepro.pipeline.project import Project
from cilrepro.reporting import provenance
from cilrepro.reporting.cells import fill_cells, write_cells, write_csv
from cilrepro.reporting.claims import STANDARD_ERRORS, judge_claims
from cilrepro.reporting.figures import PLOTS
from cilrepro.reporting.layout import Layout
from cilrepro.reporting.tables import Sheet
from cilrepro.reporting.tolerances import Tolerances


def write_report(project: Project, results: Results) -> str:
    """Returns the main table and the page's path, for the terminal."""
    layout, tolerances, folder = Layout.of(project), Tolerances.of(project), project.reports
    cells = fill_cells(project, layout, tolerances, results)
    claims = judge_claims(project, layout.claims, tolerances, results)
    headnote, notes = provenance.headnote(project), provenance.Notes(project, results)

    titles = {name: table.title for name, table in layout.tables.items()}
    sheets = {}
    for name, title in titles.items():
        if len(rows := cells[cells["sheet"] == name]):
            if stand_in := provenance.stand_in(project, rows["experiment"]):
                title += f" (ours on {stand_in})"
            lines = [headnote, *notes.on(rows["experiment"])]
            sheets[name] = Sheet.of(title, rows, layout.headings, lines)
    tables = _emptied(folder / "tables")
    for name, sheet in sheets.items():
        sheet.write(tables, name)

    figures, pictures = _emptied(folder / "figures"), []
    for name, shown in layout.figures.items():
        experiments = {experiment: project.experiments[experiment] for experiment in shown}
        png, stand_in = figures / f"{name}.png", provenance.stand_in(project, shown)
        scale = f"Profile {project.profile.name}" + (f", on {stand_in}." if stand_in else ".")
        lines = [scale, *notes.on(shown)]
        if name in PLOTS and PLOTS[name].write(results, experiments, lines, png):
            pictures.append((PLOTS[name], b64encode(png.read_bytes()).decode()))

    write_cells(cells, folder)
    write_csv(claims, folder / "claims.csv")
    write_json(folder / "metrics.json", _headline(layout, results))
    templates = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("page.html.jinja").render(
        project=project,
        results=results,
        headnote=headnote,
        needs=notes.needs(project.experiments),
        cells=cells[cells["published"].notna()],
        claims=claims,
        standard_errors=STANDARD_ERRORS,
        tolerances=tolerances,
        sheets=sheets,
        pictures=pictures,
    )
    (folder / "index.html").write_text(page, encoding="utf-8")
    return f"{sheets[layout.main_table].markdown()}\nThe whole report: {folder / 'index.html'}"


def _headline(layout: Layout, results: Results) -> dict[str, dict[str, float]]:
    return {
        experiment: results.of(experiment)[metrics].mean().dropna().round(2).to_dict()
        for experiment, metrics in layout.headline.items()
    }


def _emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
