"""A user's options for reading a data set, and the choice of its label column."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from cilrepro.datasets.scaling import Scaling
from cilrepro.errors import UserError, unknown


@dataclass(frozen=True)
class ReadOptions:
    label_column: str | None = None
    skip_unreadable: bool = False
    allow_near_copies: bool = False
    crop_wide: bool = False
    _: KW_ONLY
    fewest_classes: int = 2  # 1 for a set that extends a run
    hold_out: bool = True  # False: class folders and manifests have all their images in one split
    auxiliary: bool = False  # the labels are unused, so ambiguous ones are no error
    backbone_size: int | None = None  # the input of a backbone that has a size of its own
    scaling: Scaling = Scaling()  # that backbone's

    def flags(self) -> list[str]:
        """These options as flags of `cilrepro run`."""
        words = [] if self.label_column is None else ["--label-column", self.label_column]
        switches = ("skip_unreadable", "allow_near_copies", "crop_wide")
        return words + [f"--{name.replace('_', '-')}" for name in switches if getattr(self, name)]

    def scaling_at(self, size: int) -> Scaling:
        """Images that are smaller than the backbone's input have no pixels to spare for a crop."""
        whole = {"crop_pct": 1.0} if size < (self.backbone_size or 0) else {}
        return self.scaling.model_copy(update={"crop_wide": self.crop_wide, **whole})

    def choose_column(self, file: Path, columns: Sequence[str], likely: Sequence[str]) -> str:
        """The column that was asked for, or else the only likely one."""
        if self.label_column is not None:
            if self.label_column not in columns:
                raise UserError(f"{file}: {unknown('label column', self.label_column, columns)}")
            return self.label_column
        if len(likely) > 1 and not self.auxiliary:
            raise UserError(
                f"{file} has several columns that may hold the class: {', '.join(likely)}.\n"
                "Choose one with --label-column NAME, or with a benchmark's key label_column."
            )
        return likely[0]

    def refuse_column(self, data: object) -> None:
        """Raises if a label column was given. Call it for a set that has no columns."""
        if self.label_column is not None:
            raise UserError(
                f"{data} has no columns, so the label column cannot be '{self.label_column}'.\n"
                "Leave it out, or name a manifest or a folder of Parquet shards."
            )
