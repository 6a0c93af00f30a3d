"""Trains one method's runs, or collects them from the run store. Arguments: PROFILE STAGE."""

import sys

from cilrepro.errors import exit_on_error
from cilrepro.pipeline.train import train_stage

if __name__ == "__main__":
    with exit_on_error():
        train_stage(*sys.argv[1:])
