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
        faa: [33.36, 2.64]
        aia: [53.77, 1.75]
        forgetting: [58.59, 4.64]
        min_acc: [22.09, 4.0]
        fa_sigma: [29.2, 2.19]
        stability_gap: [8.5, 3.41]
    lwf-ss:
      seeds: 10
      metrics:
        faa: [44.67, 2.35]
        aia: [65.12, 2.07]
        forgetting: [40.19, 4.08]
        min_acc: [37.27, 2.62]
        fa_sigma: [20.86, 2.95]
        stability_gap: [8.05, 3.1]
    logit-distillation:
      seeds: 10
      metrics:
        faa: [8.34, 0.26]
        aia: [27.62, 0.18]
        forgetting: [92.41, 0.91]
        min_acc: [0.0, 0.0]
        fa_sigma: [25.02, 0.78]
        stability_gap: [2.6, 1.76]
    joint:
      seeds: 10
      metrics:
        faa: [95.62, 0.96]
        fa_sigma: [1.49, 0.36]
    finetune:
      seeds: 10
      metrics:
        faa: [9.72, 0.11]
        aia: [28.37, 0.19]
        forgetting: [96.36, 0.8]
        min_acc: [0.0, 0.0]
        fa_sigma: [29.14, 0.33]
        stability_gap: [0.0, 0.0]
    mitm-lambda-0.5:
      seeds: 10
      metrics:
        faa: [36.45, 2.96]
        aia: [54.67, 1.41]
        forgetting: [51.99, 5.41]
        min_acc: [26.2, 3.57]
        fa_sigma: [28.0, 2.67]
        stability_gap: [7.45, 1.64]
    mitm-lambda-0.8:
      seeds: 10
      metrics:
        faa: [34.54, 2.5]
        aia: [54.41, 1.06]
        forgetting: [56.43, 4.23]
        min_acc: [24.31, 2.91]
        fa_sigma: [28.78, 2.08]
        stability_gap: [8.95, 2.84]
    mitm-lambda-1.0:
      seeds: 10
      metrics:
        faa: [33.36, 2.64]
        aia: [53.77, 1.75]
        forgetting: [58.59, 4.64]
        min_acc: [22.09, 4.0]
        fa_sigma: [29.2, 2.19]
        stability_gap: [8.5, 3.41]
    mitm-lambda-1.2:
      seeds: 10
      metrics:
        faa: [31.82, 2.55]
        aia: [53.63, 2.2]
        forgetting: [61.23, 4.38]
        min_acc: [20.91, 3.05]
        fa_sigma: [29.3, 1.25]
        stability_gap: [9.7, 2.99]
    mitm-lambda-2.0:
      seeds: 10
      metrics:
        faa: [29.01, 2.37]
        aia: [52.27, 2.11]
        forgetting: [66.44, 3.94]
        min_acc: [18.32, 2.43]
        fa_sigma: [30.28, 1.09]
        stability_gap: [14.25, 5.57]
    mitm-norm-task:
      seeds: 10
      metrics:
        faa: [38.38, 3.68]
        aia: [56.43, 1.31]
        forgetting: [48.23, 4.62]
        min_acc: [29.59, 2.88]
        fa_sigma: [25.58, 3.09]
        stability_gap: [8.45, 3.15]
