"""Builds a table that stages/report.yaml declares, with its notes."""

import pandas as pd

from cilrepro.errors import counted
from cilrepro.evaluation.glossary import LABELS
from cilrepro.reporting.analysis.cells import changed_values
from cilrepro.reporting.analysis.claims import state_leads
from cilrepro.reporting.analysis.layout import Layout, labels
from cilrepro.reporting.analysis.notes import Notes, at_published_scale, headnote
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.analysis.schedules import Schedules
from cilrepro.reporting.analysis.tolerances import Tolerances
from cilrepro.reporting.render.tables import ReportTable


def declared_table(
    name: str, layout: Layout, cells: pd.DataFrame, provenance: Provenance, tolerances: Tolerances
) -> ReportTable:
    table, cells = layout.tables[name], cells.assign(row=cells["label"])
    if table.metrics:  # published.csv has no say in the order of its rows
        places = [(benchmark, row) for benchmark, rows in table.rows.items() for row in rows]
        order = list(map(places.index, zip(cells["benchmark"], cells["row"], strict=True)))
        cells = cells.assign(order=order).sort_values("order", kind="stable")
    remarks = [headnote(provenance, cells)]
    if not table.metrics:
        cells, renamed = _under_our_titles(cells, provenance)
        remarks += [f"The paper's names for these rows: {'; '.join(renamed)}."] if renamed else []
    if table.by_epochs:
        cells, merged = _by_epochs(cells, provenance)
        remarks += [f"{dropped} is the same run as {kept}." for dropped, kept in merged.items()]
    data = provenance.other_data(cells["experiment"])
    title = f"{table.title} (ours on {data})" if data else table.title
    if table.lead:
        remarks += state_leads(table.lead, provenance, tolerances)
    remarks += _to_quote(cells, layout, Schedules(provenance))
    remarks += [*_verdicts(cells), *Notes(provenance).on(cells["experiment"]), *_sources(cells)]
    return ReportTable.of(name, title, cells, _headings(layout, cells, provenance), remarks)


def _under_our_titles(
    cells: pd.DataFrame, provenance: Provenance
) -> tuple[pd.DataFrame, list[str]]:
    """Calls a paper's rows as the rest of the report does. Also returns the names that differ."""
    names = labels(provenance.project, filter(None, cells["experiment"]))
    shown = list(map(names.get, cells["experiment"], cells["row"]))
    pairs = dict.fromkeys(zip(shown, cells["row"], strict=True))
    renamed = [f"“{theirs}” for {ours}" for ours, theirs in pairs if ours != theirs]
    return cells.assign(shown=shown), renamed


def _to_quote(cells: pd.DataFrame, layout: Layout, schedules: Schedules) -> list[str]:
    """Points from other runs of a paper's main experiment to the value that stands for it."""
    provenance, shown = schedules.provenance, set(cells["experiment"])
    better = {schedules.to_quote(name, layout.main) for name in shown}
    return [
        f"For {provenance.project.experiments[name].title}, the {LABELS[metric]} to quote is "
        f"{provenance.results.of(name)[metric].mean():.2f} ({provenance.length([name])})."
        for name, metric in (paper.result for paper in layout.papers.values() if paper.result)
        if name in better
    ]


def _headings(layout: Layout, cells: pd.DataFrame, provenance: Provenance) -> dict[str, str]:
    """A benchmark's heading may state its settings, so it also says which were replaced."""
    headings = {}
    for benchmark, rows in cells.groupby("benchmark", sort=False):
        replaced = dict.fromkeys(
            f"{key} = {value}"
            for name in provenance.ran(rows["experiment"])
            for key, value in changed_values(provenance, name).items()
            if key in provenance.project.benchmarks[benchmark].settings
        )
        heading = layout.headings.get(benchmark, benchmark)
        headings[benchmark] = (
            f"{heading}, but ours with {', '.join(replaced)}" if replaced else heading
        )
    return headings


def _verdicts(cells: pd.DataFrame) -> list[str]:
    """A sentence for each value that was held to a stated tolerance."""
    return [
        f"{_row(cell.row, cell.benchmark, cells)}, {LABELS[cell.metric]}: {cell.verdict} "
        f"({cell.mean - cell.published:+z.2f} from the published value, "
        f"with ± {cell.tolerance:g} allowed)."
        for cell in at_published_scale(cells).itertuples()
    ]


def _sources(cells: pd.DataFrame) -> list[str]:
    """A sentence for each source that published.csv names."""
    found: dict[str, dict[str, None]] = {}
    for cell in cells[cells["source"].notna() & (cells["source"] != "")].itertuples():
        name = _row(cell.row, cell.benchmark, cells)
        same_row = cells[(cells["row"] == cell.row) & (cells["benchmark"] == cell.benchmark)]
        if same_row.loc[same_row["published"].notna(), "source"].nunique() > 1:
            name += f", {LABELS[cell.metric]}"
        found.setdefault(cell.source, {})[name] = None
    return [
        f"Published for {' and '.join(rows)}, {source.rstrip('.')}."
        for source, rows in found.items()
    ]


def _row(row: str, benchmark: str, cells: pd.DataFrame) -> str:
    several = cells.loc[cells["row"] == row, "benchmark"].nunique() > 1
    return f"{row} on {benchmark}" if several else row


def _by_epochs(cells: pd.DataFrame, provenance: Provenance) -> tuple[pd.DataFrame, dict[str, str]]:
    """Labels rows by their number of epochs. Of rows that share their runs, keeps the last.

    Also returns, for each dropped experiment, the one that was kept.
    """
    results, ran = provenance.results, provenance.ran(cells["experiment"])
    last = {results.keys(name): name for name in ran}
    merged = {name: kept for name in ran if (kept := last[results.keys(name)]) != name}
    rows = {}
    for name in last.values():
        spec = results.specs(name)[0]
        length = "frozen" if spec.frozen else counted(spec.settings["epochs"], "epoch")
        rows[name] = f"{provenance.project.experiments[name].title}, {length}"
    texts = list(rows.values())
    rows = {n: f"{text} ({n})" if texts.count(text) > 1 else text for n, text in rows.items()}
    cells = cells[~cells["experiment"].isin(list(merged))]
    return cells.assign(row=list(map(rows.get, cells["experiment"], cells["row"]))), merged
