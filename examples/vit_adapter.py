"""Small adapters in a frozen ViT, which learn on the first task alone. Class means then predict."""

from functools import partial

import torch
from pydantic import PositiveInt
from timm.layers import Mlp
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from cilrepro import core


class Adapter(nn.Sequential):
    """A narrow branch beside one MLP. It starts at zero, so the ViT starts as it was."""

    def __init__(self, mlp: Mlp, outer: int, inner: int, generator: torch.Generator) -> None:
        down, up = nn.Linear(outer, inner), nn.Linear(inner, outer)
        super().__init__(down, nn.ReLU(), up)
        nn.init.normal_(down.weight, std=outer**-0.5, generator=generator)
        for parameter in (down.bias, up.weight, up.bias):
            nn.init.zeros_(parameter)
        mlp.register_forward_hook(lambda _, inputs, output: output + 0.1 * self(inputs[0]))


class ViTAdapter(core.Method):
    class Settings(core.Method.Settings):
        width: PositiveInt = 16
        """The hidden units of each adapter."""

        @classmethod
        def recipe(cls, request: core.Request) -> core.Recipe:
            backbone = "timm:vit_small_patch16_224.augreg_in21k"
            return {"backbone": backbone, "epochs": 10, "optimiser": "adam", "lr": 1e-3}

    settings: Settings
    means: Tensor

    def __init__(self, settings: Settings, setup: core.Setup) -> None:
        super().__init__(settings, setup)
        self.network, generator = setup.network(), setup.generator("adapters")
        features = self.network.backbone.feature_dim
        mlps = [part for part in self.network.backbone.modules() if isinstance(part, Mlp)]
        self.adapters = nn.ModuleList(
            Adapter(mlp, features, settings.width, generator) for mlp in mlps
        )
        self.register_buffer("means", torch.zeros(setup.classes, features))

    def plan(self, task: core.Task) -> list[core.Phase]:
        measure = core.Update("means", partial(self.measure, task))
        if task.index > 0:
            return [measure]
        data, trained = {"stream": core.Draw(task.train)}, [self.adapters, self.network.head]
        loss = partial(self.loss, task)
        return [core.Fit("main", loss, data, trained, [], self.settings, monitor=False), measure]

    def loss(self, task: core.Task, batch: core.Batch) -> core.Loss:
        logits = self.network(batch["stream"].images).logits[:, task.new]
        return core.Loss({"classification": cross_entropy(logits, batch["stream"].labels)})

    def measure(self, task: core.Task) -> None:
        by_class = core.class_features(self.network, task.train)
        self.means[task.new] = torch.stack([normalize(each).mean(dim=0) for each in by_class])

    def predict(self, images: Tensor) -> Tensor:
        return core.cosine_scores(self.network.features(images), self.means)
