"""The report's parts, each without writing a whole report."""

from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from support.dumps import contents_of, declarations, dump, gathered, images

from cilrepro.config.project import Project
from cilrepro.datasets.named import NAMED
from cilrepro.errors import UserError
from cilrepro.evaluation.results import AT_LEAST, AT_MOST, Results
from cilrepro.reporting.analysis.claims import Estimate, judge_claim, lead_of, weakest
from cilrepro.reporting.analysis.intervals import critical_t, difference, paired
from cilrepro.reporting.analysis.layout import Claim, Layout
from cilrepro.reporting.analysis.notes import Notes
from cilrepro.reporting.analysis.provenance import Provenance, whole
from cilrepro.reporting.analysis.tolerances import Tolerances
from cilrepro.reporting.escaping import drawable, file_stems, latex, markdown_table
from cilrepro.reporting.render.drawing import FigureData
from cilrepro.reporting.render.figures.accuracy import accuracy_over_classes
from cilrepro.reporting.render.figures.scale import scale
from cilrepro.reporting.report import write_report


@pytest.fixture(scope="module")
def declared(tmp_path_factory):
    with chdir(declarations(tmp_path_factory.mktemp("declared"))):
        project = Project.open("laptop")
        layout = Layout.of(project)
        return project, layout, layout.cells(project)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with chdir(declarations(tmp_path_factory.mktemp("quick"))):
        return Project.open("quick")


@pytest.fixture
def quick(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(declarations(tmp_path))
    return opened


def figure_data(project, names, **more):
    return FigureData(
        gathered(project), {name: project.experiments[name] for name in names}, **more
    )


def test_every_published_cell_has_an_experiment_on_its_benchmark(declared):
    project, _, cells = declared
    assert [project.experiments[n].benchmark for n in cells["experiment"]] == [*cells["benchmark"]]
    exact = {name for name, experiment in project.experiments.items() if experiment.min_acc}
    published = cells.dropna(subset="published").query("metric == 'min_acc'")
    twins = {name for name in exact if project.experiments[name].budget == "exact"}
    # The others are marked so as to be the same run as one of these in `paper`.
    others = exact - twins - set(published["experiment"])
    assert exact >= set(published["experiment"])
    assert {project.experiments[name].method for name in others} == {"mitm", "lwf-ss"}

    def kinds(names):
        return {(project.experiments[n].method, project.experiments[n].benchmark) for n in names}

    assert kinds(twins) == {kind for kind in kinds(exact - twins) if "buffer" not in kind[1]}
    assert cells.groupby(["experiment", "metric"])["published"].nunique().max() == 1


def test_each_of_our_experiments_is_in_a_table_and_so_is_checked(declared):
    project, layout, _ = declared
    ours = set(project.experiments) - {n for names in layout.own(project).values() for n in names}
    assert set(layout.placed().values()) == ours >= {"finetune", "mitm-norm-task", "bsce-se"}


def test_a_row_of_our_further_tables_has_its_experiment_s_title(declared):
    project, layout, _ = declared
    for (name, _, row), experiment in layout.placed().items():
        if layout.tables[name].metrics and not layout.tables[name].by_epochs:
            assert row == project.experiments[experiment].title


def test_what_laptop_shows_together_has_one_network_and_one_share_of_its_schedule(declared):
    project, layout, _ = declared
    groups = {name: table.experiments() for name, table in layout.tables.items()}
    groups |= {f"figure {name}": shown for name, shown in layout.figures.items()}
    groups |= {str(each): each.experiments() for claim in layout.claims for each in claim.scales()}

    def scales(names):
        found = [project.experiments[name].profile for name in names]
        recipe = {"epochs": 100}  # MITM's
        return {
            ((recipe | each.scale("", recipe))["epochs"], each.lr_factor, each.settings["backbone"])
            for each in found
        }

    mixed = {name: scales(names) for name, names in groups.items() if len(scales(names)) > 1}
    assert set(mixed) == {"scale", "figure scale", "figure capacity"}
    assert len({rest[1] for rest in mixed["figure capacity"]}) == 1
    assert len({rest[1:] for rest in mixed["scale"]}) == 1


def test_a_thinned_min_acc_is_a_bound_unless_it_is_zero(quick):
    for name, final, exact in (("mitm", 50, False), ("ewc", 0, False), ("lwf", 50, True)):
        dump(quick, name, 0, final, exact)
    results, names = gathered(quick), ("mitm", "ewc", "lwf", "efc")
    assert [results.bound(name, "min_acc") for name in names] == [AT_MOST, "", "", ""]
    assert [results.bound(name, "stability_gap") for name in names] == [AT_LEAST, AT_LEAST, "", ""]
    assert results.bound("mitm", "faa") == ""


def test_notes_give_each_fact_once_and_say_which_runs_are_shared(quick):
    names = [f"{m}{data}-50+5" for data in ("", "-imagenet100") for m in ("ucir", "podnet", "bsce")]
    for name in names:
        dump(quick, name, 0, 50, **{"epochs": 7} if "ucir" in name else {})
    assert Notes(Provenance(quick, gathered(quick))).on(names) == [
        "Data: digits (6,400 training and 2,000 test images).",
        "Protocol: 3 classes, then 1 in 1 task.",
        "Network: resnet18.",
        "Schedule: 7 epochs a task at rate 0.01 for UCIR; "
        "otherwise 100 epochs a task at rate 0.01.",
        "Runs: 1 seed (seed 0).",
        "The very same runs as those of cifar100-50+5 are shown for imagenet100-50+5.",
    ]


SHOWN = ["tinyimagenet-10", "bsce-50+5", "bsce-imagenet100-50+5"]


def test_the_stand_in_is_named_and_the_scale_copes_with_shared_and_missing_runs(quick):
    for name, final in (("mitm-tinyimagenet", 60), ("efc-tinyimagenet", 40)):
        dump(quick, name, 0, final)
    for name in ("mitm-norm-old-fifth", "mitm-norm-old-whole"):
        for seed, final in enumerate((40, 44)):
            dump(quick, name, seed, final, epochs=6, backbone="convnet")
    dump(quick, "mitm-short", 0, 30, epochs=1, backbone="convnet")
    scales = [
        name for name in quick.experiments if name.endswith(("short", "half", "whole", "fifth"))
    ]
    report = contents_of(replace(quick, only_in_profile=[*scales, *SHOWN]))
    title = report.tables["murata-1"].title
    assert title.endswith("(ours on digits as a stand-in for CIFAR-100 and ImageNet100)")
    (found,) = (
        each for each in report.findings if each.claim.startswith("On Tiny ImageNet, MITM f")
    )
    assert found.evidence.startswith("Forgetting on digits as a stand-in for Tiny ImageNet: 50.0")

    assert [line.texts()[:3] for line in report.tables["scale"].blocks[0].lines()[:4]] == [
        ["MITM, Eq. 6 as a mean, 1 epoch", "ours", "30.00"],
        ["MITM, half", "ours", "not run"],
        ["MITM, Eq. 6 as a mean, 6 epochs", "ours", "42.00 ± 2.8"],
        ["", "published", "49.57 ± 0.5"],
    ]
    figure = scale(figure_data(quick, report.layout.figures["scale"], cells=report.cells))
    faa = figure.axes[0]
    points = [line.get_xydata().tolist() for line in faa.lines]
    assert points == [[[1, 30], [6, 42]], [[100, 49.57]], [[100, 39.5]]]
    assert faa.collections[0].get_offsets().tolist() == [[1, 30], [6, 40], [6, 44]]
    published = [text.get_text() for text in figure.legends[0].texts][1:]
    assert faa.get_xscale() == "log" and all("(ResNet-18)" in text for text in published)


@pytest.mark.parametrize(("missing", "expected"), [(-500, True), (1000, True), (2000, False)])
def test_a_set_within_a_hundredth_of_its_size_is_whole(missing, expected):
    size = NAMED["imagenet100"].train_images - missing
    assert whole(images("imagenet100", train_images=size)) == expected


def test_accuracy_over_classes_is_the_seed_mean_and_dashed_without_the_framework(quick):
    names = ["bsce-50+5", "bsce-framework-50+5", "ucir-50+10"]
    for name in names:
        for seed, final in enumerate((40, 60)):
            dump(quick, name, seed, final)
    figure = accuracy_over_classes(figure_data(quick, names))
    (base, framework), (other,) = (panel.lines for panel in figure.axes)
    assert base.get_xydata().tolist() == [[3, 90], [4, 50]]
    assert (base.get_linestyle(), framework.get_linestyle()) == ("--", "-")
    assert base.get_color() == framework.get_color() != other.get_color()


def test_a_gap_is_exact_only_if_every_early_step_was_scored(quick):
    dump(quick, "mitm", 0, 50)
    dump(quick, "mitm", 1, 50, exact=False)
    assert gathered(quick).runs["gap_exact"].tolist() == [True, False]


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
def test_unpaired_noise_is_two_standard_errors_and_the_weakest_pair_decides(lower, verdict):
    leads = [lead_of(Estimate("", 20, 9), Estimate("", mean, 16), "faa") for mean in lower]
    assert weakest(leads).verdict == verdict


@pytest.mark.parametrize(
    ("mitm", "verdict"), [((22, 43, 64), "holds"), ((30, 41, 62), "within noise")]
)
def test_a_claim_is_judged_by_the_paired_interval_that_a_comparison_shows(quick, mitm, verdict):
    """The seeds differ by 20 points, which would hide the first lead from an unpaired test."""
    for seed, finals in enumerate(zip(mitm, (20, 40, 60), strict=True)):
        for name, final in zip(("mitm", "lwf"), finals, strict=True):
            dump(quick, name, seed, final)
    claim = Claim(text="", source="", metric="faa", pairs=[("mitm", "lwf")])
    results = gathered(quick)
    found = judge_claim(claim, Provenance(quick, results), Tolerances.of(quick))
    interval = difference(results.of("mitm"), results.of("lwf"), "faa")
    assert found.verdict == verdict and (interval.low > 0) == (verdict == "holds")


@pytest.mark.parametrize(
    ("high", "low", "verdict"),
    [
        ((50, AT_MOST), (10, ""), "only a bound"),
        ((50, ""), (10, AT_MOST), "holds"),
        ((10, AT_MOST), (50, ""), "does not hold"),
        ((10, ""), (50, AT_MOST), "only a bound"),
        ((2, ""), (0, AT_LEAST), "only a bound"),
        ((2, ""), (9, AT_LEAST), "does not hold"),
        ((9, AT_LEAST), (2, ""), "holds"),
        ((0, AT_LEAST), (2, ""), "only a bound"),
    ],
)
def test_a_bound_decides_a_claim_in_one_direction_only(high, low, verdict):
    pair = tuple(Estimate("", mean, 0, bound) for mean, bound in (high, low))
    assert lead_of(*pair, "min_acc").verdict == verdict


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (9, 2.262), (100, 1.984)])
def test_critical_values_are_those_of_the_tables(freedom, t):
    assert critical_t(freedom) == pytest.approx(t, abs=0.0005)


def test_a_difference_is_paired_on_the_seeds_in_common():
    """Seeds 1, 2 and 3 differ by 1, 2 and 3: 2 ± 4.303 / √3."""
    found = paired(pd.Series({0: 99, 1: 11, 2: 52, 3: 33}), pd.Series({3: 30, 2: 50, 1: 10, 7: 0}))
    assert found.seeds == 3
    assert (found.mean, found.low, found.high) == pytest.approx((2, -0.484, 4.484), abs=0.001)
    alone = paired(pd.Series({0: 5, 1: 9}), pd.Series({0: 3}))
    assert (alone.seeds, alone.mean) == (1, 2) and pd.isna(alone.low)


def test_file_names_are_distinct_short_and_stay_in_their_folder():
    names = ["cifar100-50+5", "lr0.1", "a/b", "a b", "a_b", "A_B", "..", "C:\\x", "猫" * 200, ""]
    stems = list(file_stems(names).values())
    assert stems[:2] == names[:2] and len({stem.casefold() for stem in stems}) == len(names)
    assert not [s for s in stems if set(s) & set("/\\:") or ".." in s or len(s.encode()) > 200]


def test_a_character_that_a_figure_s_font_lacks_shows_as_its_code_point():
    assert drawable("a\n猫", {ord("a"), ord(" ")}) == "a [U+732B]"


def test_a_letter_that_plain_latex_lacks_shows_as_its_code_point():
    assert latex("ñąЖ") == r"\~n{[U+0105]}\hspace{0pt}{[U+0416]}\hspace{0pt}"


@pytest.mark.parametrize("aligns", [None, ["left", "right"]])
def test_a_markdown_table_does_not_reformat_numbers(aligns):
    rows = [["1.0", "FAA"], ["007", "50.00"], ["1e3", "+0.10"]]
    header, _rule, *body = markdown_table(rows, aligns).splitlines()
    assert [line.replace("|", " ").split() for line in (header, *body)] == rows


def test_a_mistyped_figure_is_named_before_anything_is_written(quick):
    file = Path("stages/report.yaml")
    file.write_text(file.read_text().replace("  stability-gap: [", "  stability-gaps: ["))
    with pytest.raises(UserError, match="Did you mean 'stability-gap'"):
        write_report(quick, gathered(quick))
    assert not quick.reports.exists()


def test_with_no_runs_every_cell_reads_not_run(quick):
    Results.gather(Path("absent"), quick.experiments).write(Path("eval"))
    table4 = replace(quick, only_in_profile=["mitm-table4", "lwf-ss-table4", "logit-distillation"])
    assert write_report(table4, Results.read(Path("eval"))).count("not run") == 15


@pytest.mark.parametrize(
    ("right", "wrong", "near"),
    [
        ("lambda 0.5:", "lambda 0.50:", "mitm-5 / cifar100-10 / lambda 0.5"),
        ("[murata-2, none]", "[murata-2, non]", "murata-2 / cifar100-50+5 / none"),
    ],
)
def test_a_mistyped_row_is_named(quick, right, wrong, near):
    file = Path("stages/report.yaml")
    file.write_text(file.read_text().replace(right, wrong))
    with pytest.raises(UserError) as error:
        Layout.of(quick).cells(quick)
    assert f"Did you mean '{near}'" in str(error.value)
