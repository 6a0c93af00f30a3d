"""One whole report, from dumps with known counts."""

import html
import re
import shlex
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pandas as pd
import pytest
from PIL import Image
from support.dumps import BENCHMARK, TITLE, gathered, varied_project
from support.projects import ROOT

from cilrepro.datasets.named import NAMED
from cilrepro.evaluation.results import Results
from cilrepro.reporting.report import write_report

OWN = "own-___Blüten__i_-"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with chdir(folder):
        project = varied_project(folder)
        gathered(project).write(Path("eval"))
        printed = write_report(project, Results.read(Path("eval")))
    return SimpleNamespace(folder=folder, printed=printed)


@pytest.fixture
def report(built):
    return built.folder / "reports/paper"


@pytest.fixture
def page(report):
    return (report / "index.html").read_text()


def table_of(report, name, kind="md"):
    (file,) = report.glob(f"tables/{name}*.{kind}" if name == OWN else f"tables/{name}.{kind}")
    return file.read_text()


def lines_of(report, name):
    lines = table_of(report, name).splitlines()
    return [[text.strip() for text in line.split("|")[1:-1]] for line in lines if "|" in line]


def between(page, start, end):
    return page.split(start, 1)[1].split(end, 1)[0]


def test_cells_has_a_row_for_every_published_one(report):
    cells, published = pd.read_csv(report / "cells.csv"), pd.read_csv(ROOT / "data/published.csv")
    keys = ["paper", "table", "benchmark", "row", "metric"]
    assert list(cells)[:10] == [*keys, "published", "mean", "std", "seeds", "verdict"]
    assert len(cells) == 244 and cells[keys].equals(published[keys])
    assert cells["published"].equals(published["mean"])


def test_all_tables_and_figures_are_written(report):
    names = [f"mitm-{n}" for n in range(1, 7)] + [f"murata-{n}" for n in range(1, 6)]
    files = {f"{name}.{kind}" for name in [*names, "scale"] for kind in ("md", "csv", "tex")}
    assert {file.name for file in report.glob("tables/*")} > files
    drawn = [re.sub(r"-\w{6}-", "-", file.stem) for file in report.glob("figures/*.p[nd][gf]")]
    figures = ["stability-gap", "task-heatmaps", "accuracy-over-classes", "scale"]
    figures += ["stability-gap-exact", "capacity"]
    assert sorted(drawn) == sorted(2 * [*figures, f"{OWN}accuracy", f"{OWN}heatmaps"])


def test_a_row_fills_the_cells_that_the_paper_leaves_empty(report):
    lines = lines_of(report, "mitm-1")
    ours = lines.index(["DMC", "ours", "10.00 §", "50.00 §", "80.00 §", "10.00 §", "0.00 §"])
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


def test_a_gap_from_thinned_evaluation_is_marked_as_a_lower_bound(report):
    rows = {line[0]: line[2:] for line in lines_of(report, "stability")[:8]}
    assert rows["LwF-SS, Eq. 6 as a mean"] == ["30.00", "≤ 20.00", "≥ 10.00"]
    assert rows["MITM"] == ["50.00", "20.00", "30.00"]
    assert "≥ marks a lower bound" in table_of(report, "stability")
    assert r"\textbf{10.00}" not in table_of(report, "stability", "tex")  # it may not be the least
    numbers = pd.read_csv(report / "tables/stability.csv").set_index("experiment")
    bounds = numbers.loc[["lwf-ss-exact", "mitm-exact"], "stability_gap_lower_bound"]
    assert bounds.tolist() == [True, False]


def test_a_further_table_shows_published_values_without_being_judged_by_them(report):
    ours, published = lines_of(report, "bsce-long")[2:4]
    assert ours[:3] == ["BSCE", "ours", "65.00"] and published[2] == "71.64 ± 0.16"


def test_notes_say_what_absent_data_needs_and_name_the_auxiliary_set(report, page):
    table = table_of(report, "murata-1")
    assert f"for imagenet100-50+5, imagenet100-50+10. {NAMED['imagenet100'].needs}" in table
    assert pd.read_csv(report / "cells.csv")["needs"].value_counts()["imagenet100"] == 16
    assert "a sample of Tiny ImageNet, 2,000 images for DMC" in page


@pytest.mark.parametrize(
    ("experiment", "metric", "expected"),
    [
        ("mitm-table4", "faa", [50, 1, 3, "within tolerance"]),
        ("mitm-table4", "min_acc", [20, 0, 3, "outside tolerance"]),
        ("lwf-ss-table4", "faa", [30, "", 1, "stale"]),
        ("mitm-lambda-0.5", "faa", [50, "", 1, "cannot be checked"]),
        ("mitm-tinyimagenet", "faa", [60, "", 1, "cannot be checked"]),
        ("joint", "faa", ["", "", 0, "not run"]),
    ],
)
def test_a_cell_s_value_and_verdict(report, experiment, metric, expected):
    cells = pd.read_csv(report / "cells.csv").astype(object).fillna("")
    cell = cells[(cells["experiment"] == experiment) & (cells["metric"] == metric)].iloc[0]
    assert cell[["mean", "std", "seeds", "verdict"]].tolist() == expected


def test_tables_show_ours_beside_the_published_and_say_what_made_them(report):
    table = table_of(report, "mitm-4")
    for text in (
        "50.00 ± 1.0 |",
        "49.57 ± 0.5",
        "≤ 20.00 ¶",
        "20.00 ± 0.0 †",
        "3 seeds (0, 1, 2)",
        "100 epochs",
    ):
        assert text in table
    assert r"\textbf{50.00}{\scriptsize$\pm$1.0} &" in table_of(report, "mitm-4", "tex")
    numbers = pd.read_csv(report / "tables/mitm-4.csv").set_index("row")
    assert numbers.loc["MITM", ["faa_mean", "faa_published"]].tolist() == [50, 49.57]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("MITM ends more accurate than its baseline LwF-SS.", "holds"),
        ("MITM's old tasks dip by under 2 points when a new one starts.", "does not hold"),
        ("MITM's min-ACC exceeds LwF-SS's.", "only a bound"),
        ("MITM has less task bias than logit distillation.", "not run"),
        ("The framework raises BSCE's accuracy on the first task.", "holds"),
        ("Murata's additions help all four baselines on CIFAR-100 in 6 tasks.", "not run"),
    ],
)
def test_claims_are_judged_from_the_runs_and_open_the_page(report, page, claim, verdict):
    assert pd.read_csv(report / "claims.csv").set_index("claim")["verdict"][claim] == verdict
    opening = between(page, '<section id="opening">', "</section>")
    folds = re.findall(
        f'id="claims-\\w+-{verdict.replace(" ", "-")}">(.*?)</details>', opening, re.S
    )
    assert claim in html.unescape("".join(folds))


def test_a_sample_is_marked_wherever_its_numbers_show(report, page):
    claim, table = "On Tiny ImageNet, MITM forgets less than EFC.", table_of(report, "mitm-2")
    assert "(ours on a sample of Tiny ImageNet)" in table and "60.00 §" in table
    found = pd.read_csv(report / "claims.csv").set_index("claim").loc[claim]
    assert found["evidence"].startswith("Forgetting on a sample of Tiny ImageNet: 50.0 (EFC)")
    for part in (between(page, claim, "</li>"), between(page, 'id="run-efc-tinyimagenet"', "<div")):
        assert "§ uses a sample of Tiny ImageNet" in part
    marked = pd.read_csv(report / "cells.csv").query("sample")["experiment"]
    assert set(marked) == {"dmc", "mitm-tinyimagenet", "efc-tinyimagenet"}


def test_a_stale_result_is_marked_in_the_opening_the_table_the_claim_and_the_run(report, page):
    assert "1 of the 15 experiments that ran" in between(page, 'class="scale"', "</div>")
    assert "30.00 ¶" in table_of(report, "mitm-4")
    assert "¶ stale" in between(page, "<p>MITM ends more accurate", "</li>")
    assert "Stale: " in between(page, 'id="run-lwf-ss-table4"', "</details>")
    assert "Stale" not in between(page, 'id="run-mitm-table4"', "</details>")
    claims = pd.read_csv(report / "claims.csv").query("stale")
    assert len(claims) == 3 and claims["experiments"].str.contains("lwf-ss-table4").all()


def test_every_cell_of_ours_links_to_its_runs(page):
    rows = re.findall(r'<td class="kind">ours</td>(.*?)</tr>', page)
    cells = [cell for row in rows for cell in re.findall(r"<td>(.*?)</td>", row)]
    assert len(cells) > 230 and all(cell.startswith('<a href="#run-') for cell in cells)
    assert '<a href="#run-mitm-table4" data-metric="faa"><strong>50.00</strong><span> ± 1.0' in page
    targets = re.findall(r' id="([^"]*)"', page)
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(targets)
    assert len(targets) == len(set(targets))


def test_the_page_holds_its_figures_and_the_readings_and_loads_nothing(page):
    assert page.count("src=") == page.count('src="data:image/png') == 8
    assert page.count("href=") == sum(
        map(page.count, ('href="#', 'href="data:,"', "download href"))
    )
    assert "1.83 apart" in between(page, 'id="readings"', 'id="runs"')


def test_own_experiments_are_compared_with_an_interval_and_printed(built, report):
    """The differences are 9, 12 and 15: 12 ± 4.303 × 3 / √3."""
    (file,) = report.glob("tables/differences-*.csv")
    faa = pd.read_csv(file).set_index("metric").loc["faa"]
    assert faa[["seeds", "mean", "low", "high"]].tolist() == pytest.approx([3, 12, 4.5476, 19.4524])
    assert "+4.5 to +19.5" in table_of(report, OWN, "tex")
    assert "+4.5 to +19.5" in table_of(report, OWN) and table_of(report, OWN) in built.printed
    assert table_of(report, "mitm-4") in built.printed


def test_a_user_s_words_stay_text(built, report, page):
    assert not re.search("<[biu]>", page)
    for text in (TITLE, BENCHMARK, "<u>rose</u>"):
        assert html.escape(text) in page
    latex = table_of(report, OWN, "tex")
    assert r"R\&D\_5\%" in latex and latex.isascii()
    assert r"\textbar{} \${\textbackslash}x \ensuremath{\lambda} \'e {[U+732B]}" in latex
    assert r"R\&D\_5%\</b\> \| \$\\x" in table_of(report, OWN)
    assert f"'{TITLE}" in table_of(report, OWN, "csv")
    assert {file.parent.name for file in built.folder.rglob("*Blüten*")} == {"tables", "figures"}


def test_the_report_names_own_data_without_its_path(report, page):
    command = html.unescape(between(between(page, 'id="run-odd"', "</details>"), "<pre>", "</pre>"))
    assert shlex.split(command)[2:7] == [
        *("finetune", "--data", "PATH/TO/my flowers", "--image-size", "48")
    ]
    assert not [file for file in report.rglob("*.*") if b"/home/ann" in file.read_bytes()]


def test_the_page_opens_with_each_paper_s_main_claims_and_their_scales(report, page):
    claims = pd.read_csv(report / "claims.csv").query("main")
    cards = re.findall('<article class="paper">(.*?)</article>', page, re.S)
    for paper, card in zip(("MITM", "Murata"), cards, strict=False):
        own = claims[claims["source"].str.startswith(paper)]
        shown = re.findall(r'class="verdict .*?">(.*?)<.*?claim-\d+">(.*?)<', html.unescape(card))
        assert shown == list(zip(own["verdict"].str.capitalize(), own["claim"], strict=True))
    assert "+20.0 ± 2.3; 100 epochs a task; 1 to 3 seeds ¶ ◊" in cards[0]
    assert "Tiny ImageNet; resnet18; 3 to 100 epochs a task; 1 to 3 seeds</dd>" in cards[2]
    assert "ResNet-18; 100 epochs a task; 3 seeds</dd>" in cards[2]


def test_every_table_and_figure_links_to_each_of_its_files(report, page):
    linked = {report / unquote(path) for path in re.findall('download href="(.*?)"', page)}
    assert linked == {*report.glob("tables/*"), *report.glob("figures/*")}
    assert {file.suffix for file in report.glob("figures/scale.*")} == {
        ".png",
        ".pdf",
        ".tex",
        ".csv",
    }


def test_every_csv_file_says_what_made_its_numbers(report):
    for file in report.rglob("*.csv"):
        columns = {name.removeprefix("against_") for name in pd.read_csv(file)}
        assert {"data", "network", "schedule", "which_seeds"} < columns or "made_by" in columns
    made_by = ["CIFAR-100 (50,000 training and 10,000 test images)", "resnet18"]
    made_by += ["100 epochs a task at rate 0.01", "0 1 2", 3]
    for name in ("cells", "tables/mitm-4", "figures/scale"):
        row = pd.read_csv(report / f"{name}.csv").query("experiment == 'mitm-table4'").iloc[0]
        assert row[["data", "network", "schedule", "which_seeds", "runs"]].tolist() == made_by
    claim = (
        pd.read_csv(report / "claims.csv")
        .set_index("claim")
        .loc["MITM ends more accurate than its baseline LwF-SS."]
    )
    assert "Runs: 1 seed (seed 0) for LwF-SS; otherwise 3 seeds (0, 1, 2)." in claim["made_by"]


def test_a_figure_is_a_column_wide_and_its_notes_are_in_its_caption(report, page):
    for png in report.glob("figures/*.png"):
        with Image.open(png) as image:
            assert image.width / image.info["dpi"][0] == pytest.approx(3.15, abs=0.01)
        assert b"/Type3" not in png.with_suffix(".pdf").read_bytes()
    tex = (report / "figures/stability-gap.tex").read_text()
    assert "]{stability-gap.pdf}" in tex and r"\label{fig:stability-gap}" in tex
    for text in (tex, between(page, 'id="figure-stability-gap"', "</figure>")):
        assert "in points: 30.0 for MITM." in text and "Runs: 1 seed (seed 0)." in text


def test_a_title_s_maths_is_set_in_latex_and_spelt_out_elsewhere(report, page):
    assert r"MITM, $\lambda_1 = 0.5$ &" in table_of(report, OWN, "tex")
    assert "MITM, λ_1 = 0.5" in page and r"\lambda" not in page + table_of(report, OWN)
