"""Each metric's title, definition and direction. Tables show their columns in this order."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    title: str
    definition: str  # it follows "TITLE is"
    higher_is_better: bool = True

    @property
    def sentence(self) -> str:
        better = "Higher" if self.higher_is_better else "Lower"
        return f"{self.title} is {self.definition}. {better} is better."


TERMS = {
    "faa": Term("FAA", "the final average accuracy: on all classes, after the last task"),
    "aia": Term(
        "AIA", "the average incremental accuracy: on the classes seen, averaged over task ends"
    ),
    "forgetting": Term(
        "Forgetting", "what an old task loses from its own end to the last, on average", False
    ),
    "min_acc": Term("min-ACC", "the lowest accuracy that an old task falls to, on average"),
    "fa_sigma": Term(
        "FAσ", "the task bias: the standard deviation of the tasks' final accuracies", False
    ),
    "first_task_acc": Term("First task", "the first task's accuracy, averaged over task ends"),
    "new_task_acc": Term("New tasks", "a later task's accuracy at its own end, on average"),
    "last_acc": Term("Last accuracy", "the accuracy on all classes after the last task"),
    "stability_gap": Term(
        "Deepest gap",
        "the deepest dip of the previous task's accuracy in a task's first 200 steps, below its "
        "values at both that task's start and its end",
        False,
    ),
    "anytime_acc": Term(
        "Anytime accuracy", "the accuracy on the classes seen, averaged over all training steps"
    ),
    "faa_own": Term("Own head", "the FAA under the method's own classifier"),
    "faa_class_mean": Term("Class mean", "the FAA under the nearest class mean, with drift undone"),
    "faa_ridge": Term("Ridge", "the FAA under ridge regression, with drift undone"),
    "faa_gaussian": Term("Gaussian", "the FAA under a Gaussian classifier, with drift undone"),
    "faa_gaussian_unmoved": Term(
        "Gaussian, unmoved", "the FAA under a Gaussian classifier that ignores drift"
    ),
}
LABELS = {metric: term.title for metric, term in TERMS.items()}
