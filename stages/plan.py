"""Resolves each experiment into its runs."""

from cilrepro.errors import messages
from cilrepro.pipeline.plan import write_plans
from cilrepro.pipeline.project import Project

if __name__ == "__main__":
    with messages():
        write_plans(Project.open())
