# How far a cell may lie from its reference, in points: `deviations` standard deviations, and
# never less than `floor`.

# The `paper` profile: the published mean and deviation.
published: {deviations: 3, floor: 1.5}

# Smaller profiles: the mean and deviation under `recorded`. Another CPU rounds differently,
# which moves a result at most as far as another seed does.
smaller: {deviations: 4, floor: 2.0}

# The deviation that a claim assumes for a result with under three seeds and no record here.
assumed_deviation: 1.0

# Written by `cilrepro calibrate`. Each metric is [mean, deviation] over seeds 0 to `seeds` - 1.
recorded:
  quick:
    mitm:
      seeds: 10
      metrics:
        faa: [34.42, 2.52]
        aia: [47.05, 1.08]
        forgetting: [64.17, 2.81]
        min_acc: [26.4, 2.58]
        fa_sigma: [33.46, 1.3]
        stability_gap: [5.55, 1.86]
    lwf-ss:
      seeds: 10
      metrics:
        faa: [50.86, 2.45]
        aia: [64.02, 1.45]
        forgetting: [47.35, 2.27]
        min_acc: [45.27, 2.77]
        fa_sigma: [30.44, 0.98]
        stability_gap: [3.2, 1.09]
    logit-distillation:
      seeds: 10
      metrics:
        faa: [9.35, 0.17]
        aia: [28.05, 0.2]
        forgetting: [95.11, 0.8]
        min_acc: [0.0, 0.0]
        fa_sigma: [28.04, 0.51]
        stability_gap: [0.05, 0.16]
    joint:
      seeds: 10
      metrics:
        faa: [92.54, 1.56]
        fa_sigma: [1.86, 0.25]
    finetune:
      seeds: 10
      metrics:
        faa: [9.7, 0.3]
        aia: [28.46, 0.15]
        forgetting: [96.81, 0.68]
        min_acc: [0.17, 0.21]
        fa_sigma: [28.5, 0.8]
        stability_gap: [0.4, 0.66]
    mitm-lambda-0.5:
      seeds: 10
      metrics:
        faa: [34.36, 2.0]
        aia: [43.79, 1.38]
        forgetting: [61.26, 2.14]
        min_acc: [26.24, 2.01]
        fa_sigma: [33.04, 1.49]
        stability_gap: [6.55, 2.28]
    mitm-lambda-0.8:
      seeds: 10
      metrics:
        faa: [35.06, 2.5]
        aia: [46.45, 1.17]
        forgetting: [62.65, 2.77]
        min_acc: [27.04, 2.65]
        fa_sigma: [33.3, 1.6]
        stability_gap: [6.1, 1.73]
    mitm-lambda-1.0:
      seeds: 10
      metrics:
        faa: [34.42, 2.52]
        aia: [47.05, 1.08]
        forgetting: [64.17, 2.81]
        min_acc: [26.4, 2.58]
        fa_sigma: [33.46, 1.3]
        stability_gap: [5.55, 1.86]
    mitm-lambda-1.2:
      seeds: 10
      metrics:
        faa: [34.06, 2.28]
        aia: [47.37, 1.18]
        forgetting: [65.13, 2.62]
        min_acc: [26.01, 2.39]
        fa_sigma: [33.75, 1.21]
        stability_gap: [5.75, 1.59]
    mitm-lambda-2.0:
      seeds: 10
      metrics:
        faa: [32.55, 2.52]
        aia: [47.81, 1.06]
        forgetting: [68.05, 2.75]
        min_acc: [23.97, 2.32]
        fa_sigma: [33.9, 1.0]
        stability_gap: [6.9, 2.08]
    mitm-norm-task:
      seeds: 10
      metrics:
        faa: [40.64, 2.06]
        aia: [50.62, 1.24]
        forgetting: [54.64, 2.13]
        min_acc: [33.47, 2.11]
        fa_sigma: [31.67, 1.35]
        stability_gap: [6.75, 2.41]
