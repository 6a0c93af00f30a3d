# Every stage is named after the profile, so that each profile keeps its own entries in dvc.lock.
vars: [stages/experiments.yaml]

stages:
  prepare:
    matrix: &profile {p: ["${profile}"]}
    cmd: sh stages/run.sh prepare
    always_changed: true  # it hashes the images and the package, which DVC does not watch
    outs: ["data/${profile}/fingerprints"]

  plan:
    matrix: *profile
    cmd: sh stages/run.sh plan
    deps:
      - data/${profile}/fingerprints/plan.json
      - stages/experiments.yaml
    # The key `settings` comes in through the fingerprint, so that params.yaml may lack it.
    params: [profile, seeds, only, lambda, epochs, lr, backbone, eval_every, min_acc_scan]
    outs: ["data/${profile}/plan"]

  train:
    matrix: {p: ["${profile}"], s: "${train_stages}"}
    cmd: sh stages/run.sh train ${profile} ${item.s}
    deps: ["data/${profile}/plan/${item.s}.json"]
    outs: ["data/${profile}/trained/${item.s}"]

  evaluate:
    matrix: *profile
    cmd: sh stages/run.sh evaluate
    deps:
      - data/${profile}/plan
      - data/${profile}/trained
      - data/${profile}/fingerprints/evaluate.json
    outs: ["data/${profile}/train", "data/${profile}/eval"]

  report:
    matrix: *profile
    cmd: sh stages/run.sh report
    deps:
      - data/${profile}/eval
      - data/${profile}/train
      - data/published.csv
      - reports/tolerances.yaml
      - stages/experiments.yaml
      - stages/readings.yaml
      - stages/report.yaml
      - data/${profile}/fingerprints/report.json
    outs:
      - reports/${profile}/index.html
      - reports/${profile}/cells.csv
      - reports/${profile}/further-cells.csv
      - reports/${profile}/claims.csv
      - reports/${profile}/tables
      - reports/${profile}/figures
      - data/${profile}/plots
    metrics:
      - reports/${profile}/metrics.json: {cache: false}

plots:
  - accuracy-over-tasks:
      template: stages/plot.json
      title: Accuracy after each task
      x: task
      y: {"data/${profile}/plots/tasks.json": accuracy}
      x_label: Tasks learned
      y_label: Accuracy on the classes seen (%)
  - accuracy-over-steps:
      template: stages/plot.json
      title: Accuracy during training
      x: step
      y: {"data/${profile}/plots/steps.json": accuracy}
      x_label: Training step
      y_label: Accuracy on the classes seen (%)
  - first-task-over-steps:
      template: stages/plot.json
      title: The first task during training
      x: step
      y: {"data/${profile}/plots/first-task.json": accuracy}
      x_label: Training step
      y_label: Accuracy on the first task (%)
