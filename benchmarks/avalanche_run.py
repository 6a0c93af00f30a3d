"""A run in Avalanche 0.6, with the network, transforms, batches and schedule of one of ours."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np
import torch
from avalanche.benchmarks import nc_benchmark
from avalanche.benchmarks.scenarios.online import split_online_stream
from avalanche.core import SupervisedPlugin
from avalanche.evaluation.metrics import accuracy_metrics
from avalanche.training import DER, ER_ACE, LwF, Naive, ReservoirSamplingBuffer
from avalanche.training.plugins import EvaluationPlugin, LRSchedulerPlugin, ReplayPlugin
from loops import AUGMENTED, PLAIN, PILDataset
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from cilrepro.core import Schedule
from cilrepro.datasets.images import ImageSet, Split
from cilrepro.models.backbones import BACKBONES


class _TaskTimer(SupervisedPlugin):
    """The seconds from the start of the latest task to its latest step."""

    def before_training(self, strategy: Any, **_: Any) -> None:
        self.start = perf_counter()

    def after_training_iteration(self, strategy: Any, **_: Any) -> None:
        self.seconds = perf_counter() - self.start


def train_tasks(
    method: str, data: ImageSet, settings: dict[str, Any], seed: int, workers: int
) -> Iterator[tuple[float, float]]:
    """After each task, the seconds of its training and the accuracy on all tasks so far."""
    torch.set_num_threads(settings["threads"])
    torch.manual_seed(seed)
    np.random.seed(seed)
    classes = settings["classes"]
    train, test = (
        PILDataset(
            Split(split.images[split.labels < classes], split.labels[split.labels < classes])
        )
        for split in (data.train, data.test)
    )
    online = settings.get("variant") == "online"
    transforms = {"train_transform": PLAIN if online else AUGMENTED, "eval_transform": PLAIN}
    benchmark = nc_benchmark(train, test, settings["tasks"], False, shuffle=False, **transforms)
    backbone, schedule = BACKBONES[settings["backbone"]](), Schedule.pick(settings)
    model = nn.Sequential(backbone, nn.Linear(backbone.feature_dim, classes))
    optimiser = torch.optim.SGD(model.parameters(), schedule.lr, momentum=schedule.momentum)
    milestones = [schedule.share(milestone) for milestone in schedule.milestones]
    scheduler, timer = torch.optim.lr_scheduler.MultiStepLR(optimiser, milestones), _TaskTimer()

    def seen_class_loss(logits: Tensor, labels: Tensor) -> Tensor:
        return cross_entropy(logits[:, : len(strategy.experience.classes_seen_so_far)], labels)

    size, slots = schedule.batch_size, settings.get("buffer")
    strategy_class, arguments = {
        "finetune": (Naive, {"criterion": seen_class_loss}),
        "lwf": (LwF, {"criterion": seen_class_loss, "alpha": 0.5, "temperature": 2}),
        # Its one draw serves both terms, so twice the size gives the images of our two.
        "der++": (DER, {"mem_size": slots, "batch_size_mem": 2 * size, "alpha": 0.1, "beta": 0.5}),
        "er-ace": (ER_ACE, {"mem_size": slots, "batch_size_mem": size}),
        "er": (Naive, {"criterion": cross_entropy}),
    }[method]
    plugins = [LRSchedulerPlugin(scheduler), timer]
    if method == "er":
        plugins = [ReplayPlugin(slots, storage_policy=ReservoirSamplingBuffer(slots)), timer]
    strategy = strategy_class(
        model=model,
        optimizer=optimiser,
        train_mb_size=size,
        train_epochs=schedule.epochs,
        eval_mb_size=250,
        plugins=plugins,
        evaluator=EvaluationPlugin(accuracy_metrics(stream=True), loggers=[], collect_all=False),
        eval_every=settings["eval_every"] or -1,
        peval_mode="iteration",
        **arguments,
    )
    for index, experience in enumerate(benchmark.train_stream):
        seen = benchmark.test_stream[: index + 1]
        loader = {"num_workers": workers, "persistent_workers": workers > 0}
        # Online, each batch is an experience of its own, so that the buffer follows each step.
        stream = split_online_stream([experience], size) if online else experience
        strategy.train(stream, eval_streams=[seen], reset_optimizer_state=True, **loader)
        (accuracy,) = strategy.eval(seen).values()
        yield timer.seconds, 100 * accuracy
