# What the report shows. An edit here retrains nothing.

# For each table of data/published.csv: the experiment behind each row, by benchmark.
# Experiments that no table shows are gathered in a table of their own, "further".
tables:
  mitm-1:
    title: "MITM, Table 1: exemplar-free cold start on CIFAR-100 in 10 steps"
    rows:
      cifar100-10:
        Joint training: joint
        MITM: mitm
  mitm-4:
    title: "MITM, Table 4: separating old and new tasks"
    rows:
      cifar100-10:
        Logit distillation: logit-distillation
        Logit distillation + separated softmax: lwf-ss
        MITM: mitm
  mitm-5:
    title: "MITM, Table 5: the weight on the leading loss"
    rows:
      cifar100-10:
        lambda 0.5: mitm-lambda-0.5
        lambda 0.8: mitm-lambda-0.8
        lambda 1.0: mitm-lambda-1.0
        lambda 1.2: mitm-lambda-1.2
        lambda 2.0: mitm-lambda-2.0

# The table that the commands print.
main_table: mitm-4

# The numbers that `dvc exp show` displays.
headline:
  mitm: [faa, aia, forgetting, min_acc, fa_sigma]
  lwf-ss: [faa]

figures:
  stability-gap: [mitm, lwf-ss, logit-distillation]
  task-heatmaps: [logit-distillation, lwf-ss, mitm]

# A claim says that `metric` is higher in each of `higher` than in each of `lower`. An entry is
# an experiment or a number.
claims:
  - text: MITM's FAA exceeds LwF-SS's.
    source: MITM, Table 4
    metric: faa
    higher: [mitm]
    lower: [lwf-ss]
  - text: MITM's AIA exceeds LwF-SS's.
    source: MITM, Table 4
    metric: aia
    higher: [mitm]
    lower: [lwf-ss]
  - text: MITM's min-ACC exceeds LwF-SS's.
    source: MITM, Table 4
    metric: min_acc
    higher: [mitm]
    lower: [lwf-ss]
  - text: MITM has less task bias than both of its ablations.
    source: MITM, Table 4
    metric: fa_sigma
    higher: [lwf-ss, logit-distillation]
    lower: [mitm]
  - text: A separated softmax raises the FAA of logit distillation.
    source: MITM, Table 4
    metric: faa
    higher: [lwf-ss]
    lower: [logit-distillation]
  - text: A separated softmax raises the min-ACC of logit distillation.
    source: MITM, Table 4
    metric: min_acc
    higher: [lwf-ss]
    lower: [logit-distillation]
  # The paper judges gaps by eye. The line at 2 points is ours.
  - text: MITM shows no stability gap.
    source: MITM, Figure 2
    metric: stability_gap
    higher: [2.0]
    lower: [mitm]
  - text: LwF-SS still shows a stability gap.
    source: MITM, Figure 2
    metric: stability_gap
    higher: [lwf-ss]
    lower: [2.0]
  - text: A lambda of 1 gives the least task bias.
    source: MITM, Table 5
    metric: fa_sigma
    higher: [mitm-lambda-0.5, mitm-lambda-0.8, mitm-lambda-1.2, mitm-lambda-2.0]
    lower: [mitm-lambda-1.0]
  - text: A lambda of 0.5 gives the least forgetting.
    source: MITM, Table 5
    metric: forgetting
    higher: [mitm-lambda-0.8, mitm-lambda-1.0, mitm-lambda-1.2, mitm-lambda-2.0]
    lower: [mitm-lambda-0.5]
  - text: A lambda below 1 raises FAA slightly.
    source: MITM, Table 5
    metric: faa
    higher: [mitm-lambda-0.5, mitm-lambda-0.8]
    lower: [mitm-lambda-1.0]
