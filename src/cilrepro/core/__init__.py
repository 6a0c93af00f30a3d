"""The public interface for methods: all that a method's file needs. See docs/method-api.md."""

from cilrepro.core.buffer_settings import BufferSettings
from cilrepro.core.frozen import FrozenNetwork, FrozenSettings
from cilrepro.core.helpers import class_features, kd_loss, supervised
from cilrepro.core.method import Method, Recipe, Request, Setup
from cilrepro.core.online import OnlineSettings
from cilrepro.core.phases import Fit, Loss, Phase, Schedule, Update, copy_state
from cilrepro.core.statistics import (
    ClassStatistics,
    LinearClassifier,
    class_means,
    cosine_scores,
    drift_matrix,
)
from cilrepro.data.batches import Batch, Draw, Sample, epoch_sizes, sweep
from cilrepro.data.replay_buffer import ReplayBuffer
from cilrepro.data.samplers import BalancedSampler
from cilrepro.data.tasks import Task, class_ranges
from cilrepro.data.transforms.autoaugment import AutoAugment
from cilrepro.data.transforms.colour import RandomBrightness
from cilrepro.data.transforms.geometry import Compose, Transform
from cilrepro.host import require_memory
from cilrepro.models.backbones import kaiming_init
from cilrepro.models.heads import CosineLinear, head_rows, reset_rows
from cilrepro.models.norms import batch_norms, frozen_running_stats

__all__ = [
    "AutoAugment",
    "BalancedSampler",
    "Batch",
    "BufferSettings",
    "ClassStatistics",
    "Compose",
    "CosineLinear",
    "Draw",
    "Fit",
    "FrozenNetwork",
    "FrozenSettings",
    "LinearClassifier",
    "Loss",
    "Method",
    "OnlineSettings",
    "Phase",
    "RandomBrightness",
    "Recipe",
    "ReplayBuffer",
    "Request",
    "Sample",
    "Schedule",
    "Setup",
    "Task",
    "Transform",
    "Update",
    "batch_norms",
    "class_features",
    "class_means",
    "class_ranges",
    "copy_state",
    "cosine_scores",
    "drift_matrix",
    "epoch_sizes",
    "frozen_running_stats",
    "head_rows",
    "kaiming_init",
    "kd_loss",
    "require_memory",
    "reset_rows",
    "supervised",
    "sweep",
]
