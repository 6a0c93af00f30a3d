"""Misfiled images head the list of suspects."""

import shutil
from pathlib import Path

import torch
from support.extending import NEW, OLD, PIXEL_MEANS, photo_set

from cilrepro import api
from cilrepro.inspection.suspects import held_out_leads


def test_an_image_does_not_vote_for_its_own_label():
    """With more features than images, a classifier would fit every wrong label."""
    random, labels = torch.Generator().manual_seed(0), torch.arange(240) // 40
    features = torch.randn(6, 300, generator=random)[labels] / 2 + torch.randn(
        240, 300, generator=random
    )
    filed = labels.clone()
    filed[::20] = (labels[::20] + 1) % 6
    leads, rivals = held_out_leads(features, filed, 6)
    assert (leads > 0).nonzero()[:, 0].tolist() == list(range(0, 240, 20))
    assert torch.equal(rivals[::20], labels[::20])


def test_the_page_names_the_files_of_every_task_and_split(cli):
    first = api.run(PIXEL_MEANS, photo_set("photos", OLD), "a")
    photo_set("photos", NEW, seed=1)
    shutil.move("photos/train/white/1-0.png", "photos/train/yellow/<i>.png")
    shutil.move("photos/test/yellow/1-1.png", "photos/test/white/x.png")
    found = first.extend("photos", "b").inspect()
    assert sorted(found.tables["suspects"].iloc[:, :4].values.tolist()) == [
        ["white/x.png", "test", "white", "yellow"],
        ["yellow/<i>.png", "train", "yellow", "white"],
    ]
    page = Path("b/inspect/index.html").read_text()
    assert page.count("data:image/jpeg") == 2 and "<i>" not in page


def test_a_run_of_one_task_has_no_figures_that_compare_tasks(cli):
    api.run(PIXEL_MEANS, photo_set("photos", OLD), "a", settings={"tasks": 1}).inspect()
    page = Path("a/inspect/index.html").read_text()
    assert "classes.csv" in page and "data:image/png" not in page
