"""Computes every run's metrics from its counts."""

from cilrepro.errors import messages
from cilrepro.evaluation.results import Results
from cilrepro.pipeline.project import Project

if __name__ == "__main__":
    with messages():
        project = Project.open()
        Results.gather(project.output("train"), project.experiments).write(project.output("eval"))
