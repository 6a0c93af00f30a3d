"""A user's own experiments in the report."""

import shutil
from contextlib import chdir

import pytest
from support.dumps import contents_of, declarations, declare, dump
from support.projects import keep_only

from cilrepro.config.project import Project

OURS = ["mitm", "mitm-lambda-1.0", "lwf", "ewc", "joint", "mitm-table4", "mitm-20-steps"]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = declarations(tmp_path_factory.mktemp("own"))
    keep_only(folder, OURS)
    return folder


@pytest.fixture
def folder(template, tmp_path):
    with chdir(shutil.copytree(template, tmp_path, dirs_exist_ok=True)):
        yield tmp_path


def test_ours_of_the_same_benchmark_and_budget_stand_beside_the_user_s(folder):
    mine = {"title": "MITM", "method": "gone.py", "benchmark": "cifar100-10"}
    declare(folder, mine=mine, twin=mine, later={"method": "dmc", "benchmark": "cifar100-10"})
    project = Project.open()
    for name in ("mitm", "mitm-lambda-1.0", "mitm-table4", "mitm-20-steps"):
        dump(project, name, 0, 50, **{"lambda": 1.0})
    dump(project, "lwf", 1, 60)
    for name in ("mine", "twin"):
        dump(project, name, 0, 53, fields={"code": "theirs"})
    report = contents_of(project)
    table = report.tables["own-cifar100-10"]
    values, differences, _ = ([line.texts()[:3] for line in b.lines()] for b in table.blocks)
    assert values == [
        ["MITM (mine)", "yours", "53.00 ¶"],
        ["MITM (twin)", "yours", "53.00 ¶"],
        ["dmc", "yours", "not run"],
        ["MITM (mitm)", "ours", "50.00"],
        ["LwF", "ours", "60.00"],
    ]
    assert differences == [
        ["MITM (twin)", "1 seed", "+0.00 ¶"],
        ["MITM (mitm)", "1 seed", "+3.00 ¶"],
        ["LwF", "0 seeds", "unpaired"],
    ]
    assert "MITM (mine) and MITM (twin) are the very same runs." in table.notes
    assert "no interval. For one, set seeds: [0, 1, 2]" in " ".join(table.notes)
    (comparison,) = report.comparisons
    assert comparison.drawn() == ["mine", "twin", "lwf", "mitm"]
    assert [*comparison.class_orders().values()] == [[["<u>rose</u>", "café", "猫"], ["d"]]]


def test_a_benchmark_on_which_nothing_ran_has_its_table_and_no_figure(folder):
    declare(folder, {"pets": {"data": "pets"}}, mine={"method": "lwf", "benchmark": "pets"})
    report = contents_of(Project.open())
    assert report.tables["own-pets"].markdown().count("not run") == 5
    assert report.tables["own-pets"].title == "Your experiments on pets"
    assert report.comparisons[0].drawn() == []


def test_an_unequal_budget_is_a_column_of_the_table(folder):
    declare(folder, mine={"method": "er", "benchmark": "cifar100-10"})
    project = Project.open()
    dump(project, "mine", 0, 60, epochs=6, buffer=500)
    dump(project, "lwf", 0, 50, epochs=3)
    block = contents_of(project).tables["own-cifar100-10"].blocks[0]
    assert block.columns[5:] == ["Epochs", "Buffer"]
    assert [line.texts()[-2:] for line in block.lines()] == [["6", "500"], ["3", "0"]]
