"""The report's data model: its cells, claims and tables, independent of the output format."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from cilrepro.config.project import Project
from cilrepro.errors import UserError, unknown
from cilrepro.evaluation.results import Results
from cilrepro.reporting.analysis.cells import judged_cells, side_by_side
from cilrepro.reporting.analysis.claims import Finding, judge_claim
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.provenance import MADE_BY, Provenance
from cilrepro.reporting.analysis.tolerances import Tolerances
from cilrepro.reporting.escaping import csv_text
from cilrepro.reporting.render.comparison import Comparison
from cilrepro.reporting.render.declared_table import declared_table
from cilrepro.reporting.render.tables import ReportTable


@dataclass(frozen=True)
class ReportData:
    provenance: Provenance
    layout: Layout  # what `only` selects of it
    tolerances: Tolerances
    cells: pd.DataFrame
    findings: list[Finding]
    comparisons: list[Comparison]
    tables: dict[str, ReportTable]  # those of the comparisons come first

    @classmethod
    def of(cls, project: Project, results: Results, live: bool = True) -> Self:
        """With `live=False`, the result ignores the current code and the available data sets."""
        provenance = Provenance(project, results, live)
        layout, tolerances = Layout.of(project), Tolerances.of(project)
        cells = judged_cells(provenance, layout, tolerances)
        comparisons = [Comparison.of(*own, provenance) for own in layout.own(project).items()]
        layout = layout.selected(project)
        findings = [judge_claim(claim, provenance, tolerances) for claim in layout.claims]
        for names in layout.figures.values():
            side_by_side(provenance, names)
        tables = {own.name: own.table(layout.headings) for own in comparisons}
        for name in layout.tables:
            if len(rows := cells[cells["sheet"] == name]):
                tables[name] = declared_table(name, layout, rows, provenance, tolerances)
        return cls(provenance, layout, tolerances, cells, findings, comparisons, tables)

    @property
    def papers_tables(self) -> list[str]:
        """Those that are neither the user's nor in a further section."""
        apart = self.layout.section_tables
        return [name for name in self.layout.tables if name in self.tables and name not in apart]

    def main_tables(self) -> str:
        """The main table and the user's own, as Markdown.

        Where `only` leaves the main table out, the one with the most values stands in.
        """
        declared = [name for name in self.layout.tables if name in self.tables]
        counts = {name: self.tables[name].cells["mean"].count() for name in declared}
        main = self.layout.main_table
        if main and main not in self.tables:
            main = max(counts, key=counts.__getitem__, default=None)
        shown = [own.name for own in self.comparisons]
        if main and (not shown or self.tables[main].cells["mean"].count()):
            shown.insert(0, main)
        return "\n".join(self.tables[name].markdown() for name in shown)

    @property
    def differences(self) -> dict[str, Comparison]:
        """The comparisons, by the name of their file of differences."""
        return {f"differences{own.name.removeprefix('own')}": own for own in self.comparisons}

    def table_text(self, name: str, format: str) -> str:
        """One table, or one comparison's differences, as its file has it."""
        if name in self.tables:
            return self.tables[name].text(format)
        if name not in self.differences:
            raise UserError(unknown("table", name, [*self.tables, *self.differences]))
        own = self.differences[name]
        if format == "csv":
            return csv_text(self._with_provenance(own.differences))
        table = self.tables[own.name]
        if not (blocks := [block for block in table.blocks if not block.metrics]):
            raise UserError(f"{name} is empty: a difference needs two experiments that have run.")
        return replace(table, name=name, blocks=blocks).text(format)

    def _with_provenance(self, differences: pd.DataFrame) -> pd.DataFrame:
        for side in ("experiment", "against"):
            made_by = map(self.provenance.made_by, differences[side])
            columns = pd.DataFrame(made_by, differences.index, list(MADE_BY))
            differences = differences.join(columns.add_prefix(f"{side}_"))
        return differences
