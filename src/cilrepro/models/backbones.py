"""Backbones. Initialisation is PyTorch's default, unless `kaiming_init` is applied."""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, relu

from cilrepro.models.norms import Layers

# CIFAR-100's statistics serve every set: measuring a set's own would read future tasks.
MEAN, STD = (0.5071, 0.4867, 0.4408), (0.2675, 0.2565, 0.2761)


def _conv_bn(inputs: int, outputs: int, kernel: int, stride: int) -> list[nn.Module]:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False)
    return [conv, nn.BatchNorm2d(outputs)]


class Block(nn.Module):
    """ReLU(branch + shortcut). A block without a shortcut is a plain layer."""

    def __init__(self, channels: int, branch: list[nn.Module], shortcut: nn.Module | None = None):
        super().__init__()
        self.channels, self.branch, self.shortcut = channels, Layers(*branch), shortcut

    def join(self, residual: Tensor, x: Tensor) -> Tensor:
        """The sum before the ReLU. Overwrites `residual`."""
        return residual if self.shortcut is None else residual.add_(self.shortcut(x))

    def forward(self, x: Tensor) -> Tensor:
        return relu(self.join(self.branch(x), x), inplace=True)


class Backbone(nn.Module):
    """Normalised images (count, 3, height, width) to features (count, `feature_dim`)."""

    normalisation = MEAN, STD  # of pixels from 0 to 1
    scaling: Callable[[Tensor], Tensor] | None = None  # of raw images, to the size that it needs
    own_weights = False  # True: they may be pretrained, so no method may draw them anew

    def __init__(self, stem: nn.Module, stages: list[list[Block]]) -> None:
        super().__init__()
        self.stem = stem
        self.stages = nn.Sequential(*(nn.Sequential(*blocks) for blocks in stages))
        self.feature_dim = stages[-1][-1].channels

    def layout(self) -> list[list[Block]]:
        return [list(stage) for stage in self.stages]  # type: ignore[call-overload]

    def forward(self, x: Tensor) -> Tensor:
        return pooled(self.stages(self.stem(x)))


def pooled(maps: Tensor) -> Tensor:
    return adaptive_avg_pool2d(maps, 1).flatten(1)


def _basic_block(inputs: int, outputs: int, stride: int) -> Block:
    branch = [*_conv_bn(inputs, outputs, 3, stride), nn.ReLU(inplace=True)]
    branch += _conv_bn(outputs, outputs, 3, 1)
    same_shape = stride == 1 and inputs == outputs
    shortcut = [] if same_shape else _conv_bn(inputs, outputs, 1, stride)
    return Block(outputs, branch, Layers(*shortcut))


def resnet(width: int, blocks: int, stem_stride: int = 1, imagenet: bool = False) -> Backbone:
    """The ResNet of the continual-learning literature has a 3×3 stem and no max-pool."""
    stem = Layers(*_conv_bn(3, width, 7 if imagenet else 3, stem_stride), nn.ReLU(True))
    if imagenet:
        stem.append(nn.MaxPool2d(3, stride=2, padding=1))
    stages, inputs = [], width
    for stage in range(4):
        outputs = width * 2**stage
        first = _basic_block(inputs, outputs, stride=2 if stage else 1)
        stages.append([first, *(_basic_block(outputs, outputs, 1) for _ in range(blocks - 1))])
        inputs = outputs
    return Backbone(stem, stages)


class _FourByFour(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x if x.shape[2:] == (4, 4) else adaptive_avg_pool2d(x, 4)


def convnet() -> Backbone:
    """Three convolutions. The last spans the whole map, since a digit's place decides its class."""
    stem = Layers(*_conv_bn(3, 8, 3, 2), nn.ReLU(inplace=True))
    middle = Block(16, _conv_bn(8, 16, 3, 2))
    whole = Block(64, [_FourByFour(), nn.Conv2d(16, 64, 4, bias=False), nn.BatchNorm2d(64)])
    return Backbone(stem, [[middle], [whole]])


def kaiming_init(backbone: Backbone) -> Backbone:
    """Draws the convolutions anew as torchvision's ResNets do: normal, by fan-out.

    A timm or .py backbone keeps its weights.
    """
    for module in () if getattr(backbone, "own_weights", False) else backbone.modules():
        if isinstance(module, nn.Conv2d):
            nn.init.kaiming_normal_(module.weight, mode="fan_out", nonlinearity="relu")
    return backbone


BACKBONES: dict[str, Callable[[], Backbone]] = {
    "resnet18": partial(resnet, width=64, blocks=2),
    "resnet18-slim": partial(resnet, width=20, blocks=2),
    "resnet18-imagenet": partial(resnet, width=64, blocks=2, stem_stride=2, imagenet=True),
    "resnet10-medium": partial(resnet, width=32, blocks=1, stem_stride=2),
    "resnet10-small": partial(resnet, width=16, blocks=1, stem_stride=2),
    "convnet": convnet,
}
