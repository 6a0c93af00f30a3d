"""The files that a user's method opens are part of its runs' keys."""

import shutil
from pathlib import Path

import pytest
import torch

from cilrepro.api import Failed, UserError, run
from cilrepro.method_files import method_file
from cilrepro.own_files import method_files

SMALL = {"classes": 4, "epochs": 1}
HERE = "from pathlib import Path\nHERE = Path(__file__).parent\n"
SCALED = method_file("finetune").read_text().replace(".logits", ".logits * FACTOR")
FILES = ("a.txt", "b.txt", "log.csv", "parts/c.npy", "parts/d.npy", "data/runs/x.json", "w.pt")


@pytest.mark.parametrize(
    ("source", "settings", "counted"),
    [
        ("open(HERE / 'a.txt').read()", {}, ["a.txt"]),
        ("np.load(HERE / 'parts' / 'c.npy')", {}, ["c.npy"]),
        ("np.load(HERE / f'parts/{name}.npy')", {}, ["c.npy", "d.npy"]),
        ("np.load(f'{HERE}/parts/d.npy')", {}, ["d.npy"]),
        ("list(HERE.glob('*.txt'))", {}, ["a.txt", "b.txt"]),
        ("open(HERE / settings.prior)", {"prior": "b.txt"}, ["b.txt"]),
        ("batch['data'], f'{a}.{b}', '*', '/', '', 'x' * 9, '~nobody/a'", {}, []),
        ("LOG = HERE / 'log.csv'\nLOG.open('a').write(open('a.txt').read())", {}, ["a.txt"]),
        ("torch.save(torch.load(HERE / 'a.txt'), HERE / 'w.pt')", {}, ["a.txt"]),
        ("(HERE / 'log.csv').write_text((HERE / 'b.txt').read_text())", {}, ["b.txt"]),
    ],
)
def test_which_files_count(source, settings, counted, tmp_path):
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (mine := tmp_path / "mine.py").write_text(HERE + source)
    assert [file.name for file in method_files(str(mine), settings)] == ["mine.py", *counted]


def write(folder, factor, reading="HERE / 'factor.txt'"):
    folder.mkdir(exist_ok=True)
    (folder / "factor.txt").write_text(str(factor))
    (folder / "mine.py").write_text(f"{HERE}FACTOR = float(({reading}).read_text())\n{SCALED}")
    return folder / "mine.py"


def test_an_edit_to_an_opened_file_is_another_run_and_the_model_keeps_its_own_copy(tmp_path):
    first = run(write(tmp_path / "a", 1), "digits", tmp_path / "first", settings=SMALL)
    with pytest.raises(UserError, match=r"factor\.txt has changed"):
        run(write(tmp_path / "a", -1), "digits", tmp_path / "first", settings=SMALL)
    second = run(tmp_path / "a/mine.py", "digits", tmp_path / "second", settings=SMALL)
    assert first.record["key"] != second.record["key"] and first.metrics != second.metrics
    shutil.rmtree(tmp_path / "a")
    for done, factor in ((first, 1), (second, -1)):
        model, images = done.load_model(), torch.zeros(1, 16, 16, 3)
        assert torch.equal(model(images), factor * model.method.network(images).logits)


def test_a_file_that_the_source_does_not_name_is_refused(tmp_path):
    mine = write(tmp_path / "a", 1, "next(f for f in HERE.iterdir() if f.stem == 'factor')")
    with pytest.raises((UserError, Failed), match="no string in its source names that file"):
        run(mine, "digits", tmp_path / "out", settings=SMALL)


def test_a_log_that_the_method_writes_does_not_change_its_key(tmp_path):
    mine = write(tmp_path / "a", 1)
    mine.write_text(
        mine.read_text() + "\nwith open(HERE / 'log.txt', 'a') as log:\n    log.write('x')\n"
    )
    keys = [run(mine, "digits", tmp_path / "out", settings=SMALL).record["key"] for _ in "12"]
    assert keys[0] == keys[1] and Path(tmp_path / "a/log.txt").exists()
