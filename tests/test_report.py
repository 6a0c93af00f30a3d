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
from cilrepro.reporting.figures import accuracy_over_classes
from cilrepro.reporting.layout import Claim, Layout
from cilrepro.reporting.provenance import Notes, as_published
from cilrepro.reporting.report import write_report
from cilrepro.runs.counts import Counts
from cilrepro.runs.folder import RunFolder
from cilrepro.runs.spec import RunSpec
from cilrepro.sources.images import Prepared
from cilrepro.sources.named import NAMED

TITLE = r"=<b>R&D_5%</b> | $\x λ"


def images(name, **changes):
    facts = {"train_images": NAMED[name].train_images, "test_images": NAMED[name].test_images}
    facts |= {"name": name, "fingerprint": name, "classes": list("abcd")}
    return Prepared(**facts | changes, shift=4, mirror=True)


def dump(project, name, seed, final, exact=True, data=None, auxiliary=None, **departures):
    """Two tasks: the first ends at 90, dips to 20 and recovers to `final`, as does the second."""
    experiment = project.experiments[name]
    recipe = {"backbone": "resnet18", "epochs": 100, "lr": 0.01, "eval_every": 1 if exact else 9}
    spec = RunSpec(
        method=f"{experiment.method}.py",
        seed=seed,
        settings=recipe | experiment.settings | departures,
        departures=list(departures),
        task_sizes=[3, 1],
        class_order=list("abcd"),
        data=data or images(project.inputs_of(experiment)[0]),
        auxiliary=auxiliary,
        code=experiment.method,
    )
    folder = RunFolder(project.recorded / name / f"seed-{seed}")
    folder.path.mkdir(parents=True)
    folder.describe(spec, device="none", min_acc_exact=exact)
    ends = [(9, 1, 1, 90, 100), (18, 2, 1, final, 100), (18, 2, 2, final, 100)]
    curve = sorted([*ends, (10, 2, 1, 20, 100)])
    Counts.from_rows(np.array(ends), np.array(curve)).write(folder.path)
    (folder.path / "metrics.json").write_text("{}")


def gathered(project):
    return Results.gather(project.recorded, project.experiments)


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
        dump(project, "mitm-lambda-0.8", 0, 50, data=images("cifar100", train_images=500))
        dump(project, "finetune", 0, 10)
        dump(project, "dmc", 0, 10, auxiliary=images("tinyimagenet", train_images=2000))
        for name, final in (("bsce-50+5", 40), ("bsce-framework-50+5", 60), ("der-buffer200", 30)):
            dump(project, name, 0, final)
        write_report(project, gathered(project))
    return folder / "reports/paper"


def test_cells_has_a_row_for_every_published_one(report):
    cells, published = pd.read_csv(report / "cells.csv"), pd.read_csv(ROOT / "data/published.csv")
    keys = ["paper", "table", "benchmark", "row", "metric"]
    assert list(cells)[:10] == [*keys, "published", "mean", "std", "seeds", "verdict"]
    assert len(cells) == 230 and cells[keys].equals(published[keys])
    assert cells["published"].equals(published["mean"])


def test_every_published_cell_has_an_experiment_on_its_benchmark(project):
    opened = Project.open()
    cells = Layout.of(opened).cells(opened).dropna(subset="published")
    placed = [opened.experiments[name] for name in cells["experiment"]]
    assert [experiment.benchmark for experiment in placed] == cells["benchmark"].tolist()
    exact = {name for name, experiment in opened.experiments.items() if experiment.min_acc}
    assert exact - {"mitm-lambda-1.0"} == set(cells.query("metric == 'min_acc'")["experiment"])


def test_an_experiment_in_several_tables_has_one_published_value(project):
    cells = Layout.of(Project.open()).cells(Project.open())
    assert cells.groupby(["experiment", "metric"])["published"].nunique().max() == 1


def test_all_eleven_tables_are_written(report):
    names = [f"mitm-{n}" for n in range(1, 7)] + [f"murata-{n}" for n in range(1, 6)]
    files = {f"{name}.{kind}" for name in [*names, "further"] for kind in ("md", "csv", "tex")}
    assert {file.name for file in report.glob("tables/*")} == files


def lines_of(report, name):
    lines = (report / f"tables/{name}.md").read_text().splitlines()
    return [[text.strip() for text in line.split("|")[1:-1]] for line in lines if "|" in line]


def test_a_row_fills_the_cells_that_the_paper_leaves_empty(report):
    lines = lines_of(report, "mitm-1")
    ours = lines.index(["DMC", "ours", "10.00", "50.00", "80.00", "10.00", "0.00"])
    assert lines[ours + 1] == ["", "published", "37.00 ‡", "", "", "", ""]
    further = pd.read_csv(report / "further-cells.csv").query("experiment == 'dmc'")
    assert further["metric"].tolist() == ["aia", "forgetting", "min_acc", "fa_sigma"]


def test_benchmarks_are_columns_for_one_metric_and_blocks_for_several(report):
    lines = lines_of(report, "murata-1")
    assert lines[0][:4] == ["AIA", "", "CIFAR-100, 50+5", "CIFAR-100, 50+10"]
    assert lines[-4] == ["BSCE", "ours", "65.00 †", "not run", "not run", "not run"]
    assert lines[-3] == ["", "published", "71.64 ± 0.16", "64.87 ± 0.39", "72.57 ‡", "68.25 ‡"]
    headers = [line[0] for line in lines_of(report, "mitm-6") if line[2] == "FAA"]
    assert headers == ["500 exemplars", "200 exemplars"]


def test_notes_say_what_absent_data_needs_and_name_the_auxiliary_set(report):
    table = (report / "tables/murata-1.md").read_text()
    assert f"for imagenet100-50+5, imagenet100-50+10. {NAMED['imagenet100'].needs}" in table
    assert pd.read_csv(report / "cells.csv")["needs"].value_counts()["imagenet100"] == 16
    assert "a sample of tinyimagenet, 2,000 images for DMC" in (report / "index.html").read_text()


def test_notes_give_each_fact_once_and_say_which_runs_are_shared(project):
    opened = Project.open("quick")
    names = [f"{m}{data}-50+5" for data in ("", "-imagenet100") for m in ("ucir", "podnet", "bsce")]
    for name in names:
        dump(opened, name, 0, 50, **{"epochs": 7} if "ucir" in name else {})
    assert Notes(opened, gathered(opened)).on(names) == [
        "Data: digits (6,400 training and 2,000 test images).",
        "Protocol: 3 classes, then 1 in 1 task.",
        "Network: resnet18.",
        "Epochs a task, and rate: 7 at 0.01 for UCIR; otherwise 100 at 0.01.",
        "Seeds: 0.",
        "The very same runs as those of cifar100-50+5 are shown for imagenet100-50+5.",
    ]


def test_tables_and_claims_name_what_the_digits_stand_in_for(project):
    opened, names = Project.open("quick"), ["mitm-tinyimagenet", "efc-tinyimagenet"]
    for name, final in zip(names, (60, 40), strict=True):
        dump(opened, name, 0, final)
    write_report(opened, gathered(opened))
    title = (opened.reports / "tables/murata-1.md").read_text().splitlines()[0]
    assert title.endswith("(ours on digits as a stand-in for CIFAR-100 and ImageNet100)")
    evidence = pd.read_csv(opened.reports / "claims.csv").set_index("claim")["evidence"]
    assert evidence["On Tiny ImageNet, MITM forgets less than EFC."].startswith(
        "Forgetting on digits as a stand-in for Tiny ImageNet: 50.0 (EFC) against 30.0 (MITM)"
    )


@pytest.mark.parametrize(("missing", "whole"), [(-500, True), (1000, True), (2000, False)])
def test_a_set_within_a_hundredth_of_its_size_is_whole(project, missing, whole):
    opened, name = Project.open("paper"), "bsce-imagenet100-50+5"
    size = NAMED["imagenet100"].train_images - missing
    dump(opened, name, 0, 50, data=images("imagenet100", train_images=size))
    assert as_published(opened, gathered(opened), name) == whole


def test_accuracy_over_classes_is_the_seed_mean_and_dashed_without_the_framework(project):
    opened, names = Project.open(), ["bsce-50+5", "bsce-framework-50+5", "ucir-50+10"]
    for name in names:
        for seed, final in enumerate((40, 60)):
            dump(opened, name, seed, final)
    figure = accuracy_over_classes(gathered(opened), {n: opened.experiments[n] for n in names})
    (base, framework), (other,) = (panel.lines for panel in figure.axes)
    assert base.get_xydata().tolist() == [[3, 90], [4, 50]]
    assert (base.get_linestyle(), framework.get_linestyle()) == ("--", "-")
    assert base.get_color() == framework.get_color() != other.get_color()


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
    for text in ("50.00 ± 1.0 |", "49.57 ± 0.5", "≤ 20.00 †", "0, 1, 2", "100 at 0.01"):
        assert text in table
    assert r"50.00 $\pm$ 1.0 &" in (report / "tables/mitm-4.tex").read_text()
    numbers = pd.read_csv(report / "tables/mitm-4.csv").set_index("row")
    assert numbers.loc["MITM", ["faa_mean", "faa_published"]].tolist() == [50, 49.57]
    assert "a sample of cifar100" in (report / "tables/mitm-5.md").read_text()


def test_claims_are_judged_from_the_runs(report):
    verdicts = pd.read_csv(report / "claims.csv").set_index("claim")["verdict"]
    assert verdicts["MITM's FAA exceeds LwF-SS's."] == "holds"
    assert verdicts["MITM shows no stability gap."] == "does not hold"
    assert verdicts["MITM's min-ACC exceeds LwF-SS's."] == "within noise"
    assert verdicts["MITM has less task bias than both of its ablations."] == "not run"
    assert verdicts["The framework raises BSCE's accuracy on the first task."] == "holds"
    assert verdicts[verdicts.index.str.contains("every base method")].tolist() == ["not run"] * 4


def test_a_claim_compares_all_with_all_or_in_pairs():
    claim = {"text": "", "source": "", "metric": "aia"}
    assert Claim(**claim, higher=["a", "b"], lower=[2]).comparisons() == [("a", 2), ("b", 2)]
    assert Claim(**claim, pairs=[["a", "b"], ["c", "d"]]).comparisons() == [("a", "b"), ("c", "d")]
    with pytest.raises(UserError, match="needs both"):
        Layout.parse({"claims": [claim | {"higher": ["a"]}]}, "report.yaml")


@pytest.mark.parametrize(
    ("lower", "verdict"),
    [([9], "holds"), ([11], "within noise"), ([31], "does not hold"), ([9, 11], "within noise")],
)
def test_noise_is_two_standard_errors_and_the_weakest_pair_decides(lower, verdict):
    assert compare([(Estimate("", 20, 9), Estimate("", mean, 16)) for mean in lower])[0] == verdict


def test_a_user_s_title_stays_text(report):
    assert "=&lt;b&gt;R&amp;D_5%&lt;/b&gt;" in (report / "index.html").read_text()
    assert "<b>" not in (report / "index.html").read_text()
    latex = (report / "tables/further.tex").read_text()
    assert r"R\&D\_5\%" in latex and r"\textbar{} \$\textbackslash{}x $\lambda$" in latex
    assert r"R\&D\_5%\</b\> \| \$\\x" in (report / "tables/further.md").read_text()
    assert f"'{TITLE}" in pd.read_csv(report / "tables/further.csv")["row"].tolist()


def test_the_page_holds_its_figures_and_loads_nothing(report):
    page = (report / "index.html").read_text()
    assert page.count("src=") == page.count('src="data:image/png') == 3
    assert page.count("href=") == page.count('href="#')
    assert len(list(report.glob("figures/*"))) == 6


def test_with_no_runs_every_cell_reads_not_run(project):
    opened = Project.open("laptop")
    Results.gather(Path("absent"), opened.experiments).write(project / "eval")
    assert write_report(opened, Results.read(project / "eval")).count("not run") == 15


def test_a_mistyped_row_is_named(project):
    file = project / "stages/report.yaml"
    file.write_text(file.read_text().replace("lambda 0.5:", "lambda 0.50:"))
    with pytest.raises(UserError, match=r"Did you mean 'mitm-5 / cifar100-10 / lambda 0\.5'"):
        Layout.of(Project.open()).cells(Project.open())
