"""Writes the tables that are committed beside a profile's recorded dumps."""

import sys
from dataclasses import replace
from pathlib import Path

from cilrepro.config.project import Project
from cilrepro.evaluation.glossary import TERMS
from cilrepro.evaluation.results import Results
from cilrepro.evaluation.table import MixedRuns
from cilrepro.files import write_atomic
from cilrepro.reporting.analysis.claims import VERDICTS, Finding
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.reporting.analysis.notes import headnote
from cilrepro.reporting.analysis.provenance import SAMPLE
from cilrepro.reporting.analysis.readings import READING
from cilrepro.reporting.escaping import markdown, markdown_table
from cilrepro.reporting.render.report_data import ReportData
from cilrepro.reporting.render.summary import Summary
from cilrepro.reporting.render.tables import LEGEND


def write_tables(project: Project) -> Path:
    file = project.recorded / "README.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        text = committed_tables(project)
    except MixedRuns as refusal:  # as while the dumps are being replaced, which must go on
        text = f"There are no tables of these dumps. {markdown(str(refusal))}\n"
        print(f"{file} holds no tables for now. {refusal}", file=sys.stderr)
    write_atomic(file, text.encode())
    return file


def committed_tables(project: Project) -> str:
    """The README's text. It depends on the dumps, not on the current code or available data."""
    results, profile = Results.gather(project.recorded, project.experiments), project.profile.name
    mentioned = set(Layout.of(project).mentioned())
    shown = {n: e for n, e in project.experiments.items() if n in mentioned or results.specs(n)}
    params = project.params.model_copy(update={"only": None})
    report = ReportData.of(replace(project, experiments=shown, params=params), results, live=False)
    parts = [
        f"# The recorded {profile} results\n",
        f"{headnote(report.provenance, report.cells)}\n",
        "`cilrepro record` wrote this file from the dumps beside it. It does not say whether the "
        f"code has changed since: `cilrepro report --profile {profile}` marks the stale runs, "
        "and adds the figures and each run's settings.\n",
    ]
    if report.findings:
        parts += _claims(report)
    apart = [name for section in report.layout.sections for name in section.tables]
    terms = [TERMS[metric] for metric in TERMS if metric in set(report.cells["metric"])]
    parts += ["## Tables\n", "In percent: the mean over runs ± their standard deviation.\n"]
    parts.append("".join(f"- {markdown(term.sentence)}\n" for term in terms))
    parts += [table.markdown() for name, table in report.tables.items() if name not in apart]
    for section in report.layout.sections:
        parts += [f"## {markdown(section.title)}\n", f"{markdown(section.introduction.strip())}\n"]
        parts += [
            report.tables[name].markdown() for name in section.tables if name in report.tables
        ]
    return "\n".join(parts)


def _claims(report: ReportData) -> list[str]:
    papers = [
        [each.name, *map(str, each.counts.values()), each.scale, each.paper.scale]
        for each in Summary.all(report)
        if each.paper
    ]
    header = ["Paper", "Hold", "Fail", "Open", "Our scale", "The paper's scale"]
    legend = LEGEND[SAMPLE]
    if any(each.readings for each in report.findings):
        legend += f" {READING} marks a verdict that depends on our reading of the paper."
    parts = [
        "## Claims\n",
        *([markdown_table([header, *papers])] if papers else []),
        "A verdict speaks of its scale alone. ≤ and ≥ mark bounds: some training steps were not "
        f"followed by a test. {legend}\n",
    ]
    for verdict in VERDICTS:
        if found := [each for each in report.findings if each.verdict == verdict]:
            rows = [["Claim", "Source", "Evidence", "Scale"], *map(_row, found)]
            parts += [f"### {verdict.capitalize()}: {len(found)}\n", markdown_table(rows)]
    return parts


def _row(finding: Finding) -> list[str]:
    marks = f" {SAMPLE}" * bool(finding.sample) + f" {READING}" * bool(finding.readings)
    scale = ". ".join([finding.scale, *finding.readings.values()])
    return [finding.claim + marks, finding.source, finding.evidence, scale]
