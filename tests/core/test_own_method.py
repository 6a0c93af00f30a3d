"""The tutorial, and mistakes in a user's method file."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from support import backbones, tiny
from support.projects import ROOT

from cilrepro import api
from cilrepro.api import load_run
from cilrepro.core import Batch, sweep
from cilrepro.method_files import method_file

TUTORIAL = (ROOT / "docs/own-method.md").read_text()
EXAMPLE = ROOT / "examples/averaged_replay.py"
VARIANT = ROOT / "examples/mitm_variant.py"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.S)


def test_the_tutorial_shows_the_whole_file():
    assert "\n".join(blocks("python")) == f"{EXAMPLE.read_text()}\n{VARIANT.read_text()}"


def test_the_tutorial_s_variant_runs_with_its_term_and_its_holes(cli):
    shutil.copytree(EXAMPLE.parent, "examples")
    for command in blocks("sh")[1].splitlines():
        status, output = cli(*shlex.split(command)[1:])
        assert status == 0, output
    assert load_run("runs/variant").accuracy["accuracy"][0] > 80
    assert Path("runs/variant/inspect/drift.csv").exists()
    run = tiny.runner(str(VARIANT))
    fit = tiny.fits(run)[0]
    sample = next(sweep(fit.data["stream"], torch.Generator()))
    terms = fit.loss(Batch({"stream": sample}, torch.zeros(()))).terms
    assert list(terms) == ["classification", "leading", "size"]
    assert terms["size"] == 0.01 * run.method.middle.head.weight[:2].square().sum()
    cutout = fit.data["stream"].transform.transforms[1]
    holes = cutout(torch.ones(1, 5, 5, 3), torch.tensor([[0.25, 1.0]]))
    assert (holes == 0).all(dim=3).nonzero().tolist() == [[0, 1, 4]]


def test_the_tutorial_s_commands_give_a_method_that_beats_fine_tuning(cli):
    shutil.copytree(EXAMPLE.parent, "examples")
    for command in blocks("sh")[0].splitlines():
        status, output = cli(*shlex.split(command)[1:], *["--jobs=1"] * ("tune" in command))
        assert status == 0, output
    cli("run", "finetune", "--data", "digits", "--set", "classes=20", "--out", "runs/floor")
    assert load_run("runs/averaged").metrics["faa"] > load_run("runs/floor").metrics["faa"] + 30


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("class Finetune(Method):", "class Finetune(Method)", 2, "(mine.py, line 8)"),
        ("import Tensor", "import Tenser", 2, "line 3: from torch import Tenser"),
        ("def predict", "def predikt", 2, "Finetune must define predict"),
        ("(Method):", "(Method):\n    class Settings: a = 1", 2, "class Settings(Method.Settings)"),
        ("(Method):", "(Method):\n    class Settings(Method.Settings): a: int", 2, "valid default"),
        ("import Tensor", "import Tensor\nimport beside", 2, "No module named 'beside'"),
        ("setup.network()", "setup.network(); self.m = Tensor(2)", 1, "'m' would be missing"),
        ("task.seen", "task.sen", 1, "mine.py, line 14: return [supervised("),
    ],
)
def test_a_mistake_in_the_file_is_shown_with_its_line(cli, old, new, status, message):
    Path("mine.py").write_text(method_file("finetune").read_text().replace(old, new))
    found, output = cli("run", "mine.py", "--data", "digits", "--out", "out")
    assert found == status and message in output and "Traceback" not in output


def test_a_run_that_failed_at_once_makes_way_for_the_corrected_file(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    source = method_file("finetune").read_text()
    words = ["run", "~/mine.py", "--data", "digits", "--set", "classes=4", "--out", "~/out"]
    for text, status in ((source.replace("task.seen", "task.sen"), 1), (source, 0)):
        Path("mine.py").write_text(text)
        assert cli(*words)[0] == status
    assert Path("out/method_copy.py").read_text() == source and not Path("out/failure.log").exists()


def test_the_adapter_example_trains_its_adapters_and_leaves_the_vit_as_it_was(cli):
    vit = backbones.write_folder(Path("vit"))
    settings = {"backbone": "./vit", "epochs": 2, "tasks": 2, "classes": 4, "eval_every": 0}
    done = api.run(ROOT / "examples/vit_adapter.py", "digits", "a", settings=settings)
    state = load_file(done.path / "model.safetensors")
    ups = [tensor for name, tensor in state.items() if re.fullmatch(r"adapters.\d+.2.weight", name)]
    assert len(ups) == len(vit.blocks) and all(up.abs().sum() > 0 for up in ups)
    (kept,) = (tensor for name, tensor in state.items() if name.endswith("blocks.0.mlp.fc1.weight"))
    assert kept.equal(vit.blocks[0].mlp.fc1.weight)
