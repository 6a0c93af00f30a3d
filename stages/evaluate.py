"""Gathers the runs' dumps, and computes every run's metrics from its counts."""

from cilrepro.config.project import Project
from cilrepro.errors import exit_on_error
from cilrepro.pipeline.evaluate import evaluate

if __name__ == "__main__":
    with exit_on_error():
        evaluate(Project.open())
