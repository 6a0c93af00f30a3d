"""Feature extractors. Initialisation is PyTorch's default throughout."""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, relu


def _conv_bn(inputs: int, outputs: int, kernel: int, stride: int) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs))


class Backbone(nn.Module):
    """Normalised images (count, 3, height, width) to features (count, `features`)."""

    features: int


class Block(nn.Module):
    """ResNet's basic block."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.first = _conv_bn(inputs, outputs, 3, stride)
        self.second = _conv_bn(outputs, outputs, 3, 1)
        same_shape = stride == 1 and inputs == outputs
        self.shortcut = nn.Identity() if same_shape else _conv_bn(inputs, outputs, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        residual = self.second(relu(self.first(x), inplace=True))
        return relu(residual.add_(self.shortcut(x)), inplace=True)


class ResNet(Backbone):
    """The ResNet of the continual-learning literature: a 3×3 stem and no max-pool."""

    def __init__(self, width: int, blocks: int, stem_stride: int = 1) -> None:
        super().__init__()
        self.stem = _conv_bn(3, width, 3, stem_stride)
        self.stages = nn.Sequential()
        inputs = width
        for stage in range(4):
            outputs = width * 2**stage
            first = Block(inputs, outputs, stride=2 if stage else 1)
            rest = [Block(outputs, outputs, stride=1) for _ in range(blocks - 1)]
            self.stages.append(nn.Sequential(first, *rest))
            inputs = outputs
        self.features = inputs

    def forward(self, x: Tensor) -> Tensor:
        return adaptive_avg_pool2d(self.stages(relu(self.stem(x), inplace=True)), 1).flatten(1)


class ConvNet(Backbone):
    """Three convolutions. The last spans the whole map, since a digit's place decides its class."""

    features = 64

    def __init__(self) -> None:
        super().__init__()
        self.stages = nn.Sequential(_conv_bn(3, 8, 3, 2), _conv_bn(8, 16, 3, 2))
        self.whole = nn.Sequential(nn.Conv2d(16, 64, 4, bias=False), nn.BatchNorm2d(64))

    def forward(self, x: Tensor) -> Tensor:
        for stage in self.stages:
            x = relu(stage(x), inplace=True)
        if x.shape[2:] != (4, 4):
            x = adaptive_avg_pool2d(x, 4)
        return relu(self.whole(x), inplace=True).flatten(1)


BACKBONES: dict[str, Callable[[], Backbone]] = {
    "resnet18": partial(ResNet, width=64, blocks=2),
    "resnet18-slim": partial(ResNet, width=20, blocks=2),
    "resnet10-small": partial(ResNet, width=16, blocks=1, stem_stride=2),
    "convnet": ConvNet,
}
