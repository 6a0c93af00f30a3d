"""The stage that resolves each experiment into its runs.

A training stage depends on its plan alone, which changes only when the settings, the code or the
data of one of its experiments do.
"""

from dataclasses import replace

from cilrepro.config.experiment import Experiment
from cilrepro.config.inputs import inputs
from cilrepro.config.project import Project
from cilrepro.config.resolve import reading_of, resolve
from cilrepro.datasets.images import DatasetInfo
from cilrepro.errors import UserError, first_few, unknown
from cilrepro.files import write_json
from cilrepro.launch.local import warn_without_gpu
from cilrepro.pipeline.overrides import check_overrides
from cilrepro.pipeline.prepare import prepare
from cilrepro.store.folder import METRICS, RunFolder
from cilrepro.store.job import Job


def planned_jobs(
    project: Project, only: list[str] | None = None, seeds: list[int] | None = None
) -> list[Job]:
    """The runs of the wanted experiments, or of `only` some. One without its data has none."""
    for name in only or []:
        if name not in project.experiments:
            raise UserError(unknown("experiment", name, project.experiments))
        if project.params.only and name not in project.wanted:
            raise UserError(
                f"params.yaml has 'only: [{first_few(project.params.only)}]', "
                f"which leaves out {name}.\nAdd {name} to that list, or set 'only: null'."
            )
    if only:  # the other experiments' data is neither downloaded nor decoded
        project = replace(project, params=project.params.model_copy(update={"only": only}))
    prepared, jobs = prepare(project), []
    _adopt_pulled_dumps(project)
    for name in only or project.wanted:
        experiment = project.experiments[name]
        if set(wanted := inputs(experiment)) <= prepared.keys():
            data, *auxiliary = (prepared[each] for each in wanted)
            experiment = replace(experiment, seeds=seeds or experiment.seeds)
            if project.catalogue.to_download(experiment.data):
                experiment = _on_outline(experiment, data)
            try:
                if (options := reading_of(experiment)) != wanted[0].options:
                    data = wanted[0]._replace(options=options).read(project)
                jobs += [project.job(name, spec) for spec in resolve(experiment, data, *auxiliary)]
            except UserError as error:
                raise UserError(f"Experiment {name}: {error}") from None
    for line in check_overrides(project):
        print(line)
    return jobs


def write_plans(project: Project) -> None:
    """For each training stage, a file that lists its runs."""
    folder, jobs = project.output("plan"), planned_jobs(project)
    folder.mkdir(parents=True, exist_ok=True)
    for stage in project.train_stages:
        runs = [
            {"experiment": job.name, "order": job.order, "spec": job.spec.model_dump(mode="json")}
            for job in jobs
            if project.stage_of(job.name) == stage
        ]
        write_json(folder / f"{stage}.json", runs)
    warn_without_gpu(project.profile.name, jobs)


def _on_outline(experiment: Experiment, outline: DatasetInfo) -> Experiment:
    """A dry run's set is not downloaded, so its classes have no names yet."""
    order = experiment.chosen().get("class_order")
    if order and isinstance(order.value, list):
        return experiment.choosing(order.origin, class_order=outline.classes[: len(order.value)])
    return experiment


def _adopt_pulled_dumps(project: Project) -> None:
    """Enters runs that came by `dvc pull` into the run store, so that they are not redone."""
    for marker in project.output("train").glob(f"*/*/{METRICS}"):
        dump = RunFolder(marker.parent)
        if not (stored := project.store / dump.record()["key"]).exists():
            dump.copy_dump(stored)
