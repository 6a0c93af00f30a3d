"""The key `settings` of params.yaml, which `dvc exp run -S +settings.KEY=VALUE` writes."""

from pathlib import Path

import pytest
from dvc.utils.hydra import apply_overrides
from support.dumps import declare
from support.jobs import plan
from support.projects import ROOT, edit_yaml, shell
from support.studies import set_params, study

from cilrepro.config.project import Project
from cilrepro.errors import UserError
from cilrepro.files import read_json
from cilrepro.pipeline.plan import planned_jobs
from cilrepro.pipeline.prepare import write_fingerprints


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return study(tmp_path)


def specs():
    return {name: runs[0] for name, runs in plan(Project.open()).items()}


def test_a_key_reaches_the_experiments_that_have_it_and_do_not_set_it(capsys):
    before = specs()
    apply_overrides("params.yaml", ["+settings.pace=0.5"])
    after = specs()
    assert [name for name in before if before[name].key != after[name].key] == ["mine"]
    assert (after["mine"].settings["pace"], after["slow"].settings["pace"]) == (0.5, 0.01)
    assert "pace=0.5 applies to mine. These keep their own: slow." in capsys.readouterr().out
    assert [job.name for job in planned_jobs(Project.open(), ["base"])] == ["base"]
    apply_overrides("params.yaml", ["~settings.pace"])
    assert specs() == before


def test_the_plan_is_made_again_though_params_yaml_had_no_such_key():
    def fingerprint():
        write_fingerprints(Project.open())
        return read_json(Path("data/quick/fingerprints/plan.json"))

    Path("params.yaml").write_text("lambda: 1.0\n")
    found = [fingerprint()]
    for override in ("+settings.lambda=0.5", "++settings.lambda=0.8"):
        apply_overrides("params.yaml", [override])
        found.append(fingerprint())
    assert found[0] != found[1] != found[2]
    assert Project.open().params.settings() == {"lambda": 0.8}


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"settings": {"pase": 1}}, "no experiment's method has this setting. Did you mean 'pace'"),
        ({"settings": {"buffer": 50}}, "no experiment's method has this setting"),
        ({"settings": {"seed": 1}}, "Use the key seeds"),
        ({"settings": {"pace": "fast"}}, "Experiment mine: .* pace is 'fast'"),
        ({"settings": {"lr": 0.1}, "lr": 0.2}, "lr is 0.2, but settings.lr is 0.1"),
    ],
)
def test_a_mistake_is_refused(params, message):
    set_params(**params)
    with pytest.raises(UserError, match=message):
        specs()


def test_a_key_that_every_experiment_sets_itself_is_refused(folder):
    edit_yaml(folder / "stages/experiments.yaml", lambda found: found["experiments"].pop("mine"))
    set_params(settings={"pace": 0.5})
    with pytest.raises(UserError, match=r"would change nothing.*\(slow\)"):
        specs()


def test_a_run_that_is_not_as_declared_is_known_by_its_spec(folder):
    settings = {"classes": "4", "task_sizes": [2, 2], "eval_every": 0, "lr": "1e-2"}
    declare(folder, {"example": {"data": "digits", "settings": settings}})
    before = specs()
    set_params(settings={"task_sizes": [3, 1], "class_order": 7, "pace": 0.5, "eval_every": 5})
    after = specs()

    def changed(name, found):
        return set(found[name].changes) - {"backbone", "epochs"}

    assert changed("mine", before) == changed("slow", before) == set()
    assert changed("mine", after) == {"task_sizes", "class_order", "pace"}
    assert changed("slow", after) == {"task_sizes", "class_order"}
    keys = ("momentum", "epochs", "lr", "class_order", "pace")
    origins = ["recipe", "profile", "benchmark", "params", "experiment"]
    assert [after["slow"].origins[key] for key in keys] == origins


@pytest.mark.tools
def test_dvc_reruns_only_what_a_setting_reaches_and_plots_both_revisions(folder):
    """The project lies inside another repository."""
    inner = study(folder / "inner")
    edit_yaml(inner / "stages/experiments.yaml", lambda found: found["experiments"].pop("slow"))
    (inner / "src").symlink_to(ROOT / "src")
    shell(inner, "dvc", "repro")
    shell(inner, "git", "add", "--all", ".")
    shell(inner, "git", "commit", "--message", "Start")
    output = shell(inner, "dvc", "exp", "run", "--temp", "-n", "quick", "-S", "+settings.pace=0.5")
    assert "mine, seed 0 finished" in output and "base, seed 0 finished" not in output
    assert not (inner / ".git").exists()

    shell(inner, "dvc", "plots", "diff", "HEAD", "quick")
    page = (inner / "dvc_plots/index.html").read_text()
    assert page.count("vegaEmbed(") == 3 and '"rev": "quick"' in page and '"rev": "HEAD"' in page
    faa = read_json(inner / "reports/quick/metrics.json")["mine"]["faa"]
    assert f'"task": 2, "accuracy": {faa}, "task_end": true, "experiment": "mine"' in page
