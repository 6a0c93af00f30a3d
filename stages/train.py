"""Trains the experiment named by the argument, or collects it from the run store."""

import sys

from cilrepro.errors import messages
from cilrepro.pipeline.project import Project
from cilrepro.pipeline.train import train

if __name__ == "__main__":
    with messages():
        train(Project.open(), sys.argv[1])
