"""A single run is shown beside a published value only if it repeats that experiment in full."""

from pathlib import Path

import pytest

from cilrepro.api import load_run
from cilrepro.cli.printing import print_metrics
from cilrepro.config.experiment import Experiment
from cilrepro.config.profiles import load_profile
from cilrepro.config.resolve import resolve
from cilrepro.datasets.named import NAMED
from cilrepro.pipeline.published_values import published_values

CIFAR, ONLINE = NAMED["cifar100"].outline("cifar100"), {"variant": "online"}
RECORDED = Path(__file__).parents[2] / "reports/recorded/laptop"


def published_faa(method, profile, chosen, data=CIFAR, **options):
    experiment = Experiment(method, "a/path", load_profile(profile), {"flag": chosen}, **options)
    return published_values(resolve(experiment, data)[0]).get("faa")


@pytest.mark.parametrize(
    ("method", "profile", "chosen", "expected"),
    [
        ("er-ace", "quick", ONLINE, (25.8, "Table 2 of Caccia et al. 2022")),
        ("der++", "laptop", ONLINE | {"eval_every": 10}, (15.1, "Table 2 of Caccia et al. 2022")),
        ("mitm", "paper", {}, (49.57, "MITM, Table 1")),
        ("joint", "paper", {"precision": "fp32"}, (71.78, "MITM, Table 1")),
        ("mitm", "laptop", {}, None),
        ("mitm", "slim", {}, None),
        ("mitm", "paper", {"trailing_norm": "old"}, None),
        ("er-ace", "paper", ONLINE | {"lr": 0.05}, None),
        ("er-ace", "paper", ONLINE | {"tasks": 10}, None),
        ("er-ace", "paper", ONLINE | {"classes": 40}, None),
    ],
)
def test_every_setting_must_be_the_published_one(method, profile, chosen, expected):
    assert published_faa(method, profile, chosen) == expected


@pytest.mark.parametrize(
    "changed", [{"train_images": 5_000}, {"name": "photos"}, {"size": 64}, {"mirror": False}]
)
def test_the_images_must_be_the_published_ones(changed):
    assert published_faa("er-ace", "paper", ONLINE, CIFAR.model_copy(update=changed)) is None


def test_ours_is_printed_beside_the_published_value(capsys):
    print_metrics(done := load_run(RECORDED / "er-ace-online/seed-0"))
    (line,) = [line for line in capsys.readouterr().out.splitlines() if "published" in line]
    assert line.split()[:4] == ["faa", f"{done.metrics['faa']:.2f}", "(published:", "25.8;"]
