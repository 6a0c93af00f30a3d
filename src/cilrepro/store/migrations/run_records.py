"""Reads the run.json of formats 1 and 2 as format 3. The stored file is never changed."""

import json
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

FORMAT = 3
# Those formats did not note the planned schedule. This is how their built-in methods planned it.
_TWICE_THE_FIRST_TASK = ("apr", "dpcr", "lwf-ldc")
_FIRST_TASK_ALONE = ("fecam", "fetril")


def upgraded(record: dict[str, Any], folder: Path) -> dict[str, Any]:
    """`origins` and `asked` stay empty, since nothing says where a setting came from."""
    if record["format"] == FORMAT:
        return record
    recorded = folder.absolute().parts[-4:-3] == ("recorded",)  # recorded/PROFILE/EXPERIMENT/SEED
    return record | {
        "changes": record["departures"],
        "fits": _fits(record),
        "commit": "unknown" if recorded else None,
    }


def _fits(record: dict[str, Any]) -> list[list[dict[str, Any]]]:
    """The main phase of each task. A user's settings may mean anything, so none is guessed at."""
    method, settings = record["method"], record["settings"]
    first = later = {"name": "main", "epochs": settings["epochs"], "lr": settings["lr"]}
    if not method.endswith(".py"):
        factor = settings.get("first_epochs", 2 if method in _TWICE_THE_FIRST_TASK else 1)
        epochs = max(1, round(factor * settings["epochs"]))
        first = later | {"epochs": epochs, "lr": settings.get("first_lr", settings["lr"])}
    rest = [] if method in _FIRST_TASK_ALONE else [later]
    fits = [[first], *[rest] * (len(record["task_sizes"]) - 1)]
    return [[] for _ in fits] if record.get("frozen") else fits


def looks_whole(file: Path, last_task: int) -> bool:
    """Detects truncation, and no other damage, in a run of version 0.1, which has no checksums."""
    try:
        if file.suffix == ".safetensors":
            with safe_open(file, framework="numpy"):
                return True
        content = file.read_bytes()
        if file.suffix == ".json":
            return isinstance(json.loads(content), dict)
        if file.suffix == ".parquet":
            return content.endswith(b"PAR1")
        header, *_, last = content.decode().splitlines()
        row = dict(zip(header.split(","), map(int, last.split(",")), strict=True))
        tasks = {row["task"], row.get("after_task", last_task)}
        return content.endswith(b"\n") and tasks == {last_task}
    except (SafetensorError, ValueError, KeyError):
        return False
