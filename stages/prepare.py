"""Checks params.yaml, decodes the profile's images, and fingerprints them and the code."""

from cilrepro.errors import messages
from cilrepro.pipeline.prepare import write_fingerprints
from cilrepro.pipeline.project import Project

if __name__ == "__main__":
    with messages():
        write_fingerprints(Project.open())
