"""params.yaml, the profiles, and the runs that they resolve to."""

import shutil
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pytest
from support import tiny
from support.dumps import declarations
from support.jobs import plan
from support.projects import ROOT, edit_yaml, paint

from cilrepro.config.inputs import Input
from cilrepro.config.layers import resolve_settings
from cilrepro.config.profiles import load_profile
from cilrepro.config.project import Project
from cilrepro.config.resolve import resolve
from cilrepro.core import Schedule
from cilrepro.core.loading import load_method
from cilrepro.datasets.images import ImageSet, Split
from cilrepro.datasets.named import NAMED
from cilrepro.errors import Failed, UserError
from cilrepro.pipeline import plan as plan_module
from cilrepro.pipeline.plan import write_plans
from cilrepro.pipeline.train import train_stage
from cilrepro.reporting.analysis.layout import Layout
from cilrepro.training.runner import Runner


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """The paper profile's plans. The data does not enter into the settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(declarations(tmp_path_factory.mktemp("paper")))
        shutil.copy(ROOT / "params.yaml", ".")
        return plan_on_digits(patch)


def plan_on_digits(monkeypatch):
    opened = Project.open("paper")
    digits = opened.catalogue.prepare("digits")
    sizes = {"cifar100": 32, "cifar10": 32, "imagenet100": 224}
    data = {name: digits.model_copy(update={"size": size}) for name, size in sizes.items()}
    data["tinyimagenet"] = digits.model_copy(
        update={"size": 64, "name": "tiny", "fingerprint": "0"}
    )
    monkeypatch.setattr(plan_module, "prepare", lambda _: {Input(n): data[n] for n in data})
    return plan(opened)


def test_the_paper_profile_is_section_4_1(paper):
    seeds = {name: [spec.seed for spec in specs] for name, specs in paper.items()}
    online = [seeds.pop(name) for name in paper if name.endswith("-online")]
    assert online == [[0, 1, 2, 3, 4]] * 5 + [[0, 1, 2]]
    fewer = [name for name in seeds if seeds[name] != [0, 1, 2]]
    assert fewer == ["mitm-short", "lwf-ss-short", "mitm-half", "lwf-ss-half"]  # in no table
    for name in ("mitm", "lwf-ss", "logit-distillation", "joint", "ewc", "lwf", "dmc"):
        specs = paper[name]
        assert specs[0].task_sizes == [10] * 10
        assert specs[0].settings["backbone"] == "resnet18"
        schedule = Schedule.pick(specs[0].settings)
        assert (schedule.momentum, schedule.weight_decay, schedule.batch_size) == (0.9, 0, 32)
        rates = [schedule.rate(epoch) for epoch in range(schedule.epochs)]
        assert rates == pytest.approx([1e-2] * 50 + [1e-3] * 35 + [1e-4] * 15)
    weights = [paper[f"mitm-lambda-{w}"][0].settings["lambda"] for w in (0.5, 0.8, 1.0, 1.2, 2.0)]
    assert weights == [0.5, 0.8, 1.0, 1.2, 2.0]
    assert paper["mitm"][0].key == paper["mitm-lambda-1.0"][0].key
    twenty = paper["mitm-20-steps"][0]
    assert (twenty.task_sizes, twenty.settings["lr"]) == ([5] * 20, 0.005)


def test_the_paper_profile_has_murata_s_protocols(paper):
    assert paper["ucir-50+5"][0].task_sizes == [50] + [10] * 5
    assert paper["bsce-framework-imagenet100-50+10"][0].task_sizes == [50] + [5] * 10
    spec = paper["podnet-50+10"][0]
    assert [spec.data.classes.index(name) for name in spec.class_order[:3]] == [68, 56, 78]
    assert paper["co2l"][0].task_sizes == [2] * 5


def test_each_of_the_230_published_cells_has_runs_in_the_paper_profile(paper, project):
    project = Project.open()
    cells = Layout.of(project).cells(project).query("printed")
    assert cells["paper"].isin(["mitm", "murata"]).sum() == 230
    assert all(paper[name] for name in cells["experiment"])


def test_the_paper_profile_evaluates_every_step_wherever_a_table_reports_min_acc(paper, project):
    project = Project.open()
    cells = Layout.of(project).cells(project)
    needed = cells.query("metric == 'min_acc' and experiment != '' and published.notna()")
    assert {paper[name][0].settings["eval_every"] for name in needed["experiment"]} == {1}


def test_the_papers_tables_divide_eq_6_by_a_task_s_classes_as_a_bare_run_does(paper, project):
    opened = Project.open()
    cells = Layout.of(opened).cells(opened).query("printed and paper == 'mitm'")
    settings = [paper[name][0].settings for name in set(cells["experiment"])]
    assert [each["trailing_norm"] for each in settings if "trailing_norm" in each] == ["task"] * 13
    assert resolve_settings("mitm", load_profile("paper"), {})["trailing_norm"] == "task"


def test_a_few_steps_of_the_paper_profile_run_on_the_cpu(paper):
    pixels = np.random.default_rng(0).integers(256, size=(400, 16, 16, 3), dtype=np.uint8)
    train, test = Split(pixels, np.arange(100).repeat(4)), Split(pixels[:100], np.arange(100))
    data, settings = ImageSet(list(range(100)), train, test), paper["mitm"][0].settings
    settings = settings | {"threads": 1}  # more would wait for the cores of the other tests
    run = Runner(load_method("mitm"), settings, 0, data, tiny.CPU, tiny.NoCheckpoint())
    before = tiny.snapshot(run.method)
    list(islice(run.run(), 3))
    assert run.curve.rows()[:, 0].tolist() == [1, 2, 3]
    assert "middle.backbone.stem.0.weight" in tiny.changed(before, tiny.snapshot(run.method))


def test_a_quoted_number_or_a_yes_gives_the_run_of_the_plain_value():
    resolved = partial(resolve_settings, profile=load_profile("paper"))
    assert resolved("mitm", chosen={"tasks": "20"})["lr"] == 0.005
    assert resolved("bsce", chosen={"framework": "no"}) == resolved("bsce", chosen={})


def keys(project):
    return {name: specs[0].key for name, specs in plan(project).items()}


def test_lambda_reaches_only_the_experiments_that_read_it(project):
    before = keys(Project.open())
    edit_yaml(project / "params.yaml", lambda params: params.update({"lambda": 0.8}))
    after = keys(Project.open())
    declared = Project.open().experiments
    readers = [name for name, each in declared.items() if each.method in ("mitm", "mitm-replay")]
    changed = [name for name in before if before[name] != after[name]]
    assert changed == [name for name in readers if not name.startswith("mitm-lambda-")]
    assert len(changed) > 10
    assert after["mitm"] == before["mitm-lambda-0.8"]


def test_other_data_is_another_run(project):
    spec = plan(Project.open())["mitm"][0]
    other = spec.data.model_copy(update={"fingerprint": "0" * 16})
    assert spec.model_copy(update={"data": other}).key != spec.key


def test_absent_data_plans_no_runs(project):
    assert not any(plan(Project.open("laptop")).values())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_params_read_the_same_however_they_are_saved(project, encoding):
    (project / "params.yaml").write_bytes("lr: 1e-3\r\nlambda: '0.5' # λ\r\n".encode(encoding))
    assert Project.open().params.settings() == {"lr": 0.001, "lambda": 0.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lamda: 0.8", "Did you mean 'lambda'"),
        ("profile: lapto", "Did you mean 'laptop'"),
        ("seeds: 3", "seeds is 3. Input should be a valid list"),
        ("lambda: -1", "greater than or equal to 0"),
        ("lambda: 1\nlambda: 2", "duplicate key"),
        ("sources: {cifar-100: absent}", "Did you mean 'cifar100'"),
        ("backbone: resnet", "Experiment mitm: .* Did you mean 'resnet18'"),
        ("only: [mtim]", "Did you mean 'mitm'"),
        ("", "Expected lines"),
    ],
)
def test_mistakes_in_params_are_named(project, text, message):
    (project / "params.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        plan(Project.open())


def declare(project, benchmark, experiment):
    def add(declared):
        declared["benchmarks"]["own"], declared["experiments"]["mine"] = benchmark, experiment

    edit_yaml(project / "stages/experiments.yaml", add)
    edit_yaml(project / "params.yaml", lambda params: params.update(only=["own"]))


def test_own_images_have_no_stand_in_and_are_found_from_a_queued_copy(project, monkeypatch):
    paint(project / "checkout/2024", 5)
    own = {
        "data": 2024,
        "image_size": 24,
        "flip": False,
        "seeds": [3, 4],
        "settings": {"task_sizes": [3, 1]},
    }
    declare(project, own, {"method": "finetune", "benchmark": "own"})
    monkeypatch.setenv("DVC_ROOT", str(project / "checkout"))
    ((name, (first, second)),) = [item for item in plan(Project.open()).items() if item[1]]
    assert (name, first.seed, second.seed, first.task_sizes) == ("mine", 3, 4, [3, 1])
    assert (first.data.name, first.data.size, first.data.train_images) == ("2024", 24, 16)
    assert not first.data.mirror
    assert Project.open().experiments["mine"].title == "finetune"


@pytest.mark.parametrize(
    ("benchmark", "experiment", "message"),
    [
        ({"data": "cifar-100"}, {}, "Benchmark own: .* Did you mean 'cifar100'"),
        ({"seed": [1]}, {}, "benchmark own: .* Did you mean 'seeds'"),
        ({"budget": "hlaf"}, {}, "Did you mean 'half'"),
        ({}, {"setings": {}}, "experiment mine: .* Did you mean 'settings'"),
        ({}, {"benchmark": "onw"}, "Did you mean 'own'"),
        ({}, {"method": "absent.py"}, "absent.py does not exist"),
        ({}, {"settings": {"lr": 0}}, "Experiment mine: .* lr is 0"),
    ],
)
def test_mistakes_in_the_experiment_file_are_named(project, benchmark, experiment, message):
    sound = {"method": "mitm", "benchmark": "own"}
    declare(project, {"data": "digits"} | benchmark, sound | experiment)
    with pytest.raises(UserError, match=message):
        plan(Project.open())


def test_a_relative_source_is_found_from_a_queued_experiment_s_copy(project):
    edit_yaml(project / "params.yaml", lambda params: params["sources"].update(cifar100="shards"))
    queued = replace(Project.open(), home=project / "checkout")
    assert queued.catalogue.sources["cifar100"] == str(project / "checkout" / "shards")


def test_a_stage_refuses_a_plan_made_for_other_code(project, monkeypatch):
    edit_yaml(project / "params.yaml", lambda params: params.update(only=["joint"]))
    monkeypatch.setattr("cilrepro.config.resolve.code_hash", lambda method: "edited since")
    write_plans(Project.open())
    with pytest.raises(Failed, match="code of joint changed"):
        train_stage("quick", "joint")
    assert not list(project.glob("data/**/metrics.json"))


def test_slim_is_the_paper_s_schedule_on_the_slimmed_network(project):
    opened, cifar = Project.open("slim"), NAMED["cifar100"].outline("cifar100")
    specs = {name: resolve(each, cifar) for name, each in opened.wanted.items()}
    assert len({spec.key for (spec,) in specs.values()}) == 3
    for (spec,) in specs.values():
        assert (spec.departures, spec.settings["backbone"]) == (["backbone"], "resnet18-slim")
        assert (spec.seed, spec.settings["epochs"], spec.settings["lr"]) == (0, 100, 0.01)
