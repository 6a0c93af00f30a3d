"""DVC itself, on a copy of the project that is cut down to two short experiments."""

import json
import re
import shutil

import pytest
from support.projects import copy_project, edit_yaml, keep_only, shell

pytestmark = pytest.mark.tools


@pytest.fixture(scope="module")
def reproduced(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("pipeline"))
    keep_only(folder, ["mitm", "lwf-ss"])
    edit_yaml(folder / "params.yaml", lambda params: params.update(epochs=1, eval_every=0))
    shell(folder, "git", "init")
    assert trained(shell(folder, "dvc", "repro")) == ["mitm", "lwf-ss"]
    shell(folder, "git", "add", "--all")
    shell(folder, "git", "commit", "--message", "Reproduce")
    return folder


@pytest.fixture
def folder(reproduced, tmp_path):
    return shutil.copytree(reproduced, tmp_path / "project")


def stages(output):
    return re.findall(r"Running stage '(\S+)'", output)


def trained(output):
    return re.findall(r"\] (\S+), seed \d+ finished", output)


def append(path, text):
    path.write_text(path.read_text() + text)


def test_a_second_repro_only_looks_at_the_data(folder):
    assert stages(shell(folder, "dvc", "repro")) == ["prepare@quick"]
    assert shell(folder, "git", "status", "--short") == ""


def test_an_experiment_on_lambda_retrains_its_reader_alone_and_shows_the_effect(folder):
    def faa():
        return json.loads((folder / "reports/quick/metrics.json").read_text())["mitm"]["faa"]

    before = faa()
    output = shell(folder, "dvc", "exp", "run", "-S", "lambda=0.8")
    assert [stage for stage in stages(output) if "train" in stage] == ["train@quick-mitm"]
    assert trained(output) == ["mitm"]
    shown = shell(folder, "dvc", "exp", "show", "--csv", "--drop", ".*", "--keep", "lambda|.*faa")
    assert faa() != before
    assert {f"{before},1.0", f"{faa()},0.8"} <= set(shown.split())
    assert "Unlike the paper, lambda = 0.8" in (folder / "reports/quick/index.html").read_text()


def test_an_edit_to_a_figure_reruns_the_report_alone(folder):
    append(folder / "src/cilrepro/reporting/render/figures/scale.py", "# edited\n")
    assert stages(shell(folder, "dvc", "repro")) == ["prepare@quick", "report@quick"]


def test_an_edit_to_a_method_retrains_that_method_alone(folder):
    append(folder / "src/cilrepro/methods/lwf_ss.py", "EDITED = True\n")
    append(folder / "src/cilrepro/methods/mitm.py", "# A comment.\n")
    assert trained(shell(folder, "dvc", "repro")) == ["lwf-ss"]


def test_another_clone_rebuilds_the_report_from_a_remote_without_training(folder, tmp_path):
    remote, clone = (
        ["remote", "add", "--local", "-d", "store", tmp_path / "remote"],
        tmp_path / "clone",
    )
    shell(folder, "dvc", *remote)
    shell(folder, "dvc", "push")
    shell(tmp_path, "git", "clone", folder, clone)
    shell(clone, "dvc", *remote)
    shell(clone, "dvc", "pull")
    assert stages(shell(clone, "dvc", "repro")) == ["prepare@quick"]
    output = shell(clone, "dvc", "repro", "--force")  # even then the pulled runs count as done
    assert "report@quick" in stages(output) and trained(output) == []
    for name in ("cells.csv", "index.html"):
        assert (clone / "reports/quick" / name).read_text() == (
            folder / "reports/quick" / name
        ).read_text()


def test_the_report_needs_neither_the_images_nor_torch(folder):
    for name in ("data/images", "data/runs", "data/quick/eval", "reports/quick"):
        shutil.rmtree(folder / name)
    imports = shell(folder, "python3", "-X", "importtime", "-m", "cilrepro", "report")
    assert "matplotlib" in imports and not re.search(r"\| +torch\b", imports)
    assert (folder / "reports/quick/figures/task-heatmaps.pdf").exists()


def test_a_mistyped_parameter_stops_the_first_stage(folder):
    output = shell(folder, "dvc", "exp", "run", "-S", "+lamda=0.8", status=255)
    assert "Did you mean 'lambda'?" in output and stages(output) == ["prepare@quick"]
