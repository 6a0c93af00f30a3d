"""Checks that each key under `settings` in params.yaml reaches some experiment."""

from collections.abc import Iterable
from contextlib import suppress

from cilrepro.config.layers import setting_names
from cilrepro.config.project import EXPERIMENTS, Project
from cilrepro.errors import UserError, first_few, nearest

_ELSEWHERE = {
    "seed": "Use the key seeds, as in -S 'seeds=[0,1]'.",
    "auxiliary": f"It names images, so set it on the experiment in {EXPERIMENTS}.",
    **dict.fromkeys(
        ("image_size", "flip", "class_orders"), f"Set it on the benchmark in {EXPERIMENTS}."
    ),
}


def check_overrides(project: Project) -> list[str]:
    """Refuses a key that could change no run. Returns a line on where each other one applies."""
    lines = []
    for key, value in (project.params.overrides or {}).items():
        where = f"In params.yaml, settings.{key}"
        known = _names_by_experiment(project, project.wanted)
        if not _open_to(project, known, key):
            known = _names_by_experiment(project, project.experiments)
        having = [name for name in known if key in known[name]]
        if key == "auxiliary" or (key in _ELSEWHERE and not having):
            raise UserError(f"{where} cannot be used. {_ELSEWHERE[key]}")
        if not having:
            hint = nearest(key, {each for names in known.values() for each in names})
            raise UserError(
                f"{where}: no experiment's method has this setting.{hint}\n"
                "Correct or delete the key there. `cilrepro list` shows each method's settings."
            )
        if not (reached := _open_to(project, known, key)):
            raise UserError(
                f"{where} would change nothing: an experiment's own value wins, and each that has "
                f"this setting gives one ({first_few(having, 5)}).\n"
                f"Delete the key from an experiment in {EXPERIMENTS}, or from params.yaml."
            )
        used = [name for name in reached if name in project.wanted]
        kept = [name for name in having if name not in reached and name in project.wanted]
        line = f"{key}={value} applies to {first_few(used, 5) or 'nothing that `only` selects'}."
        lines.append(f"{line} These keep their own: {first_few(kept, 5)}." if kept else line)
    return lines


def _open_to(project: Project, known: dict[str, list[str]], key: str) -> list[str]:
    """The experiments whose method has the key, and that do not set it themselves."""
    return [n for n in known if key in known[n] and key not in project.experiments[n].settings]


def _names_by_experiment(project: Project, names: Iterable[str]) -> dict[str, list[str]]:
    """Leaves out a method that does not load. If it is to be run, its plan has said why."""
    known = {}
    for name in names:
        with suppress(UserError):
            known[name] = setting_names(project.experiments[name].method)
    return known
