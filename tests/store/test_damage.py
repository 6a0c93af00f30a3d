"""A damaged file is named, and never becomes a result."""

import json
import shutil
from pathlib import Path

import pytest
from support import tiny

from cilrepro.api import UserError, load_run, run
from cilrepro.evaluation.results import Results
from cilrepro.store.folder import RunFolder
from cilrepro.training.checkpoint import Checkpoint

RELEASED = Path(__file__).parents[1] / "formats"
SETTINGS = {"classes": 6, "tasks": 3, "epochs": 1, "min_acc_scan": True}
FILES = ["accuracy.csv", "curve.parquet", "metrics.json", "model.safetensors"]


def zero_a_block(content):
    middle = len(content) // 2
    return content[:middle] + bytes(len(content[middle : middle + 4096])) + content[middle + 4096 :]


DAMAGE = {
    "zeroed": zero_a_block,
    "cut": lambda content: content[:-3],
    "empty": lambda content: b"",
    "position": lambda content: content.replace(b'\\"phase_step\\": ', b'\\"phase_step\\":1', 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(("files", "word"), [(1, "the one before it"), (2, "starts again")])
def test_a_run_with_a_damaged_checkpoint_ends_like_an_unbroken_one(
    damage, files, word, tmp_path, capsys
):
    file = tmp_path / "checkpoint.safetensors"

    class Sometimes(Checkpoint):
        def due(self):
            return broken.at.step in (15, 17)

    broken = tiny.runner("finetune", checkpoint=Sometimes(file))
    next(_ for _ in broken.run() if broken.at.step == 18)
    for each in [file, tmp_path / "checkpoint.previous.safetensors"][:files]:
        each.write_bytes(DAMAGE[damage](each.read_bytes()))
    resumed = tiny.runner("finetune", checkpoint=Checkpoint(file))
    said = capsys.readouterr().err
    assert resumed.at.step == {1: 15, 2: 0}[files] and str(file) in said and word in said
    list(resumed.run())
    tiny.Outcome.of(resumed).assert_same(tiny.finish("finetune"))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return run("lwf-ss", "digits", tmp_path_factory.mktemp("run"), settings=SETTINGS).path


@pytest.mark.parametrize("damage", ["zeroed", "cut", "empty"])
@pytest.mark.parametrize("name", [*FILES, "lowest.csv", "boundaries.parquet"])
def test_a_finished_run_with_a_damaged_file_is_not_done(finished, name, damage, tmp_path):
    file = shutil.copytree(finished, tmp_path / "mitm/seed-0") / name
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    for use in (
        lambda: run("lwf-ss", "digits", file.parent, settings=SETTINGS),
        lambda: load_run(file.parent),
        lambda: Results.gather(tmp_path, ["mitm"]),
        lambda: RunFolder(file.parent).copy_dump(tmp_path / "dump"),
    ):
        with pytest.raises(UserError, match=f"{file} is cut, damaged.*\n.*delete {file.parent} "):
            use()


def test_a_missing_table_is_named_and_other_line_endings_are_no_damage(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "run")
    assert not list(folder.glob("checkpoint*"))
    for name in ("accuracy.csv", "metrics.json", "run.json"):
        (folder / name).write_bytes((folder / name).read_bytes().replace(b"\n", b"\r\n"))
    assert load_run(folder).metrics == load_run(finished).metrics
    (folder / "lowest.csv").unlink()
    with pytest.raises(UserError, match=r"lowest\.csv is missing"):
        load_run(folder)


@pytest.mark.parametrize("name", FILES)
def test_a_cut_is_found_in_a_released_run_too(name, tmp_path):
    file = shutil.copytree(RELEASED / "run-1", tmp_path / "run") / name
    whole = file.read_bytes()
    assert "checksums" not in json.loads((file.parent / "run.json").read_text())
    lengths = range(len(whole)) if name == "accuracy.csv" else (0, len(whole) // 2, len(whole) - 2)
    for length in lengths:
        file.write_bytes(whole[:length])
        with pytest.raises(UserError, match=f"{name} is cut or damaged"):
            load_run(file.parent)


@pytest.mark.parametrize("damage", ["zeroed", "cut", "empty"])
@pytest.mark.parametrize("kind", ["safetensors", "json"])
def test_damaged_decoded_images_are_decoded_again(kind, damage, catalogue, photos):
    before = catalogue.prepare(str(photos))
    (file,) = catalogue.images.glob(f"*.{kind}")
    whole = file.read_bytes()
    file.write_bytes(DAMAGE[damage](whole))
    assert catalogue.prepare(str(photos)) == before and file.read_bytes() == whole
