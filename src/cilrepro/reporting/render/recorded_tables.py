"""Writes the verdict, figures and tables that are committed beside a profile's recorded dumps."""

import sys
from dataclasses import replace
from pathlib import Path

from cilrepro.config.project import Project
from cilrepro.evaluation.glossary import LABELS, TERMS
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.table import MixedRuns
from cilrepro.files import write_atomic
from cilrepro.reporting.analysis.claims import VERDICTS, Finding
from cilrepro.reporting.analysis.layout import Layout, require_known
from cilrepro.reporting.analysis.notes import headnote
from cilrepro.reporting.analysis.provenance import SAMPLE
from cilrepro.reporting.analysis.readings import READING
from cilrepro.reporting.escaping import markdown, markdown_table
from cilrepro.reporting.render.drawing import FigureData
from cilrepro.reporting.render.figures import PLOTS
from cilrepro.reporting.render.report_data import ReportData
from cilrepro.reporting.render.saved_figures import shown_in
from cilrepro.reporting.render.summary import Summary, reproduced
from cilrepro.reporting.render.tables import LEGEND


def write_tables(project: Project) -> Path:
    """Writes the README, and the main figures beside it."""
    file = project.recorded / "README.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        _draw(report := _report(project), project.recorded)
        text = _text(report)
    except MixedRuns as refusal:  # as while the dumps are being replaced, which must go on
        text = f"There are no tables of these dumps. {markdown(str(refusal))}\n"
        print(f"{file} holds no tables for now. {refusal}", file=sys.stderr)
    write_atomic(file, text.encode())
    return file


def committed_tables(project: Project) -> str:
    """The README's text. It depends on the dumps, not on the current code or available data."""
    return _text(_report(project))


def _report(project: Project) -> ReportData:
    results = Results.gather(project.recorded, project.experiments)
    mentioned = set(Layout.of(project).mentioned())
    shown = {n: e for n, e in project.experiments.items() if n in mentioned or results.specs(n)}
    params = project.params.model_copy(update={"only": None})
    return ReportData.of(replace(project, experiments=shown, params=params), results, live=False)


def _draw(report: ReportData, folder: Path) -> None:
    require_known("figure", report.layout.figures, PLOTS)
    for name in report.layout.main_figures:
        data = FigureData(report.provenance.results, shown_in(name, report), report.cells)
        if not PLOTS[name].write(data, png := folder / f"{name}.png", pdf=False):
            png.unlink(missing_ok=True)


def _text(report: ReportData) -> str:
    profile = report.provenance.project.profile.name
    parts = [
        f"# The recorded {profile} results\n",
        f"{headnote(report.provenance, report.cells)}\n",
        "`cilrepro record` wrote this file from the dumps beside it. For each run's settings, and "
        f"to see whether it is stale, run `cilrepro report --profile {profile}`.\n",
    ]
    parts += [*_verdict(report), *_figures(report)]
    apart = report.layout.section_tables
    terms = [TERMS[metric] for metric in TERMS if metric in set(report.cells["metric"])]
    parts += ["## Tables\n", "In percent: the mean over runs ± their standard deviation.\n"]
    parts.append("".join(f"- {markdown(term.sentence)}\n" for term in terms))
    parts += [table.markdown() for name, table in report.tables.items() if name not in apart]
    for section in report.layout.sections:
        parts += [f"## {markdown(section.title)}\n", f"{markdown(section.introduction.strip())}\n"]
        parts += [
            report.tables[name].markdown() for name in section.tables if name in report.tables
        ]
    return "\n".join(parts + _claims(report))


def _verdict(report: ReportData) -> list[str]:
    main = [each for each in report.findings if each.main]
    used = {claim.metric for claim in report.layout.claims if claim.main}
    terms = [term.sentence for metric, term in TERMS.items() if metric in used]
    parts = [markdown(" ".join([*terms, _legend(main)])) + "\n"] if main else []
    for each in Summary.all(report):
        parts.append(f"## {markdown(each.name)}\n")
        theirs = f" The paper's: {each.paper.scale}." if each.paper else ""
        parts.append(markdown(f"Our scale: {each.scale or 'not run'}.{theirs}") + "\n")
        rows = [
            [f.claim + _marks(f), f.verdict, f.evidence, report.provenance.length(f.experiments)]
            for f in each.findings
            if f.main
        ]
        if rows:
            parts.append(markdown_table([["Main claim", "Outcome", "Evidence", "Scale"], *rows]))
    if found := reproduced(report):
        rows = [
            [
                cell.label,
                LABELS[cell.metric],
                f"{cell.mean:.1f}",
                f"{cell.published:.1f}",
                cell.verdict,
                report.provenance.scale([cell.experiment]),
            ]
            for cell in found
        ]
        header = ["Method", "Metric", "Ours", "Published", "Outcome", "Scale"]
        parts += ["## Run at the published scale\n", markdown_table([header, *rows])]
    return parts


def _figures(report: ReportData) -> list[str]:
    provenance, parts = report.provenance, []
    for name in report.layout.main_figures:
        if (provenance.project.recorded / f"{name}.png").exists():
            plot, scale = PLOTS[name], provenance.scale(shown_in(name, report))
            parts += [
                f"### {plot.title}\n",
                f'<img src="{name}.png" width="420" alt="{plot.title}">\n',
            ]
            parts.append(markdown(f"{plot.caption} Scale: {scale}.") + "\n")
    return ["## Figures\n", *parts] if parts else []


def _claims(report: ReportData) -> list[str]:
    if not report.findings:
        return []
    parts = [
        "## All claims\n",
        "A verdict speaks of its scale alone. ≤ and ≥ mark bounds: some training steps were not "
        f"followed by a test. {_legend(report.findings)}\n",
    ]
    for verdict in VERDICTS:
        if found := [each for each in report.findings if each.verdict == verdict]:
            rows = [["Claim", "Source", "Evidence", "Scale", "At other scales"], *map(_row, found)]
            parts += [f"### {verdict.capitalize()}: {len(found)}\n", markdown_table(rows)]
    return parts


def _legend(findings: list[Finding]) -> str:
    reading = f" {READING} marks a verdict that depends on our reading of the paper."
    return LEGEND[SAMPLE] + reading * any(each.readings for each in findings)


def _marks(finding: Finding) -> str:
    return f" {SAMPLE}" * bool(finding.sample) + f" {READING}" * bool(finding.readings)


def _row(finding: Finding) -> list[str]:
    scale = ". ".join([finding.scale, *finding.readings.values()])
    others = " ".join(map(str, finding.other_scales))
    return [finding.claim + _marks(finding), finding.source, finding.evidence, scale, others]
