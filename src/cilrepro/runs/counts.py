"""The evaluation dumps of a run: raw counts, from which every metric and figure is made."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from cilrepro.errors import UserError
from cilrepro.files import write_whole
from cilrepro.runs.folder import ACCURACY, CURVE

_COLUMNS = ["step", "during_task", "task", "correct", "total"]


@dataclass(frozen=True)
class Counts:
    accuracy: pd.DataFrame  # after_task, task, correct, total
    curve: pd.DataFrame  # step, during_task, task, correct, total

    @classmethod
    def from_rows(cls, accuracy: np.ndarray, curve: np.ndarray) -> Self:
        """Both arrays have the curve's columns."""
        ends = pd.DataFrame(accuracy, columns=_COLUMNS).drop(columns="step")
        return cls(
            ends.rename(columns={"during_task": "after_task"}),
            pd.DataFrame(curve, columns=_COLUMNS),
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls(pd.read_csv(folder / ACCURACY), pd.read_parquet(folder / CURVE))
        except (OSError, ValueError) as error:
            raise UserError(f"The dump in {folder} is damaged: {error}") from None

    def write(self, folder: Path) -> None:
        write_whole(folder / ACCURACY, self.accuracy.to_csv(index=False).encode())
        write_whole(folder / CURVE, self.curve.to_parquet(index=False, compression="zstd"))
