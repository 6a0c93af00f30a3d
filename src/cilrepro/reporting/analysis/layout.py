"""The schema of stages/report.yaml: the experiments in each table, figure and claim."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import product
from pathlib import Path
from typing import Any, Self

import pandas as pd
from pydantic import Field, model_validator

from cilrepro.config.project import Project
from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.glossary import LABELS
from cilrepro.files import read_yaml
from cilrepro.reporting.analysis.published import read_published
from cilrepro.reporting.escaping import file_stems
from cilrepro.settings import FrozenModel

FILE = Path("stages/report.yaml")
OWN_METRICS = ("faa", "aia", "forgetting", "min_acc", "fa_sigma")
Side = str | float  # of a comparison: an experiment's name or a fixed number
_Cell = dict[str, Any]
_Place = tuple[str, str, str, str]  # sheet, benchmark, row, metric
_SHOWN_BESIDE = ("published", "published_std", "origin", "source")


class Table(FrozenModel):
    title: str
    rows: dict[str, dict[str, str]]  # benchmark -> row -> experiment
    metrics: list[str] = Field(default_factory=list)  # only in a table that no paper has
    beside: dict[str, tuple[str, str]] = Field(default_factory=dict)  # row -> published table, row
    by_epochs: bool = False
    lead: list[str] = Field(default_factory=list)  # a note gives the first's lead over the others

    def experiments(self) -> list[str]:
        return [name for rows in self.rows.values() for name in rows.values()]


class Sides(FrozenModel):
    """The experiments that test a claim at one scale."""

    higher: list[Side] = Field(default_factory=list)
    lower: list[Side] = Field(default_factory=list)
    pairs: list[tuple[Side, Side]] = Field(default_factory=list)  # higher, lower

    @model_validator(mode="after")
    def _compares(self) -> Self:
        if bool(self.higher) != bool(self.lower) or not self.comparisons():
            raise ValueError("a claim needs both 'higher' and 'lower', or 'pairs'")
        return self

    def comparisons(self) -> list[tuple[Side, Side]]:
        return [*product(self.higher, self.lower), *self.pairs]

    def experiments(self) -> list[str]:
        sides = [side for pair in self.comparisons() for side in pair]
        return list(dict.fromkeys(side for side in sides if isinstance(side, str)))


class Claim(Sides):
    text: str
    source: str
    metric: str
    smaller: list[Sides] = Field(default_factory=list)  # the same test at ever smaller scales
    main: bool = False

    def scales(self) -> list[Sides]:
        return [self, *self.smaller]

    def within(self, wanted: Collection[str]) -> Self | None:
        """Without the scales that need another experiment. None if no scale is left."""
        kept = [each for each in self.scales() if all(n in wanted for n in each.experiments())]
        if not kept:
            return None
        largest = {name: getattr(kept[0], name) for name in Sides.model_fields}
        return self.model_copy(update=largest | {"smaller": kept[1:]})


class Paper(FrozenModel):
    title: str
    scale: str
    result: tuple[str, str] | None = None  # its main one: an experiment and a metric


class Section(FrozenModel):
    """A part of the report that stands apart from the papers' own tables and figures."""

    title: str
    introduction: str
    tables: list[str] = Field(default_factory=list)
    figures: list[str] = Field(default_factory=list)


class Layout(FrozenModel):
    papers: dict[str, Paper] = Field(default_factory=dict)  # by the start of their claims' sources
    sections: list[Section] = Field(default_factory=list)
    tables: dict[str, Table] = Field(default_factory=dict)
    headings: dict[str, str] = Field(default_factory=dict)  # by benchmark
    main_table: str | None = None
    headline: dict[str, list[str]] = Field(default_factory=dict)
    figures: dict[str, list[str]] = Field(default_factory=dict)  # checked when they are drawn
    claims: list[Claim] = Field(default_factory=list)

    @classmethod
    def of(cls, project: Project) -> Self:
        layout = cls.parse(read_yaml(project.root / FILE) or {}, str(FILE))
        metrics = [claim.metric for claim in layout.claims]
        metrics += [metric for names in layout.headline.values() for metric in names]
        metrics += [metric for table in layout.tables.values() for metric in table.metrics]
        metrics += [paper.result[1] for paper in layout.papers.values() if paper.result]
        require_known("experiment", layout.mentioned(), project.experiments)
        require_known("metric", metrics, LABELS)
        require_known("table", filter(None, [layout.main_table]), layout.tables)
        for kind, known in (("table", layout.tables), ("figure", layout.figures)):
            names = [name for section in layout.sections for name in getattr(section, f"{kind}s")]
            require_known(kind, names, known)
            if twice := [name for name in names if names.count(name) > 1]:
                raise UserError(f"In {FILE}: sections name the {kind} {twice[0]} twice. Keep one.")
        return layout

    def mentioned(self) -> list[str]:
        """Every experiment that the file names."""
        shown = [name for names in self.figures.values() for name in names]
        judged = [n for claim in self.claims for each in claim.scales() for n in each.experiments()]
        leads = [name for table in self.tables.values() for name in table.lead]
        return [*self.placed().values(), *self.headline, *shown, *judged, *self.main, *leads]

    @property
    def main(self) -> list[str]:
        """The experiments that stand for a paper."""
        return [paper.result[0] for paper in self.papers.values() if paper.result]

    @property
    def section_tables(self) -> set[str]:
        return {name for section in self.sections for name in section.tables}

    @property
    def main_figures(self) -> list[str]:
        """Those that are in no further section."""
        apart = {name for section in self.sections for name in section.figures}
        return [name for name in self.figures if name not in apart]

    def own(self, project: Project) -> dict[str, list[str]]:
        """The user's experiments (those not mentioned) by table name, one table per benchmark."""
        mentioned = set(self.mentioned())
        own = {n: e.benchmark for n, e in project.wanted.items() if n not in mentioned}
        return {
            f"own-{stem}": [name for name in own if own[name] == benchmark]
            for benchmark, stem in file_stems(dict.fromkeys(own.values())).items()
        }

    def selected(self, project: Project) -> Self:
        """The parts that the report shows and the check judges, where `only` selects experiments.

        A table or figure stays if it has one of them. That of a side study (a `Section`) needs one
        that is in none of the papers' tables, since it would otherwise only repeat their rows.
        """
        wanted = set(project.wanted)
        if len(wanted) == len(project.experiments):
            return self
        claims = [left for claim in self.claims if (left := claim.within(wanted))]
        apart = self.section_tables
        further = wanted - {name for place, name in self.placed().items() if place[0] not in apart}
        figures = {
            figure: [name for name in names if name in wanted]
            for figure, names in self.figures.items()
            if set(names) & (wanted if figure in self.main_figures else further)
        }
        tables = {
            name: table
            for name, table in self.tables.items()
            if set(table.experiments()) & (further if name in apart else wanted)
        }
        sources = {claim.source.partition(",")[0] for claim in claims}
        kept_parts = {
            "claims": claims,
            "figures": figures,
            "tables": tables,
            "papers": {name: paper for name, paper in self.papers.items() if name in sources},
            "sections": [s for s in self.sections if {*s.tables, *s.figures} & {*tables, *figures}],
        }
        return self.model_copy(update=kept_parts)

    def placed(self) -> dict[tuple[str, str, str], str]:
        """The experiment of each table, benchmark and row."""
        return {
            (name, benchmark, row): experiment
            for name, table in self.tables.items()
            for benchmark, rows in table.rows.items()
            for row, experiment in rows.items()
        }

    def cells(self, project: Project) -> pd.DataFrame:
        """One row per table cell, with its experiment: published cells first, then the rest.

        `sheet` names the table that shows a cell, and `label` its row there. `printed` marks the
        cells of published.csv. Under `only`, the cells of other experiments are left out.
        """
        published, placed = read_published(project.root), self.placed()
        cells = {_place(cell): cell for cell in published.to_dict("records")}
        rows = {" / ".join(place[:3]) for place in cells}
        require_known("row", [" / ".join(p) for p in placed if not self.tables[p[0]].metrics], rows)
        for place, cell in cells.items():
            cell |= {"experiment": placed.get(place[:3], ""), "label": cell["row"]}
        further = _left_empty(cells) + self._extra_cells(cells, rows)
        own = [cell for each in self.own(project).items() for cell in own_cells(project, *each)]
        columns = [*published.columns, "experiment", "label"]
        table = pd.DataFrame([*cells.values(), *further, *own], columns=columns)
        table["printed"] = table.index < len(cells)
        table["own"] = table.index >= len(table) - len(own)
        if len(wanted := list(project.wanted)) < len(project.experiments):
            return table[table["experiment"].isin(wanted)].reset_index(drop=True)
        return table

    def _extra_cells(self, published: dict[_Place, _Cell], rows: set[str]) -> list[_Cell]:
        """The cells of the tables that no paper has.

        A published row that has no table of its own goes to the first row that stands `beside` it.
        """
        cells = []
        for (name, benchmark, row), experiment in self.placed().items():
            table, beside = self.tables[name], {}
            if row in table.beside:
                sheet, other = table.beside[row]
                require_known("row", [f"{sheet} / {benchmark} / {other}"], rows)
                beside = {
                    p[3]: c for p, c in published.items() if p[:3] == (sheet, benchmark, other)
                }
            taken = {metric for metric, cell in beside.items() if not cell["experiment"]}
            for metric in taken:
                shown = {"sheet": name, "label": row} if metric in table.metrics else {}
                beside[metric] |= {"experiment": experiment} | shown
            for metric in (metric for metric in table.metrics if metric not in taken):
                values = {key: beside[metric][key] for key in _SHOWN_BESIDE if metric in beside}
                cells.append(_cell(name, benchmark, row, metric, experiment) | values)
        return cells


def labels(project: Project, names: Iterable[str]) -> dict[str, str]:
    """Each experiment's title, with its name where another on its benchmark has that title."""
    shown = {name: project.experiments[name] for name in names}
    count = Counter((experiment.title, experiment.benchmark) for experiment in shown.values())
    return {
        name: f"{each.title} ({name})" if count[each.title, each.benchmark] > 1 else each.title
        for name, each in shown.items()
    }


def own_cells(project: Project, sheet: str, names: list[str]) -> list[_Cell]:
    return [
        _cell(sheet, project.experiments[name].benchmark, row, metric, name)
        for name, row in labels(project, names).items()
        for metric in OWN_METRICS
    ]


def _cell(sheet: str, benchmark: str, row: str, metric: str, experiment: str) -> _Cell:
    place = {"table": sheet, "sheet": sheet, "benchmark": benchmark, "row": row, "label": row}
    return place | {"metric": metric, "experiment": experiment}


def _place(cell: _Cell) -> _Place:
    return cell["sheet"], cell["benchmark"], cell["row"], cell["metric"]


def _left_empty(published: dict[_Place, _Cell]) -> list[_Cell]:
    """The cells of a published row and column that the paper leaves empty."""
    columns = {(sheet, metric) for sheet, _, _, metric in published}
    rows = {place[:3]: cell for place, cell in published.items() if cell["experiment"]}
    return [
        _cell(*row, metric, cell["experiment"]) | {key: cell[key] for key in ("paper", "table")}
        for row, cell in rows.items()
        for metric in LABELS
        if (row[0], metric) in columns and (*row, metric) not in published
    ]


def require_known(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise UserError(f"In {FILE}: {unknown(kind, name, known)}")
