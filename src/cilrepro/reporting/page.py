"""The whole report on one page that works offline."""

from base64 import b64encode
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from cilrepro.files import read_yaml
from cilrepro.pipeline.project import Project
from cilrepro.reporting import claims, remake
from cilrepro.reporting.contents import Contents
from cilrepro.reporting.drawing import Plot
from cilrepro.reporting.notes import Notes, headnote
from cilrepro.reporting.provenance import OLDER, SAMPLE, data_name
from cilrepro.settings import Frozen

READINGS = Path("stages/readings.yaml")


class Reading(Frozen):
    where: str
    paper: str
    ours: str


class Readings(Frozen):
    """What the papers get wrong or leave open: by paper, then under a heading."""

    papers: dict[str, dict[str, list[Reading]]]


@dataclass(frozen=True)
class Picture:
    plot: Plot
    png: Path
    experiments: list[str]
    sheet: str  # the user's table that it belongs to, if any

    @property
    def source(self) -> str:
        return f"data:image/png;base64,{b64encode(self.png.read_bytes()).decode()}"


def render_page(contents: Contents, pictures: list[Picture]) -> str:
    made, cells = contents.made, contents.cells
    project = made.project
    templates = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "project": project,
        "made": made,
        "SAMPLE": SAMPLE,
        "OLDER": OLDER,
        "data_name": data_name,
        "launch_command": partial(remake.launch_command, project),
        "run_command": partial(remake.run_command, project),
    }
    return templates.get_template("page.html.jinja").render(
        contents=contents,
        headnote=headnote(project),
        needs=Notes(made).needs(project.experiments),
        printed=cells[cells["printed"]],
        ran=made.ran(project.experiments),
        older=list(filter(made.older, project.experiments)),
        verdicts={v: [f for f in contents.findings if f.verdict == v] for v in claims.VERDICTS},
        standard_errors=claims.STANDARD_ERRORS,
        pictures=pictures,
        readings=_readings(project).papers,
    )


def _readings(project: Project) -> Readings:
    return Readings.parse(read_yaml(project.root / READINGS), str(READINGS))
