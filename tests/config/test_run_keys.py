"""A run's key follows the code that it executes, and nothing else."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import torch
from support.projects import ROOT, shell

from cilrepro.api import Failed, UserError, load_run, run
from cilrepro.config import code_hash as code
from cilrepro.config.code_hash import code_files, code_hash
from cilrepro.core.loading import load_method
from cilrepro.method_files import built_in, method_file
from cilrepro.syntax import MAIN, local_modules, parse

FINETUNE = method_file("finetune").read_text()
SMALL = {"classes": 4, "epochs": 1}
SCALED = FINETUNE.replace(".logits", ".logits * factor()")
SAMPLE = b"""
class A(B, metaclass=M):
    size: int = 3
    def f(self, a, /, b=None, *c, d, e=1.5, **g) -> "A":
        with open(f"{a!r:>{b}} and {d:.{e}f}" "!") as file:
            return {**g, None: [x async for x in c if x], b"\\xff": lambda: ..., 1j: "\\u03c3"}
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the package, for `code` to read in place of the real one."""
    copy = shutil.copytree(code.PACKAGE, tmp_path / "src/cilrepro")
    monkeypatch.setattr(code, "PACKAGE", copy)
    monkeypatch.setattr("cilrepro.method_files.PACKAGE", copy)
    return copy


def append(file, text):
    file.write_text(file.read_text() + text)


def test_the_hash_of_a_syntax_tree_is_the_same_on_every_python():
    assert parse(SAMPLE).hash == "db8f238857dcf839"


def test_comments_docstrings_and_layout_do_not_count():
    plain = parse(b"def f(a, b):\n    return a + 1\n")
    dressed = b'"""Hi."""\r\ndef f(\r\n a,\r\n b,\r\n):  # why\r\n  "Adds."\r\n  return (a + 1)'
    assert parse(dressed) == plain


def test_every_change_of_behaviour_counts():
    sources = [
        *("a = 1", "a = 1.0", "a = True", "a = '1'", "a = b'1'", "a = None", "a = 'None'"),
        *("a = []", "a = ()", "a: int = 1", "a: float = 1", "b = 1", "del a", "a", "a = f'{b}'"),
        *("a = f'{b!r}'", "a = b[1:]", "a = b[:1]", "def f(*, a, b=1): 0", "def f(*, a=1, b): 0"),
        *("if a: b\nc", "if a: b; c", "from . import a", "from .. import a", "def (", "def (("),
    ]
    assert len({parse(source.encode()).hash for source in sources}) == len(sources)


@pytest.mark.parametrize(
    ("line", "edited"),
    [
        ("from cilrepro.methods import lwf", "methods/lwf.py"),
        ("from cilrepro.evaluation import schedule, results as r", "evaluation/results.py"),
        ("import os, cilrepro.methods.ewc", "methods/ewc.py"),
        (
            "def late():\n    from cilrepro.methods.bsce import BSCE",
            "methods/shared/murata_framework.py",
        ),
        ("from cilrepro.data.transforms import autoaugment", "data/transforms/autoaugment.py"),
        ("from cilrepro.evaluation import metrics", "evaluation/metrics.py"),
        ("", "core/__init__.py"),
    ],
)
def test_an_edit_to_anything_imported_changes_the_key(line, edited, package, tmp_path):
    (mine := tmp_path / "mine.py").write_text(f"{FINETUNE}\n{line}\n")
    append(package / "methods/joint.py", f"\n{line}\n")
    before = code_hash(str(mine)), code_hash("joint")
    append(package / edited, "# A comment.\n")
    append(package / "methods/x_der.py", "UNUSED = 1\n")
    assert (code_hash(str(mine)), code_hash("joint")) == before
    append(package / edited, "CHANGED = 1\n")
    assert code_hash(str(mine)) != before[0] and code_hash("joint") != before[1]


def test_a_relative_import_in_the_package_counts(package):
    append(
        package / "methods/joint.py",
        "from . import lwf\nfrom ..data.transforms.autoaugment import A\n",
    )
    assert {"cilrepro.methods.lwf", "cilrepro.data.transforms.autoaugment"} <= set(
        code_files("joint")
    )
    assert "cilrepro.methods.shared.murata_framework" in set(code_files("bsce")) - set(
        code_files("mitm")
    )


def test_the_key_misses_no_module_that_a_run_loads():
    program = "import sys, cilrepro.training.runner, cilrepro.methods.{}; print(*sys.modules)"
    modules = ", cilrepro.methods.".join(file.stem for file in built_in().values())
    loaded = shell(ROOT, sys.executable, "-c", program.format(modules)).split()
    covered = {module for name in built_in() for module in code_files(name)}
    others = {m.split(".")[1] for m in loaded if m.startswith("cilrepro.") and m not in covered}
    assert others == {
        "errors",
        "files",
        "host",
        "settings",
        "datasets",
        "weights",
        "syntax",
        "own_files",
    }


def test_a_user_s_revision_rises_with_that_of_a_method_that_it_imports(package, tmp_path):
    (mine := tmp_path / "mine.py").write_text("from cilrepro.methods.mitm import MITM\n")
    before = [code.revision(name) for name in (str(mine), "mitm", "joint")]
    append(package / "methods/mitm.py", "REVISION = 3\n")
    assert before == [1, 1, 1]
    assert [code.revision(name) for name in (str(mine), "mitm", "joint")] == [3, 3, 1]


def write_method(folder, factor):
    """A method whose scores pass through a module beside it, and a package below that."""
    (folder / "parts").mkdir(parents=True, exist_ok=True)
    (folder / "mine.py").write_text(f"from scaling import factor\n{SCALED}")
    (folder / "scaling.py").write_text(
        "def factor():\n    import parts.signs\n    return parts.signs.FACTOR\n"
    )
    (folder / "parts/signs.py").write_text("from .values import FACTOR\n")
    (folder / "parts/values.py").write_text(f"FACTOR = {factor:+}\n")
    return folder / "mine.py"


def test_a_module_beside_a_method_is_imported_and_counts(tmp_path):
    mine = write_method(tmp_path / "a", 1)
    right = run(mine, "digits", tmp_path / "right", settings=SMALL)
    stamp = (values := mine.parent / "parts/values.py").stat()
    write_method(mine.parent, -1)
    os.utime(values, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))  # as an edit within one second
    with pytest.raises(UserError, match="code has changed"):
        run(mine, "digits", tmp_path / "right", settings=SMALL)
    wrong = run(mine, "digits", tmp_path / "wrong", settings=SMALL)
    elsewhere = run(write_method(tmp_path / "b", 1), "digits", tmp_path / "same", settings=SMALL)
    assert elsewhere.record["key"] == right.record["key"] != wrong.record["key"]
    assert elsewhere.metrics == right.metrics != wrong.metrics
    assert "scaling" not in sys.modules


def test_a_model_loads_after_the_modules_beside_its_method_are_gone(tmp_path, monkeypatch):
    done = run(write_method(tmp_path / "a", -2), "digits", tmp_path / "out", settings=SMALL)
    shutil.rmtree(tmp_path / "a")
    model, images = done.load_model(), torch.zeros(1, 16, 16, 3)
    assert torch.equal(model(images), -2 * model.method.network(images).logits)
    (tmp_path / "out/method_files/parts/values.py").write_text("FACTOR = 3\n")
    with pytest.raises(UserError, match="have not trained with here"):
        done.load_model()
    named = done.load_model(method=tmp_path / "out/method_files/mine.py")
    assert torch.equal(named(images), 3 * named.method.network(images).logits)


def test_a_module_that_the_key_cannot_see_gets_a_warning(tmp_path, monkeypatch):
    (tmp_path / "far").mkdir()
    (tmp_path / "far/far_away.py").write_text("def factor(): return 1\n")
    monkeypatch.syspath_prepend(tmp_path / "far")
    (tmp_path / "mine.py").write_text(f"from far_away import factor\n{SCALED}")
    with pytest.warns(UserWarning, match="not notice an edit to .*far_away.py"):
        run(tmp_path / "mine.py", "digits", tmp_path / "out", settings=SMALL)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("loose", "from loose import a"),
        ("dynamic", "__import__('importlib').import_module('dynamic.a')"),
    ],
)
def test_other_ways_round_the_key_get_the_warning_too(name, line, tmp_path, monkeypatch):
    (tmp_path / "far" / name).mkdir(parents=True)
    (tmp_path / "far" / name / "a.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "far")
    (tmp_path / "mine.py").write_text(f"{line}\n{FINETUNE}")
    with pytest.warns(UserWarning, match=f"not notice an edit to .*{name}"):
        load_method(str(tmp_path / "mine.py"))


def test_which_module_a_name_beside_a_method_means(tmp_path):
    (real := tmp_path / "real").mkdir()
    for name, text in {"pandas": "1 / 0", "queue": "OWN = 1", "back": "from mine import K"}.items():
        (real / f"{name}.py").write_text(text)
    lines = "K = 7\nimport back, pandas, queue\nfrom .queue import OWN\n"
    (real / "mine.py").write_text(f"{lines}FOUND = back.K, OWN, pandas, queue\n{FINETUNE}")
    (link := tmp_path / "link.py").symlink_to(real / "mine.py")
    found = sys.modules[load_method(str(link)).__module__].FOUND
    assert found == (7, 1, sys.modules["pandas"], sys.modules["queue"])
    assert set(local_modules(link)) == {MAIN, "back", "queue"}


def test_the_copies_of_a_failed_attempt_never_stand_for_the_mended_method(tmp_path):
    mine = write_method(tmp_path / "a", -1)
    mine.write_text(mine.read_text().replace("task.seen", "task.sen"))
    with pytest.raises(Failed):
        run(mine, "digits", tmp_path / "out", settings=SMALL)
    mine.write_text(FINETUNE)
    model, images = (
        run(mine, "digits", tmp_path / "out", settings=SMALL).load_model(),
        torch.zeros(1, 16, 16, 3),
    )
    assert torch.equal(model(images), model.method.network(images).logits)


def test_code_that_was_edited_after_its_import_makes_no_run(tmp_path, monkeypatch):
    run("finetune", "digits", tmp_path / "first", settings=SMALL)
    monkeypatch.setattr("cilrepro.config.resolve.code_hash", lambda method: "edited since")
    with pytest.raises(Failed, match="in a new process"):
        run("finetune", "digits", tmp_path / "second", settings=SMALL)
    assert not (tmp_path / "second/metrics.json").exists()


OWN_NETWORK = """
from torch import nn
from torch.nn.functional import cross_entropy
from cilrepro import core

class Linear(core.Method):
    def __init__(self, settings, setup):
        super().__init__(settings, setup)
        self.network = nn.Sequential(nn.Flatten(), nn.Linear(768, setup.classes))

    def plan(self, task):
        def loss(batch):
            scores = self.predict(batch["new"].images)
            return core.Loss({"labels": cross_entropy(scores, batch["new"].labels)})
        return [core.Fit("main", loss, {"new": core.Draw(task.train)}, [self], [], self.settings)]

    def predict(self, images):
        return self.network(images / 255)
"""


def test_a_method_with_a_network_of_its_own_is_recorded_so(cli):
    Path("own.py").write_text(OWN_NETWORK)
    Path("ours.py").write_text(FINETUNE)
    small = ["--data", "digits", "--profile", "laptop", "--set", "classes=4", "--set", "epochs=1"]
    status, output = cli("run", "own.py", *small, "--out", "own")
    assert status == 0 and "resnet" not in output
    assert load_run("own").record["settings"]["backbone"] == "own" and load_run("own").load_model()
    assert "resnet10-small" in cli("run", "ours.py", *small, "--out", "ours")[1]
    Path("reads.py").write_text(OWN_NETWORK.replace("/ 255", "/ len(self.settings.backbone)"))
    for method in ("ours.py", "reads.py", "finetune"):
        status, output = cli("run", method, *small, "--set", "backbone=own", "--out", "refused")
        assert status == 2 and "backbone cannot be own" in output


def test_a_clone_with_windows_line_endings_keeps_its_scripts_runnable(tmp_path):
    for name in (".gitattributes", "stages/run.sh"):
        (tmp_path / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "origin" / name)
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Files"]):
        shell(tmp_path / "origin", "git", *words)
    shell(tmp_path, "git", "clone", "--config", "core.autocrlf=true", "origin", "clone")
    (tmp_path / "clone/stages/hello.py").write_text("print('hello')")
    assert shell(tmp_path / "clone", "sh", "stages/run.sh", "hello") == "hello\n"
