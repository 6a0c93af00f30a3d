"""Jobs for the tests of the launcher."""

from cilrepro.config.experiment import Experiment
from cilrepro.config.profiles import load_profile
from cilrepro.config.project import Project
from cilrepro.config.resolve import resolve
from cilrepro.pipeline.plan import planned_jobs
from support.projects import edit_yaml, keep_only


def jobs_of(project, experiments, **params):
    keep_only(project, experiments)
    edit_yaml(project / "params.yaml", lambda document: document.update(params))
    return planned_jobs(Project.open())


def plan(project):
    """The specs of each experiment's runs."""
    jobs = planned_jobs(project)
    return {name: [job.spec for job in jobs if job.name == name] for name in project.experiments}


def spec_for(method, data, profile, chosen=(), seed=0):
    """The spec that `cilrepro run` makes of these flags."""
    experiment = Experiment(
        method, data.source, load_profile(profile), {"flag": dict(chosen)}, [seed]
    )
    return resolve(experiment, data)[0]
