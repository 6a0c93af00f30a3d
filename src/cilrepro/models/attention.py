"""Murata et al.'s feature extractor: one set of convolutions, run with and without attention.

"Learning and Transforming General Representations to Break Down Stability-Plasticity Dilemma",
section 4.2 and Figure 2.
"""

from copy import deepcopy
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from cilrepro.models.backbones import Backbone, Block, pooled
from cilrepro.models.norms import frozen_running_stats

Kind = Literal["modified", "original", "none"]


class Attention(nn.Module):
    """The two layers h of an SE block. `forward` is tanh h(z), or the original's sigmoid."""

    def __init__(self, channels: int, original: bool) -> None:
        super().__init__()
        self.original = original
        hidden = max(4, channels // 16)  # SE's ratio; the floor is for the narrow networks
        self.squeeze, self.excite = nn.Linear(channels, hidden), nn.Linear(hidden, channels)
        if not original:  # start as the identity; a zero first layer too would never learn
            nn.init.zeros_(self.excite.weight)
            nn.init.zeros_(self.excite.bias)

    def forward(self, source: Tensor) -> Tensor:
        h = self.excite(relu(self.squeeze(source)))
        return h.sigmoid() if self.original else h.tanh()

    def sensitivity(self, source: Tensor) -> Tensor:
        """Eq. 8's term for each image: the mean squared entry of `forward`'s Jacobian.

        The paper prints the square inside the derivative, where a weight could turn negative.
        """
        out, active = self(source), (self.squeeze(source) > 0).to(source.dtype)
        slope = out * (1 - out) if self.original else 1 - out.square()
        inner = self.excite.weight * slope[:, :, None] * active[:, None, :]
        gram = self.squeeze.weight @ self.squeeze.weight.T
        return ((inner @ gram) * inner).sum(dim=(1, 2)) / source.shape[1] ** 2


class Paths(NamedTuple):
    features: Tensor  # of the attended path
    plain: Tensor | None  # the features without attention, where the pass has them anyway
    maps: list[Tensor]  # each stage's output on the attended path, before its ReLU
    sources: list[Tensor]  # z, the input of each attention module


class OnePath(Backbone):
    """`TwoPath`'s interface for a backbone whose blocks are unknown: no attention, and no maps."""

    def __init__(self, body: Backbone) -> None:
        nn.Module.__init__(self)
        self.body, self.attention = body, nn.ModuleList()
        self.feature_dim = body.feature_dim

    def forward(self, x: Tensor) -> Tensor:
        return self.body(x).float()

    def trace(self, x: Tensor) -> Paths:
        features = self.forward(x)
        return Paths(features, features, [], [])

    def plain(self, x: Tensor) -> Tensor:
        with frozen_running_stats(self):
            return self.forward(x)


class TwoPath(Backbone):
    """With attention `none` there is one path, which is the body's."""

    def __init__(self, body: Backbone, kind: Kind, last_relu: bool) -> None:
        super().__init__(body.stem, body.layout())
        self.kind, self.last_relu = kind, last_relu
        blocks = [block for stage in self.layout() for block in stage]
        self.attention = nn.ModuleList(
            Attention(block.channels, kind == "original") for block in blocks if kind != "none"
        )
        # The same weights with batch-norm statistics of their own, for the plain path.
        same = {id(parameter): parameter for parameter in self.stages.parameters()}
        self.twins = nn.ModuleList(deepcopy(blocks, same) if kind == "modified" else [])

    def forward(self, x: Tensor) -> Tensor:
        return self.trace(x).features

    def trace(self, x: Tensor) -> Paths:
        attended = plain = self.stem(x)
        maps, sources, twins, attention = [], [], iter(self.twins), iter(self.attention)
        for stage in self.layout():
            for block in stage:
                residual = block.branch(attended)
                if self.kind == "modified":
                    twin: Block = next(twins)  # type: ignore[assignment]
                    source = twin.branch(plain)
                    sources.append(source.mean(dim=(2, 3), dtype=torch.float32))
                    plain = self._close(block, twin.join(source, plain))
                    scale = 1 + next(attention)(sources[-1].detach())
                    residual = residual * scale[:, :, None, None]
                elif self.kind == "original":
                    sources.append(residual.mean(dim=(2, 3), dtype=torch.float32))
                    residual = residual * next(attention)(sources[-1])[:, :, None, None]
                total = block.join(residual, attended)
                attended = self._close(block, total)
            maps.append(total)
        features = pooled(attended).float()
        without = pooled(plain).float() if self.kind == "modified" else None
        return Paths(features, features if self.kind == "none" else without, maps, sources)

    def plain(self, x: Tensor) -> Tensor:
        """Features without attention, for a strong view: it leaves no trace in the statistics."""
        with frozen_running_stats(self):
            x = self.stem(x)
            for stage in self.layout():
                for block in stage:
                    x = self._close(block, block.join(block.branch(x), x))
        return pooled(x).float()

    def _close(self, block: Block, total: Tensor) -> Tensor:
        return relu(total) if self.last_relu or block is not self.stages[-1][-1] else total  # type: ignore[index]
