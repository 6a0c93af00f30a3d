"""What the page says of schedules, readings and repeats, and without the papers."""

import html
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from support.dumps import CLASSES, contents_of, declarations, declare, dump, gathered
from support.projects import edit_yaml, keep_only

from cilrepro.config.project import Project
from cilrepro.reporting.analysis.provenance import Provenance
from cilrepro.reporting.analysis.schedules import Schedules
from cilrepro.reporting.render.page import render_page
from cilrepro.reporting.render.recorded_tables import committed_tables
from cilrepro.reporting.render.saved_figures import shown_in
from cilrepro.reporting.report import write_report

MITM = ["mitm", "mitm-lambda-1.0", "mitm-lambda-0.5", "mitm-whole", "mitm-norm-old-whole"]
PAIRS = {"Old": ["mitm-norm-old-whole", "ewc"], "Both": MITM[3:], "Neither": ["ewc", "lwf"]}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    keep_only(folder := declarations(tmp_path_factory.mktemp("page")), [*MITM, "ewc", "lwf"])
    claims = [
        {"text": text, "source": "MITM, Table 1", "metric": "faa", "pairs": [pair]}
        for text, pair in PAIRS.items()
    ]
    edit_yaml(folder / "stages/report.yaml", lambda layout: layout.update(claims=claims))
    return folder


@pytest.fixture
def laptop(template, tmp_path):
    with chdir(shutil.copytree(template, tmp_path, dirs_exist_ok=True)):
        yield Project.open("laptop")


def part(page, start, end):
    return page.split(start, 1)[1].split(end, 1)[0]


def words(markup):
    return " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())


def test_one_value_stands_for_a_paper_and_leads_to_the_other_schedules(laptop):
    for name in MITM[:2]:
        dump(laptop, name, 0, 17, epochs=6, **{"lambda": 1.0})
    for name, final in zip(MITM[2:], (20, 32, 35), strict=True):
        dump(laptop, name, 0, final)
    schedules = Schedules(Provenance(laptop, gathered(laptop)))
    assert schedules.of("mitm-whole") == ["mitm", "mitm-norm-old-whole", "mitm-whole"]
    assert schedules.others("mitm-lambda-1.0") == schedules.others("mitm")
    assert schedules.others("mitm-lambda-0.5") == schedules.others("ewc") == []
    page = render_page(contents_of(laptop), [])
    card = part(page, '<p class="result">', "</p>")
    assert words(card).startswith("MITM, FAA: 32.00, published 49.57. Ours on CIFAR-100")
    assert 'href="#run-mitm-whole">MITM at other schedules' in card
    row = part(page, 'id="table-mitm-1"', "</table>")
    assert 'href="#run-mitm-whole" data-metric="faa">quote 32.00, from 100 epochs' in row
    assert "the FAA to quote is 32.00" in contents_of(laptop).tables["mitm-1"].markdown()
    assert schedules.longest("mitm") == "mitm-whole"
    assert schedules.to_quote("mitm-norm-old-whole", ["mitm-whole"]) == "mitm-whole"
    assert schedules.to_quote("mitm-whole", ["mitm-whole"]) == ""
    others = part(part(page, 'id="run-mitm-whole"', "</details>"), "<tbody>", "</tbody>")
    assert re.findall('href="#run-(.*?)"', others) == ["mitm", "mitm-norm-old-whole"]
    assert (
        "6 epochs a task at rate 0.01, Eq. 6 divided by one task's classes; 1 seed 17.00"
        in words(others)
    )


def test_the_entry_on_eq_6_gives_the_result_of_each_reading(laptop):
    for name, final in zip(MITM[3:], (35, 32), strict=True):
        dump(laptop, name, 0, final)
    entry = part(render_page(contents_of(laptop), []), 'id="reading-trailing_norm"', "</li>")
    assert "MITM, Eq. 6 as a mean has 32.0; MITM has 35.0." in words(entry)


def test_a_verdict_is_marked_with_the_reading_that_its_runs_used(laptop):
    for name in (*MITM[3:], "ewc", "lwf"):
        for into in (None, laptop.recorded):
            dump(laptop, name, 0, 40, into=into)
    report = contents_of(laptop)
    old, both, neither = (finding.readings.get("trailing_norm") for finding in report.findings)
    assert old == "Our reading of Eq. 6: divided by all old classes" and neither is None
    assert "one task's classes for MITM; divided by all old classes for MITM, Eq. 6" in both
    page = render_page(report, [])
    assert f'href="#reading-trailing_norm">◊ {old}</a>' in part(page, "<p>Old ", "</li>")
    assert "◊" not in part(page, "<p>Neither ", "</li>")
    assert re.findall(r"^\| (\w+ ?◊?) \| MITM, T", committed_tables(laptop), re.M) == [
        *("Old ◊", "Both ◊", "Neither")
    ]
    file = Path("stages/readings.yaml")
    file.write_text(file.read_text().replace("setting: trailing_norm", "setting: epochs"))
    assert contents_of(laptop).findings[2].readings == {
        "epochs": "Our reading of Eq. 6: epochs = 100"
    }


@pytest.mark.parametrize(
    ("finals", "verdict", "others"),
    [({"mitm": 60}, "holds", []), ({"mitm": 60, "mitm-whole": 20}, "does not hold", ["holds"])],
)
def test_a_claim_is_judged_once_at_the_largest_scale_that_ran(laptop, finals, verdict, others):
    claim = {"text": "It leads.", "source": "MITM", "metric": "faa"}
    claim |= {"pairs": [["mitm-whole", "ewc"]], "smaller": [{"pairs": [["mitm", "ewc"]]}]}
    edit_yaml(Path("stages/report.yaml"), lambda layout: layout.update(claims=[claim]))
    for name, final in (finals | {"ewc": 40}).items():
        dump(laptop, name, 0, final)
    (found,) = contents_of(laptop).findings
    assert (found.verdict, [each.verdict for each in found.other_scales]) == (verdict, others)


def test_the_heatmaps_are_those_of_each_method_s_longest_run(laptop):
    figures = {"task-heatmaps": ["lwf", "mitm"]}
    edit_yaml(Path("stages/report.yaml"), lambda layout: layout.update(figures=figures))
    for name, epochs in (
        ("lwf", 6),
        ("mitm", 6),
        ("mitm-whole", 100),
        ("mitm-norm-old-whole", 200),
    ):
        dump(laptop, name, 0, 40, epochs=epochs)
    shown = shown_in("task-heatmaps", contents_of(laptop))
    assert {name: each.title for name, each in shown.items()} == {
        "lwf": "LwF, 6 epochs",
        "mitm-whole": "MITM, 100 epochs",
    }


def test_runs_seeds_and_class_orders_are_counted_apart(laptop):
    for name in ("ewc", "lwf"):
        for order, classes in ((7, CLASSES), (8, CLASSES[::-1])):
            for seed in (0, 1)[: 1 + (name == "ewc" or order == 7)]:
                made = Path("new") / name / f"seed-{seed}"
                fields = {"class_order": classes}
                dump(
                    laptop,
                    name,
                    seed,
                    40 + seed,
                    into=Path("new"),
                    fields=fields,
                    class_order=order,
                )
                shutil.move(made, laptop.output("train") / name / f"{made.name}-order-{order}")
    report = contents_of(laptop)
    cell = report.cells.query("experiment == 'ewc'").iloc[0]
    assert cell[["seeds", "runs", "which_seeds", "class_orders"]].tolist() == [2, 4, "0 1", "7 8"]
    assert report.provenance.scale(["ewc"]).endswith("; 2 seeds × 2 class orders")
    assert report.provenance.scale(["lwf"]).endswith("; 3 runs over 2 seeds and 2 class orders")
    assert (
        "2 seeds × 2 class orders (seeds 0, 1; orders 7, 8)" in report.tables["mitm-1"].markdown()
    )
    assert report.findings[2].evidence.endswith("± 2.0 (assumed noise)")  # of two runs each
    runs = part(render_page(report, []), 'id="run-ewc"', "</details>")
    assert "41.00 (seed 1, order 8)" in runs
    assert len(set(re.findall(r"--out (\S+)", runs))) == 4


@pytest.mark.parametrize("own", [False, True])
def test_a_project_without_the_papers_has_a_page_of_its_own_experiments_alone(laptop, own):
    for name in ("data/published.csv", "stages/readings.yaml"):
        Path(name).unlink()
    Path("stages/report.yaml").write_text("")
    Path("stages/experiments.yaml").write_text("{benchmarks: {}, experiments: {}}")
    if own:
        declare(Path(), {"pets": {"data": "pets"}}, mine={"method": "lwf", "benchmark": "pets"})
    project = Project.open("laptop")
    printed = write_report(project, gathered(project))
    page = (project.reports / "index.html").read_text().split("</style>")[1]
    assert re.findall("<h2.*?>(.*?)<", page) == ["Your experiments"] * own + ["Terms", "Runs"]
    assert not re.findall("MITM|Murata|paper|published|reproduction", words(page) + printed)
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))
