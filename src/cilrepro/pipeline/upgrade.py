"""Brings a project that an earlier version's `init` made up to date."""

import shutil
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq

from cilrepro.config.project import EXPERIMENTS, OTHERS
from cilrepro.errors import UserError
from cilrepro.files import read_yaml
from cilrepro.method_files import built_in
from cilrepro.pipeline.init import template_files

_MEAN = "Eq. 6 as a mean"  # in the titles of the experiments that relied on the earlier default


def upgrade_project(folder: Path) -> list[str]:
    """Returns a line for each change. Each changed file is first copied to NAME.old."""
    if not (file := folder / EXPERIMENTS).is_file():
        raise UserError(f"{folder} has no {EXPERIMENTS}, so it is no project. Name its top folder.")
    if "train_stages" in read_yaml(file):
        return ["The project is up to date."]
    remarks = []
    for path, source in template_files().items():
        ours = path.name == "dvc.yaml" or path.suffix in (".py", ".sh")
        if ours and (not (folder / path).exists() or _keep_if_other(folder / path, source)):
            shutil.copyfile(source, folder / path)
            remarks.append(f"Replaced {path}.")
    shutil.copyfile(file, _old(file))
    document = (yaml := YAML()).load(file)  # this mode keeps the comments
    for name, entry in document["experiments"].items():
        settings = dict(entry.get("settings", {}))
        if _MEAN in str(entry.get("title")) and "trailing_norm" not in settings:
            entry["settings"] = settings | {"trailing_norm": "old"}
            remarks.append(f"{name} now says trailing_norm: old, which is no longer the default.")
    methods = dict.fromkeys(entry["method"] for entry in document["experiments"].values())
    stages = CommentedSeq([*(method for method in methods if method in built_in()), OTHERS])
    stages.fa.set_flow_style()
    document.insert(0, "train_stages", stages)
    yaml.width = 1000
    yaml.dump(document, file)
    return [*remarks, f"Added train_stages to {EXPERIMENTS}. The earlier files end in .old."]


def _keep_if_other(file: Path, source: Path) -> bool:
    if differs := file.read_bytes() != source.read_bytes():
        shutil.copyfile(file, _old(file))
    return differs


def _old(file: Path) -> Path:
    return file.with_name(f"{file.name}.old")
