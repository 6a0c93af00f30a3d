"""Finds a timm model's weights on the Hugging Face Hub, or in a folder with its config.json.

Only safetensors are read, so nothing is unpickled and no code comes with the weights.
"""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cilrepro.errors import UserError, nearest
from cilrepro.files import read_json
from cilrepro.weights.info import TIMM, BackboneInfo, is_path
from cilrepro.weights.pinned import PINNED
from cilrepro.weights.places import checksum, recall, remember

if TYPE_CHECKING:
    from timm.models import PretrainedCfg

CONFIG, WEIGHTS = "config.json", "model.safetensors"
_FOLDER = f"{TIMM}./"  # starts the recorded name of a folder
# With these, a config.json could make timm open other files, or leave weights out.
_LOADING = ("pretrained", "checkpoint", "cache_dir", "kwargs_filter", "features_only")


def describe_timm(name: str) -> BackboneInfo:
    """`name` is "timm:" and then a model's name, or a folder's path with a slash in it."""
    if name in PINNED:
        return PINNED[name]
    if is_path(model := name.removeprefix(TIMM)):
        return _describe_folder(Path(model).expanduser())
    if (name := TIMM + (model := _with_tag(model))) in PINNED:
        return PINNED[name]
    # Several architectures may share one repository, whose config.json names only one of them.
    inputs = _hub_entry(model).to_dict()
    top = {"architecture": model.partition(".")[0], "num_classes": inputs["num_classes"]}
    return _describe(name, top | {"pretrained_cfg": inputs}, _download(model), name)


def weights_file(info: BackboneInfo) -> Path:
    """Downloads it if need be, and checks it against the hash in the run's key."""
    local = info.name.startswith(_FOLDER)
    file = recall(info) if local else _download(info.name.removeprefix(TIMM))
    if checksum(file) != info.weights:
        fix = "Repeat the command" if local else "Delete it, to have it downloaded again"
        raise UserError(  # the Hub's cache holds a link, which it would restore to the same file
            f"{file.resolve()} does not hold the weights that were planned for {info.name}: "
            f"its SHA-256 is not {info.weights}.\n{fix}, or set backbone to a folder that has them."
        )
    return file


def _describe_folder(folder: Path) -> BackboneInfo:
    if not folder.is_dir():
        raise UserError(
            f"The backbone's folder {folder} does not exist. For a model of the Hugging Face Hub, "
            "give timm's name for it, as in timm:resnet18.a1_in1k."
        )
    for name in (CONFIG, WEIGHTS):
        if not (folder / name).is_file():
            raise UserError(
                f"The backbone's folder {folder} has no {name}. It needs timm's {CONFIG} and "
                f"{WEIGHTS}. Weights in .bin or .pth files are pickles, and are not read."
            )
    top = None
    with suppress(ValueError):  # it is then refused as no description
        top = read_json(folder / CONFIG)
    info = _describe(_FOLDER + folder.resolve().name, top, folder / WEIGHTS, str(folder / CONFIG))
    remember(info, folder / WEIGHTS)
    return info


def _describe(name: str, top: Any, weights: Path, config: str) -> BackboneInfo:
    """`top` is the content of a config.json, and `config` says where that came from."""
    import timm

    try:
        architecture, inputs = top["architecture"], top.get("pretrained_cfg", top)
        channels, height, width = inputs["input_size"]
        arguments = {key: top[key] for key in ("num_classes", "global_pool") if key in top}
        arguments |= top.get("model_args") or {}
        if inputs.get("fixed_input_size"):
            arguments["img_size"] = height
        facts = {key: inputs[key] for key in ("mean", "std", "interpolation")}
        facts["crop_mode"] = inputs.get("crop_mode") or "center"
        facts["crop_pct"] = min(inputs.get("crop_pct") or 1, 1)
        known = timm.is_model(architecture)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UserError(
            f"{config} does not describe a timm model. It needs the keys architecture and "
            "pretrained_cfg. For a model of another library, write a .py file that builds it."
        ) from None
    if not known:
        raise UserError(f"{config} names {architecture}, which timm lacks. Upgrade timm.")
    if channels != 3 or height != width:
        raise UserError(f"{name} takes {channels}×{height}×{width}. Choose one for RGB squares.")
    if odd := [key for key in arguments if key.startswith(_LOADING)]:
        raise UserError(f"In {config}: model_args may not hold {odd[0]}. Remove it.")
    facts |= {"architecture": architecture, "arguments": arguments, "size": height}
    return BackboneInfo.parse({"name": name, "weights": checksum(weights), **facts}, config)


def _with_tag(model: str) -> str:
    """The name with its weights' tag, as resnet18.a1_in1k for resnet18."""
    import timm

    names = timm.list_pretrained()
    if timm.is_model(model) and "." not in model:
        with suppress(RuntimeError, AttributeError):  # it has no weights
            model = f"{model}.{timm.get_pretrained_cfg(model).tag}"  # type: ignore[union-attr]
    if model not in names:
        folder = f" For the folder, write {_FOLDER}{model}." if Path(model).is_dir() else ""
        raise UserError(
            f"timm has no pretrained model '{model}'.{folder or nearest(model, names)}\n"
            "timm.list_pretrained() gives the names."
        )
    return model


def _hub_entry(model: str) -> "PretrainedCfg":
    import timm

    if not ((entry := timm.get_pretrained_cfg(model)) and entry.hf_hub_id):
        raise UserError(f"The weights of {TIMM}{model} are not on the Hugging Face Hub.")
    return entry


def _download(model: str) -> Path:
    """The weights as safetensors. A file that is in the Hub's cache needs no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    repository, _, revision = str((entry := _hub_entry(model)).hf_hub_id).partition("@")
    name = f"{Path(entry.hf_hub_filename or WEIGHTS).stem.replace('pytorch_', '')}.safetensors"
    if isinstance(
        cached := try_to_load_from_cache(repository, name, revision=revision or None), str
    ):
        return Path(cached)
    print(f"Fetching the weights of {repository} from the Hugging Face Hub.", file=sys.stderr)
    try:
        return Path(hf_hub_download(repository, name, revision=revision or None))
    except Exception as error:  # the client, its HTTP library and the disk each have their own
        raise UserError(
            f"The weights of {TIMM}{model} are not on this machine, and {name} cannot be fetched "
            f"from the Hugging Face Hub ({type(error).__name__}).\nWhere it can be reached, run\n"
            f"  hf download {repository} {name} --cache-dir hub\n"
            "Then copy that folder here, and set the variable HF_HUB_CACHE to its path."
        ) from None
