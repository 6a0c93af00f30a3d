"""Runs and searches of users' methods that use version 0.1's names. Both releases made them."""

import json
import pkgutil
import shutil
from pathlib import Path

import pytest
import torch

from cilrepro.api import UserError, load_run
from cilrepro.store.migrations.method_names import MODULES, NAMES, rewrite

STORED = Path(__file__).parents[1] / "formats"
IMAGES = torch.arange(3 * 16 * 16 * 3).mul(7).remainder(251).byte().view(3, 16, 16, 3)


@pytest.fixture(params=["f93525a", "0b450cd"])
def release(request, tmp_path, monkeypatch):
    """A copy of what the release left behind, its cache of trusted methods included."""
    folder = shutil.copytree(STORED / f"own-method-{request.param}", tmp_path / "release")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "trusted"))
    return folder


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def main_file(run):
    several = run / "method_files" / "mine.py"
    return several if several.exists() else run / "method_copy.py"


def assert_predicts_as_it_did(release, name, **options):
    expected = torch.tensor(json.loads((release / "scores.json").read_text())[name])
    scores = load_run(release / name).load_model(**options)(IMAGES)
    torch.testing.assert_close(scores, expected, rtol=1e-3, atol=1e-3)


def test_a_run_predicts_as_it_did_and_its_files_stay(release):
    before = contents(release / "run")
    assert_predicts_as_it_did(release, "run")
    assert contents(release / "run") == before


def test_each_run_of_a_search_predicts_as_it_did(release):
    _, *trials = (release / "search/results.csv").read_text().splitlines()
    assert len(trials) == 2
    for trial in trials:
        assert_predicts_as_it_did(release, f"search/runs/{trial.rpartition(',')[2]}")


def test_a_search_goes_on_in_its_folder_once_its_method_is_upgraded(release, cli):
    source = next(release.glob("search/runs/*/method_copy.py")).read_text()
    for old, new in (("methods.core", "core"), ("view=", "transform="), ("stream", "generator")):
        source = source.replace(old, new)
    Path("pixels.py").write_text(source)
    before, best = contents(release / "search/runs"), release / "search/results.csv"
    ranking = [line.split(",")[:2] for line in best.read_text().splitlines()]
    words = "tune pixels.py --data digits --tasks 2 --set classes=4 --grid power=0.5,1 --jobs 1"
    status, output = cli(*words.split(), "--out", release / "search")
    assert status == 0, output
    assert [line.split(",")[:2] for line in best.read_text().splitlines()] == ranking
    assert before.items() <= contents(release / "search/runs").items()


def test_a_stranger_s_run_is_migrated_only_once_its_copy_is_named(release):
    shutil.rmtree(release / "trusted")
    with pytest.raises(UserError, match="--method"):
        load_run(release / "run").load_model()
    assert_predicts_as_it_did(release, "run", method=main_file(release / "run"))


def test_a_migrated_run_is_still_checked_for_damage(release):
    model = release / "run/model.safetensors"
    model.write_bytes(model.read_bytes()[:-4])
    with pytest.raises(UserError, match="damaged"):
        load_run(release / "run").load_model()


def test_a_migrated_run_trains_on_and_its_extension_needs_no_migration(release):
    longer = load_run(release / "run").extend("digits", release / "longer", classes=["04", "05"])
    assert len(longer.load_model().classes) == 6 and longer.accuracy["accuracy"].iloc[-1] > 50
    assert "cilrepro.methods" not in main_file(longer.path).read_text()


def test_the_old_names_work_nowhere_else(release, cli):
    status, output = cli("run", main_file(release / "run"), "--data", "digits", "--out", "out")
    assert status == 2 and "cannot be loaded" in output


def test_every_new_name_exists():
    for path in (*MODULES.values(), *NAMES.values()):
        assert pkgutil.resolve_name(f"cilrepro.{path}")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import cilrepro.data.streams as s; x = s.stream.__name__", "keyed_generator"),
        ("import cilrepro.methods.core; x = cilrepro.methods.core.hinton.__name__", "kd_loss"),
        ("from cilrepro.methods.core import common as c; x = bool(c.log_neighbours)", True),
        ("from cilrepro.models import norms; x = norms.norms.__name__", "batch_norms"),
        ("from cilrepro.methods.core import *; x = Memory.__name__", "ReplayBuffer"),
        ("from cilrepro.methods.core import Draw as D; x = D(0, view='v').view", "v"),
        ("'Doc.'\nfrom __future__ import annotations\nx = __doc__; lambda: x.but", "Doc."),
        # A user's own names stay.
        ("from cilrepro.methods.core import *; hinton = 'own'; x = hinton", "own"),
        ("def draw(view): return view\nx = draw(view='own')", "own"),
        ("class Net: features = 'own'\nx = Net.features", "own"),
        ("import torch; x = torch.ones(4).view(2, 2).shape", (2, 2)),
    ],
)  # fmt: skip
def test_each_form_of_use_is_rewritten(source, expected):
    exec(rewrite({"mine.py": source.encode()})["mine.py"], names := {})
    assert names["x"] == expected
