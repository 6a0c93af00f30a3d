"""Scores a run's models on its test images, for what the stored counts do not tell."""

from dataclasses import dataclass

import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from cilrepro.data.images import Images
from cilrepro.evaluation.evaluator import batch_size
from cilrepro.models.norms import fold_batch_norm
from cilrepro.serving.classifier import Classifier

DRIFT_IMAGES = 500  # the most of one task's images whose features are compared


@dataclass(frozen=True)
class Answers:
    """One model's answers for one task's test images."""

    labels: Tensor
    guesses: Tensor  # among all classes seen
    guesses_in_task: Tensor  # among the task's own classes
    features: Tensor | None  # of evenly spaced images


@torch.no_grad()
def answer(model: Classifier, test: Images, with_features: bool) -> Answers:
    own, count = test.labels.unique(), len(test)
    size, spacing = batch_size(model.size**2, test.labels.is_cuda), -(-count // DRIFT_IMAGES)
    guesses, in_task, features = [], [], []
    with fold_batch_norm(model):  # as the run's own evaluation did
        for start in range(0, count, size):
            images = test.images[start : start + size]
            if with_features:
                scores, rows = model.outputs_and_features(images)
                features.append(rows[-start % spacing :: spacing].cpu().clone())
            else:
                scores = model.outputs(images)
            scores = scores.cpu()
            guesses.append(scores.argmax(dim=1))
            in_task.append(own[scores[:, own].argmax(dim=1)])
    kept = torch.cat(features) if features else None
    return Answers(test.labels.cpu(), torch.cat(guesses).cpu(), torch.cat(in_task).cpu(), kept)


def confusion(final: dict[int, Answers], sizes: list[int]) -> pd.DataFrame:
    """A guess counts for the images' own task if that had its class, or else for its first task."""
    first_task, rows = 1 + torch.repeat_interleave(torch.tensor(sizes)), []
    for task, each in final.items():
        guessed = first_task[each.guesses].masked_fill(torch.isin(each.guesses, each.labels), task)
        counts = guessed.bincount(minlength=len(sizes) + 1).tolist()[1:]
        rows += [(task, other, n, 100 * n / len(guessed)) for other, n in enumerate(counts, 1)]
    return pd.DataFrame(rows, columns=["task", "predicted_task", "images", "share"])


def by_class(final: dict[int, Answers], names: list[str], sizes: list[int]) -> pd.DataFrame:
    """Each class's accuracy, and the class that it is most often mistaken for."""
    first_task, rows = 1 + torch.repeat_interleave(torch.tensor(sizes)), []
    labels = torch.cat([each.labels for each in final.values()])
    guesses = torch.cat([each.guesses for each in final.values()])
    for label in labels.unique().tolist():
        counts = guesses[labels == label].bincount(minlength=len(names))
        total, correct = int(counts.sum()), int(counts[label])
        counts[label] = 0
        rival = (names[int(counts.argmax())] if counts.any() else "", int(counts.max()))
        task = int(first_task[label])
        rows.append((names[label], task, correct, total, 100 * correct / total, *rival))
    columns = ["class", "task", "correct", "total", "accuracy", "mistaken_for", "times"]
    return pd.DataFrame(rows, columns=columns)


def similarity(before: Tensor, after: Tensor) -> tuple[float, float]:
    """The mean cosine of two models' features of the same images, and their linear CKA.

    CKA (Kornblith et al. 2019) ignores a rotation, shift or scaling of all features alike. It is
    NaN where the images' features do not vary.
    """
    centred = [each.double() - each.double().mean(dim=0) for each in (before, after)]
    one, other = (each @ each.T for each in centred)
    cka = (one * other).sum() / (one.norm() * other.norm())
    return float(cosine_similarity(before.double(), after.double()).mean()), float(cka)
