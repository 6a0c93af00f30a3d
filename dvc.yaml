# Every stage is named after the profile, so that each profile keeps its own entries in dvc.lock.
vars: [stages/experiments.yaml]

stages:
  prepare:
    matrix: &profile {p: ["${profile}"]}
    cmd: sh stages/run.sh prepare
    always_changed: true  # DVC does not watch the sources or the decoded images
    outs: ["data/${profile}/fingerprints.json"]

  plan:
    matrix: *profile
    cmd: sh stages/run.sh plan
    deps:
      - data/${profile}/fingerprints.json
      - stages/experiments.yaml
      - src/cilrepro/pipeline
      - src/cilrepro/runs
    params: [profile, seeds, lambda, epochs, lr, backbone, eval_every, min_acc_scan]
    outs: ["data/${profile}/plan"]

  train:
    matrix: {p: ["${profile}"], e: "${experiments}"}
    cmd: sh stages/run.sh train ${item.e}
    deps: ["data/${profile}/plan/${item.e}.json"]
    outs: ["data/${profile}/train/${item.e}"]

  evaluate:
    matrix: *profile
    cmd: sh stages/run.sh evaluate
    deps:
      - data/${profile}/plan
      - data/${profile}/train
      - src/cilrepro/evaluation
      - src/cilrepro/runs
    outs: ["data/${profile}/eval"]

  report:
    matrix: *profile
    cmd: sh stages/run.sh report
    deps:
      - data/${profile}/eval
      - data/published.csv
      - reports/tolerances.yaml
      - stages/experiments.yaml
      - stages/report.yaml
      - src/cilrepro/reporting
    outs:
      - reports/${profile}/index.html
      - reports/${profile}/cells.csv
      - reports/${profile}/further-cells.csv
      - reports/${profile}/claims.csv
      - reports/${profile}/tables
      - reports/${profile}/figures
    metrics:
      - reports/${profile}/metrics.json: {cache: false}
