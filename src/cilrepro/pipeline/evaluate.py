"""The stage that gathers the training stages' dumps, and computes every run's metrics."""

import shutil

from cilrepro.config.project import Project
from cilrepro.evaluation.results import Results


def evaluate(project: Project) -> None:
    """Afterwards, each dump is in train/EXPERIMENT, whichever stage made it."""
    dumps = project.output("train")
    shutil.rmtree(dumps, ignore_errors=True)
    dumps.mkdir(parents=True)
    for name in project.experiments:
        if (trained := project.output("trained") / project.stage_of(name) / name).is_dir():
            shutil.copytree(trained, dumps / name, copy_function=shutil.copyfile)
    Results.gather(dumps, project.experiments).write(project.output("eval"))
