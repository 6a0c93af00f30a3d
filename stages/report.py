"""Writes the tables, the figures and the page."""

from cilrepro.errors import messages
from cilrepro.evaluation.results import Results
from cilrepro.pipeline.project import Project
from cilrepro.reporting.report import write_report

if __name__ == "__main__":
    with messages():
        project = Project.open()
        write_report(project, Results.read(project.output("eval")))
        print(f"The report: {project.reports / 'index.html'}")
