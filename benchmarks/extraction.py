"""Times a frozen backbone's extraction beside a plain timm loop with a DataLoader.

Both scale 32-pixel images as Pillow does, and run the same weights. Rounds alternate, and each
side's fastest counts. With one thread the clock is CPU time, which other programs disturb less.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import timm
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import cosine_similarity, interpolate
from torch.utils.data import DataLoader
from torchvision import transforms

from cilrepro.config.backbones import describe_backbone
from cilrepro.core import FrozenNetwork, Setup
from cilrepro.pretrained.progress import BAR
from cilrepro.pretrained.source import BackboneSource
from cilrepro.training.hardware import Hardware, NumericSettings

CPU = Hardware(torch.device("cpu"))
Extract = Callable[[Tensor], Tensor]


def plain_loop(name: str, bf16: bool) -> Extract:
    model = timm.create_model(name, pretrained=True, num_classes=0).eval()
    config = timm.data.resolve_model_data_config(model)
    mode = transforms.InterpolationMode(config["interpolation"])
    steps = [transforms.Resize(config["input_size"][1:], mode), transforms.ToTensor()]
    transform = transforms.Compose([*steps, transforms.Normalize(config["mean"], config["std"])])

    def collate(images: list[Tensor]) -> Tensor:
        return torch.stack([transform(Image.fromarray(image.numpy())) for image in images])

    @torch.inference_mode()
    def extract(images: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            batches = DataLoader(images, batch_size=32, collate_fn=collate)
            return torch.cat([model(batch).float() for batch in batches])

    return extract


def ours(name: str, bf16: bool, cache: Path) -> Extract:
    source = BackboneSource(describe_backbone(f"timm:{name}"), feature_cache=cache)
    return CPU.place(FrozenNetwork(Setup([2], source.info.name, 0, bf16, external=source)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="vit_small_patch16_224.augreg_in21k")
    parser.add_argument("--images", type=int, default=32)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    CPU.tune(numerics := NumericSettings(threads=args.threads))
    BAR.set(lambda *_: None)
    clock = process_time if args.threads == 1 else perf_counter
    with TemporaryDirectory() as cache:
        sides: dict[str, Extract] = {}
        for bf16 in [False, True] if CPU.bf16(numerics) else [False]:
            precision = "bf16" if bf16 else "fp32"
            sides[f"timm loop, {precision}"] = plain_loop(args.model, bf16)
            sides[f"cilrepro, {precision}"] = ours(args.model, bf16, Path(cache))
        seconds, features = {name: [] for name in sides}, {}
        for count in [1, *[args.images] * args.rounds]:  # the first round warms up
            coarse = 255 * torch.rand(count, 3, 6, 6)  # new images, which the cache lacks
            images = interpolate(coarse, 32, mode="bilinear").byte().permute(0, 2, 3, 1)
            for name, extract in sides.items():
                start = clock()
                features[name] = extract(images)
                seconds[name].append(clock() - start)
    print(f"{args.model} on {CPU.name}, threads={args.threads}")
    first = next(iter(sides))
    for name in sides:
        best, base = min(seconds[name][1:]), min(seconds[first][1:])
        cosine = cosine_similarity(features[name].double(), features[first].double()).min()
        pace = f"{args.images / best:7.2f} images/s {base / best:5.2f}×"
        print(f"{name:16} {pace}  lowest cosine with the first: {cosine:.6f}")


if __name__ == "__main__":
    main()
