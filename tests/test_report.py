"""The report, from dumps with known counts."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, copy_project, edit_yaml

from cilrepro.errors import UserError
from cilrepro.evaluation.results import Results
from cilrepro.pipeline.project import Project
from cilrepro.reporting.claims import Estimate, compare
from cilrepro.reporting.layout import Layout
from cilrepro.reporting.report import write_report
from cilrepro.runs.counts import Counts
from cilrepro.runs.folder import RunFolder
from cilrepro.runs.resolve import resolve
from cilrepro.sources.images import Prepared

TITLE = r"=<b>R&D_5%</b> | $\x"
CIFAR = {"name": "cifar100", "fingerprint": "0", "train_images": 50_000, "test_images": 10_000}


def dump(project, name, seed, final, exact=True, data=CIFAR, **chosen):
    """Two tasks: the first ends at 90, dips to 20 and recovers to `final`, as does the second."""
    experiment = project.experiments[name]
    prepared = Prepared(**data, classes=list("abcd"), shift=4, mirror=True)
    settings = experiment.settings | chosen | {"tasks": 2}
    folder = RunFolder(project.recorded / name / f"seed-{seed}")
    folder.path.mkdir(parents=True)
    spec = resolve(experiment.method, prepared, project.profile, settings, seed)
    folder.describe(spec, device="none", min_acc_exact=exact)
    ends = [(9, 1, 1, 90, 100), (18, 2, 1, final, 100), (18, 2, 2, final, 100)]
    curve = sorted([*ends, (10, 2, 1, 20, 100)])
    Counts.from_rows(np.array(ends), np.array(curve)).write(folder.path)
    (folder.path / "metrics.json").write_text("{}")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("report"))
    edit_yaml(
        folder / "stages/experiments.yaml",
        lambda declared: declared["experiments"]["finetune"].update(title=TITLE),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        project = Project.open("paper")
        for seed, final in enumerate((49, 50, 51)):
            dump(project, "mitm", seed, final)
        dump(project, "lwf-ss", 0, 30, exact=False)
        dump(project, "mitm-lambda-0.5", 0, 50, epochs=3)
        dump(project, "mitm-lambda-0.8", 0, 50, data=CIFAR | {"train_images": 500})
        dump(project, "finetune", 0, 10)
        write_report(project, Results.gather(project.recorded, project.experiments))
    return folder / "reports/paper"


def test_cells_has_a_row_for_every_published_one(report):
    cells, published = pd.read_csv(report / "cells.csv"), pd.read_csv(ROOT / "data/published.csv")
    keys = ["paper", "table", "benchmark", "row", "metric"]
    assert list(cells)[:10] == [*keys, "published", "mean", "std", "seeds", "verdict"]
    assert len(cells) == 230 and cells[keys].equals(published[keys])
    assert cells["published"].equals(published["mean"])


@pytest.mark.parametrize(
    ("experiment", "metric", "expected"),
    [
        ("mitm", "faa", [50, 1, 3, "within tolerance"]),
        ("mitm", "min_acc", [20, 0, 3, "outside tolerance"]),
        ("lwf-ss", "faa", [30, "", 1, "outside tolerance"]),
        ("mitm-lambda-0.5", "faa", [50, "", 1, "not the paper's settings"]),
        ("mitm-lambda-0.8", "faa", [50, "", 1, "not the paper's settings"]),
        ("joint", "faa", ["", "", 0, "not run"]),
    ],
)
def test_a_cell_s_value_and_verdict(report, experiment, metric, expected):
    cells = pd.read_csv(report / "cells.csv").astype(object).fillna("")
    cell = cells[(cells["experiment"] == experiment) & (cells["metric"] == metric)].iloc[0]
    assert cell[["mean", "std", "seeds", "verdict"]].tolist() == expected


def test_tables_show_ours_beside_the_published_and_say_what_made_them(report):
    table = (report / "tables/mitm-4.md").read_text()
    for text in ("50.00 ± 1.0 |", "49.57 ± 0.5", "≤ 20.00 †", "Seeds 0, 1, 2: MITM.", "100 epochs"):
        assert text in table
    assert r"50.00 $\pm$ 1.0 &" in (report / "tables/mitm-4.tex").read_text()
    numbers = pd.read_csv(report / "tables/mitm-4.csv").set_index("row")
    assert numbers.loc["MITM", ["faa_mean", "faa_published"]].tolist() == [50, 49.57]
    assert "On a sample of cifar100" in (report / "tables/mitm-5.md").read_text()


def test_claims_are_judged_from_the_runs(report):
    verdicts = pd.read_csv(report / "claims.csv").set_index("claim")["verdict"]
    assert verdicts["MITM's FAA exceeds LwF-SS's."] == "holds"
    assert verdicts["MITM shows no stability gap."] == "does not hold"
    assert verdicts["MITM's min-ACC exceeds LwF-SS's."] == "within noise"
    assert verdicts["MITM has less task bias than both of its ablations."] == "not run"


@pytest.mark.parametrize(
    ("lower", "verdict"),
    [([9], "holds"), ([11], "within noise"), ([31], "does not hold"), ([9, 11], "within noise")],
)
def test_noise_is_two_standard_errors_and_the_weakest_pair_decides(lower, verdict):
    assert compare([Estimate("", 20, 9)], [Estimate("", mean, 16) for mean in lower])[0] == verdict


def test_a_user_s_title_stays_text(report):
    assert "=&lt;b&gt;R&amp;D_5%&lt;/b&gt;" in (report / "index.html").read_text()
    assert "<b>" not in (report / "index.html").read_text()
    latex = (report / "tables/further.tex").read_text()
    assert r"R\&D\_5\%" in latex and r"\textbar{} \$\textbackslash{}x" in latex
    assert r"R\&D\_5%\</b\> \| \$\\x" in (report / "tables/further.md").read_text()
    assert f"'{TITLE}" in pd.read_csv(report / "tables/further.csv")["row"].tolist()


def test_the_page_holds_its_figures_and_loads_nothing(report):
    page = (report / "index.html").read_text()
    assert page.count("src=") == page.count('src="data:image/png') == 2 and "href=" not in page
    assert len(list(report.glob("figures/*"))) == 4


def test_with_no_runs_every_cell_reads_not_run(project):
    opened = Project.open("laptop")
    Results.gather(Path("absent"), opened.experiments).write(project / "eval")
    assert write_report(opened, Results.read(project / "eval")).count("not run") == 15


def test_a_mistyped_row_is_named(project):
    file = project / "stages/report.yaml"
    file.write_text(file.read_text().replace("lambda 0.5:", "lambda 0.50:"))
    with pytest.raises(UserError, match=r"Did you mean 'mitm-5 / cifar100-10 / lambda 0\.5'"):
        Layout.of(Project.open()).cells(Project.open())
