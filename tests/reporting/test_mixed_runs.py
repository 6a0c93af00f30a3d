"""The table builder refuses runs that do not belong together."""

import shutil
from contextlib import chdir

import pytest
from support.dumps import contents_of, declare, dump, gathered, images
from support.projects import edit_yaml

from cilrepro.config.project import Project
from cilrepro.evaluation.schedule import EvalSchedule
from cilrepro.evaluation.table import MixedRuns, build_table
from cilrepro.pipeline.init import write_project
from cilrepro.reporting.render.recorded_tables import write_tables
from cilrepro.store.spec import INCIDENTAL
from cilrepro.training.hardware import NumericSettings
from cilrepro.training.task_models import KeepSettings

RELABELLED = {"data": images("pets", fingerprint="other")}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    write_project(folder := tmp_path_factory.mktemp("mixed"), empty=True)
    edit_yaml(folder / "stages/experiments.yaml", lambda found: found.update(experiments={}))
    declare(
        folder,
        {"pets": {"data": "pets"}, "far": {"data": "far/pets"}},
        mine={"method": "der", "benchmark": "pets", "settings": {"buffer": 50}},
        base={"method": "finetune", "benchmark": "pets"},
        far={"method": "finetune", "benchmark": "far"},
    )
    return folder


@pytest.fixture
def pets(template, tmp_path):
    with chdir(shutil.copytree(template, tmp_path, dirs_exist_ok=True)):
        project = Project.open()
        dump(project, "mine", 0, 40)
        yield project


@pytest.mark.parametrize("second", [{"lr": 0.5}, {"buffer": 9}, {"fields": RELABELLED}])
def test_seeds_of_two_settings_or_sets_are_not_averaged(pets, cli, second):
    dump(pets, "mine", 1, 60, **second)
    with pytest.raises(MixedRuns, match=r"mine.* seed-0 .* seed-1"):
        build_table(gathered(pets), ["mine"], ["faa"])
    assert cli("check")[0] == cli("report")[0] == 2 and not pets.reports.exists()


def test_a_copy_of_a_run_is_no_further_seed(pets):
    shutil.copytree(*(pets.output("train") / f"mine/seed-{seed}" for seed in (0, 1)))
    with pytest.raises(MixedRuns, match="seed-0 and seed-1"):
        build_table(gathered(pets), ["mine"], ["faa"])


def test_every_setting_of_how_a_run_is_computed_or_watched_may_differ():
    groups = (EvalSchedule, NumericSettings, KeepSettings)
    assert {name for group in groups for name in group.names()} == INCIDENTAL


def test_seeds_that_were_only_evaluated_differently_are_averaged_to_a_bound(pets):
    dump(pets, "mine", 1, 60, exact=False)
    values = build_table(gathered(pets), ["mine"], ["faa", "min_acc"])["mine"]
    assert values["faa"] == (50, pytest.approx(200**0.5), "")
    assert values["min_acc"] == (20, 0, "≤ ")


def test_rows_on_other_images_of_one_name_and_count_are_neither_shown_nor_paired(pets):
    dump(pets, "base", 0, 42)
    assert contents_of(pets).comparisons[0].differences["mean"][0] == -2
    dump(pets, "base", 0, 57, fields=RELABELLED)
    with pytest.raises(MixedRuns, match="mine and base"):
        contents_of(pets)


def test_a_claim_does_not_pair_them_either(pets):
    claim = {"text": "", "source": "", "metric": "faa", "pairs": [["mine", "base"]]}
    edit_yaml(pets.root / "stages/report.yaml", lambda layout: layout.update(claims=[claim]))
    dump(pets, "base", 0, 57, fields=RELABELLED)
    with pytest.raises(MixedRuns):
        contents_of(pets)


def test_benchmarks_on_two_folders_of_one_name_may_share_a_table(pets):
    rows = {"pets": {"Mine": "mine"}, "far": {"Far": "far"}}
    edit_yaml(pets.root / "stages/report.yaml", lambda it: it["tables"]["main"].update(rows=rows))
    dump(pets, "far", 0, 57, fields=RELABELLED)
    assert contents_of(pets).tables["main"].cells["mean"].tolist() == [40, 65, 57, 73.5]


def test_the_recorded_tables_show_no_number_while_the_dumps_are_mixed(pets):
    dump(pets, "mine", 0, 40, into=pets.recorded)
    assert "40.00" in write_tables(pets).read_text(encoding="utf-8")
    dump(pets, "mine", 1, 40, into=pets.recorded, lr=0.5)
    assert "40.00" not in write_tables(pets).read_text(encoding="utf-8")


def test_a_table_states_a_buffer_only_if_it_has_a_replay_method(pets):
    dump(pets, "base", 0, 42)
    dump(pets, "far", 0, 42)
    tables = contents_of(pets).tables
    for format in ("md", "tex", "csv"):
        assert "50 exemplars" in tables["own-pets"].text(format)
    assert "Buffer" not in tables["own-far"].markdown()


def test_a_negative_best_value_is_bold_and_set_like_the_others(pets):
    for seed, final in enumerate((92, 94)):
        dump(pets, "base", seed, final)
    forgetting = contents_of(pets).tables["own-pets"].latex().split("\nfinetune &")[1].split("&")[2]
    assert forgetting.strip() == r"\textbf{\boldmath$-$3.00}{\scriptsize$\pm$1.4}"
