"""What the report says of each paper at a glance."""

from dataclasses import dataclass
from typing import Any, Self

from cilrepro.evaluation.table import build_table
from cilrepro.reporting.analysis.claims import VERDICTS, Finding
from cilrepro.reporting.analysis.layout import Paper
from cilrepro.reporting.analysis.notes import at_published_scale
from cilrepro.reporting.render.report_data import ReportData


@dataclass(frozen=True)
class Result:
    """A paper's main number."""

    experiment: str
    metric: str
    ours: float
    published: float | None


@dataclass(frozen=True)
class Summary:
    name: str
    paper: Paper | None  # None if report.yaml has claims of that source, and no more
    findings: list[Finding]
    scale: str  # ours
    result: Result | None

    @classmethod
    def all(cls, report: ReportData) -> list[Self]:
        """One for each paper, and for each other source of claims."""
        papers, found = report.layout.papers, []
        for name in dict.fromkeys([*papers, *(finding.paper for finding in report.findings)]):
            findings = [finding for finding in report.findings if finding.paper == name]
            scale = report.provenance.scale(n for each in findings for n in each.experiments)
            paper = papers.get(name)
            result = _result(report, *paper.result) if paper and paper.result else None
            found.append(cls(name, paper, findings, scale, result))
        return found

    @property
    def by_verdict(self) -> dict[str, list[Finding]]:
        return {each: [f for f in self.findings if f.verdict == each] for each in VERDICTS}


def reproduced(report: ReportData) -> list[Any]:
    """The cells that ran at their published scale, and were held to a stated tolerance."""
    return list(at_published_scale(report.cells).itertuples())


def _result(report: ReportData, name: str, metric: str) -> Result | None:
    ours, cells = (
        build_table(report.provenance.results, [name], [metric])[name][metric],
        report.cells,
    )
    if not ours.defined:
        return None
    shown = cells[(cells["experiment"] == name) & (cells["metric"] == metric)]
    return Result(name, metric, ours.mean, next(iter(shown["published"].dropna()), None))
