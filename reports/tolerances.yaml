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
      seeds: 5
      metrics:
        faa: [25.12, 2.88]
        aia: [47.67, 1.81]
        forgetting: [66.87, 2.97]
        min_acc: [15.62, 3.39]
        fa_sigma: [29.51, 0.65]
        first_task_acc: [28.38, 4.85]
        new_task_acc: [84.84, 0.98]
        last_acc: [25.12, 2.88]
        stability_gap: [13.4, 2.97]
    lwf-ss:
      seeds: 5
      metrics:
        faa: [41.5, 1.86]
        aia: [61.99, 1.69]
        forgetting: [46.22, 4.01]
        min_acc: [33.26, 2.71]
        fa_sigma: [24.0, 1.69]
        first_task_acc: [57.45, 9.02]
        new_task_acc: [81.53, 2.29]
        last_acc: [41.5, 1.86]
        stability_gap: [8.7, 5.5]
    logit-distillation:
      seeds: 5
      metrics:
        faa: [7.58, 0.54]
        aia: [26.7, 0.19]
        forgetting: [88.93, 0.88]
        min_acc: [0.0, 0.0]
        fa_sigma: [22.74, 1.61]
        first_task_acc: [9.69, 0.08]
        new_task_acc: [86.59, 1.4]
        last_acc: [7.58, 0.54]
        stability_gap: [2.1, 1.34]
    joint:
      seeds: 5
      metrics:
        faa: [94.0, 1.12]
        fa_sigma: [1.68, 0.37]
        last_acc: [94.0, 1.12]
    finetune:
      seeds: 5
      metrics:
        faa: [9.39, 0.22]
        aia: [27.89, 0.16]
        forgetting: [94.06, 0.8]
        min_acc: [0.0, 0.0]
        fa_sigma: [28.17, 0.66]
        first_task_acc: [9.72, 0.12]
        new_task_acc: [93.69, 0.92]
        last_acc: [9.39, 0.22]
        stability_gap: [0.0, 0.0]
    ewc:
      seeds: 5
      metrics:
        faa: [13.04, 0.4]
        aia: [31.83, 0.49]
        forgetting: [90.49, 0.4]
        min_acc: [2.88, 0.58]
        fa_sigma: [29.42, 0.39]
        first_task_acc: [9.7, 0.13]
        new_task_acc: [94.24, 0.48]
        last_acc: [13.04, 0.4]
        stability_gap: [12.9, 3.42]
    lwf:
      seeds: 5
      metrics:
        faa: [9.66, 0.13]
        aia: [28.21, 0.24]
        forgetting: [95.67, 1.08]
        min_acc: [0.0, 0.0]
        fa_sigma: [28.88, 0.26]
        first_task_acc: [9.72, 0.12]
        new_task_acc: [95.6, 1.1]
        last_acc: [9.66, 0.13]
        stability_gap: [0.5, 0.5]
    dmc:
      seeds: 5
      metrics:
        faa: [6.1, 1.64]
        aia: [35.73, 0.85]
        forgetting: [56.19, 3.2]
        min_acc: [2.77, 0.48]
        fa_sigma: [10.87, 4.53]
        first_task_acc: [31.91, 3.74]
        new_task_acc: [52.46, 3.93]
        last_acc: [6.1, 1.64]
    fetril:
      seeds: 5
      metrics:
        faa: [59.5, 3.66]
        aia: [70.57, 2.85]
        forgetting: [17.7, 1.15]
        min_acc: [58.39, 3.15]
        fa_sigma: [5.73, 1.77]
        first_task_acc: [73.45, 3.35]
        new_task_acc: [73.7, 4.1]
        last_acc: [59.5, 3.66]
    efc:
      seeds: 5
      metrics:
        faa: [36.0, 3.81]
        aia: [46.03, 4.91]
        forgetting: [-15.78, 3.67]
        min_acc: [13.02, 0.9]
        fa_sigma: [19.28, 2.29]
        first_task_acc: [53.89, 8.65]
        new_task_acc: [16.71, 2.06]
        last_acc: [36.0, 3.81]
        stability_gap: [19.6, 5.24]
    lwf-ldc:
      seeds: 5
      metrics:
        faa: [35.03, 1.47]
        aia: [54.46, 3.22]
        forgetting: [52.96, 2.14]
        min_acc: [28.94, 1.49]
        fa_sigma: [32.38, 1.47]
        first_task_acc: [33.85, 4.84]
        new_task_acc: [81.73, 0.76]
        last_acc: [35.03, 1.47]
    joint-tinyimagenet:
      seeds: 5
      metrics:
        faa: [94.0, 1.12]
        fa_sigma: [1.68, 0.37]
        last_acc: [94.0, 1.12]
    ewc-tinyimagenet:
      seeds: 5
      metrics:
        faa: [22.23, 1.72]
        aia: [36.9, 3.9]
        forgetting: [29.32, 1.95]
        min_acc: [17.26, 2.04]
        fa_sigma: [11.91, 1.91]
        first_task_acc: [15.81, 4.98]
        new_task_acc: [46.8, 2.51]
        last_acc: [22.23, 1.72]
        stability_gap: [12.8, 3.46]
    lwf-tinyimagenet:
      seeds: 5
      metrics:
        faa: [19.73, 1.55]
        aia: [36.52, 2.19]
        forgetting: [64.73, 4.79]
        min_acc: [13.59, 2.49]
        fa_sigma: [23.67, 2.2]
        first_task_acc: [8.53, 1.48]
        new_task_acc: [79.14, 2.65]
        last_acc: [19.73, 1.55]
        stability_gap: [6.0, 2.32]
    fetril-tinyimagenet:
      seeds: 5
      metrics:
        faa: [59.5, 3.66]
        aia: [70.57, 2.85]
        forgetting: [17.7, 1.15]
        min_acc: [58.39, 3.15]
        fa_sigma: [5.73, 1.77]
        first_task_acc: [73.45, 3.35]
        new_task_acc: [73.7, 4.1]
        last_acc: [59.5, 3.66]
    efc-tinyimagenet:
      seeds: 5
      metrics:
        faa: [36.0, 3.81]
        aia: [46.03, 4.91]
        forgetting: [-15.78, 3.67]
        min_acc: [13.02, 0.9]
        fa_sigma: [19.28, 2.29]
        first_task_acc: [53.89, 8.65]
        new_task_acc: [16.71, 2.06]
        last_acc: [36.0, 3.81]
        stability_gap: [19.6, 5.24]
    lwf-ldc-tinyimagenet:
      seeds: 5
      metrics:
        faa: [35.03, 1.47]
        aia: [54.46, 3.22]
        forgetting: [52.96, 2.14]
        min_acc: [28.94, 1.49]
        fa_sigma: [32.38, 1.47]
        first_task_acc: [33.85, 4.84]
        new_task_acc: [81.73, 0.76]
        last_acc: [35.03, 1.47]
    mitm-tinyimagenet:
      seeds: 5
      metrics:
        faa: [25.12, 2.88]
        aia: [47.67, 1.81]
        forgetting: [66.87, 2.97]
        min_acc: [15.62, 3.39]
        fa_sigma: [29.51, 0.65]
        first_task_acc: [28.38, 4.85]
        new_task_acc: [84.84, 0.98]
        last_acc: [25.12, 2.88]
        stability_gap: [13.4, 2.97]
    joint-20-steps:
      seeds: 5
      metrics:
        faa: [94.0, 1.12]
        fa_sigma: [3.08, 0.7]
        last_acc: [94.0, 1.12]
    ewc-20-steps:
      seeds: 5
      metrics:
        faa: [6.96, 1.23]
        aia: [19.66, 1.25]
        forgetting: [32.13, 3.55]
        min_acc: [4.56, 0.97]
        fa_sigma: [10.21, 2.15]
        first_task_acc: [5.94, 1.32]
        new_task_acc: [35.92, 2.88]
        last_acc: [6.96, 1.23]
    lwf-20-steps:
      seeds: 5
      metrics:
        faa: [6.94, 0.87]
        aia: [19.48, 1.24]
        forgetting: [44.92, 3.57]
        min_acc: [4.73, 0.72]
        fa_sigma: [11.66, 1.09]
        first_task_acc: [4.04, 0.45]
        new_task_acc: [48.87, 3.59]
        last_acc: [6.94, 0.87]
    fetril-20-steps:
      seeds: 5
      metrics:
        faa: [51.05, 2.89]
        aia: [63.55, 3.43]
        forgetting: [22.86, 2.51]
        min_acc: [47.69, 3.22]
        fa_sigma: [12.64, 1.2]
        first_task_acc: [72.2, 7.57]
        new_task_acc: [71.83, 2.32]
        last_acc: [51.05, 2.89]
    efc-20-steps:
      seeds: 5
      metrics:
        faa: [20.04, 1.96]
        aia: [31.42, 4.93]
        forgetting: [-11.25, 2.15]
        min_acc: [6.59, 1.44]
        fa_sigma: [15.62, 1.04]
        first_task_acc: [31.97, 18.59]
        new_task_acc: [6.49, 0.65]
        last_acc: [20.04, 1.96]
    mitm-20-steps:
      seeds: 5
      metrics:
        faa: [8.17, 0.22]
        aia: [20.97, 0.82]
        forgetting: [63.25, 0.85]
        min_acc: [4.36, 0.75]
        fa_sigma: [21.25, 0.77]
        first_task_acc: [4.04, 0.83]
        new_task_acc: [67.86, 0.96]
        last_acc: [8.17, 0.22]
    mitm-lambda-0.5:
      seeds: 5
      metrics:
        faa: [29.96, 1.94]
        aia: [48.16, 1.07]
        forgetting: [57.28, 2.48]
        min_acc: [21.24, 2.01]
        fa_sigma: [28.36, 1.49]
        first_task_acc: [31.41, 5.99]
        new_task_acc: [80.89, 0.56]
        last_acc: [29.96, 1.94]
        stability_gap: [11.1, 2.88]
    mitm-lambda-0.8:
      seeds: 5
      metrics:
        faa: [26.76, 2.93]
        aia: [48.38, 1.39]
        forgetting: [64.2, 3.36]
        min_acc: [17.76, 2.98]
        fa_sigma: [29.34, 0.8]
        first_task_acc: [30.02, 4.42]
        new_task_acc: [84.09, 0.67]
        last_acc: [26.76, 2.93]
        stability_gap: [15.0, 4.51]
    mitm-lambda-1.0:
      seeds: 5
      metrics:
        faa: [25.12, 2.88]
        aia: [47.67, 1.81]
        forgetting: [66.87, 2.97]
        min_acc: [15.62, 3.39]
        fa_sigma: [29.51, 0.65]
        first_task_acc: [28.38, 4.85]
        new_task_acc: [84.84, 0.98]
        last_acc: [25.12, 2.88]
        stability_gap: [13.4, 2.97]
    mitm-lambda-1.2:
      seeds: 5
      metrics:
        faa: [24.27, 3.27]
        aia: [47.44, 1.75]
        forgetting: [69.28, 3.2]
        min_acc: [13.97, 2.88]
        fa_sigma: [29.23, 0.38]
        first_task_acc: [27.56, 4.77]
        new_task_acc: [86.28, 1.35]
        last_acc: [24.27, 3.27]
        stability_gap: [13.8, 5.46]
    mitm-lambda-2.0:
      seeds: 5
      metrics:
        faa: [21.91, 3.39]
        aia: [46.31, 1.6]
        forgetting: [73.77, 3.58]
        min_acc: [11.94, 3.47]
        fa_sigma: [29.98, 0.34]
        first_task_acc: [25.62, 3.16]
        new_task_acc: [88.03, 0.57]
        last_acc: [21.91, 3.39]
        stability_gap: [15.2, 5.5]
    mitm-norm-task:
      seeds: 5
      metrics:
        faa: [31.59, 2.54]
        aia: [51.03, 1.93]
        forgetting: [53.3, 2.88]
        min_acc: [22.33, 3.42]
        fa_sigma: [26.28, 1.94]
        first_task_acc: [34.2, 6.13]
        new_task_acc: [78.47, 0.74]
        last_acc: [31.59, 2.54]
        stability_gap: [13.6, 4.64]
    der-buffer500:
      seeds: 5
      metrics:
        faa: [9.53, 0.27]
        aia: [27.12, 0.62]
        forgetting: [92.04, 1.73]
        min_acc: [0.03, 0.05]
        fa_sigma: [28.46, 0.93]
        first_task_acc: [9.25, 0.11]
        new_task_acc: [92.36, 1.85]
        last_acc: [9.53, 0.27]
        stability_gap: [1.4, 0.65]
    der++-buffer500:
      seeds: 5
      metrics:
        faa: [33.7, 2.71]
        aia: [52.77, 1.97]
        forgetting: [67.34, 2.19]
        min_acc: [5.79, 1.48]
        fa_sigma: [27.73, 2.61]
        first_task_acc: [51.69, 6.04]
        new_task_acc: [94.12, 1.92]
        last_acc: [33.7, 2.71]
        stability_gap: [12.7, 3.95]
    er-ace-buffer500:
      seeds: 5
      metrics:
        faa: [61.57, 2.29]
        aia: [72.07, 0.81]
        forgetting: [-32.13, 2.82]
        min_acc: [29.2, 2.26]
        fa_sigma: [28.48, 1.95]
        first_task_acc: [81.38, 5.66]
        new_task_acc: [25.94, 0.85]
        last_acc: [61.57, 2.29]
        stability_gap: [14.1, 2.51]
    x-der-buffer500:
      seeds: 5
      metrics:
        faa: [50.66, 2.93]
        aia: [57.57, 2.54]
        forgetting: [-21.02, 0.86]
        min_acc: [27.3, 2.67]
        fa_sigma: [17.36, 1.11]
        first_task_acc: [78.92, 3.6]
        new_task_acc: [26.37, 3.36]
        last_acc: [50.66, 2.93]
        stability_gap: [14.7, 2.8]
    mitm-replay-buffer500:
      seeds: 5
      metrics:
        faa: [40.95, 4.01]
        aia: [61.67, 1.56]
        forgetting: [56.98, 4.22]
        min_acc: [24.03, 2.91]
        fa_sigma: [27.05, 0.63]
        first_task_acc: [56.72, 7.04]
        new_task_acc: [92.24, 0.38]
        last_acc: [40.95, 4.01]
        stability_gap: [8.7, 3.25]
    der-buffer200:
      seeds: 5
      metrics:
        faa: [9.46, 0.3]
        aia: [27.02, 0.67]
        forgetting: [91.73, 2.08]
        min_acc: [0.01, 0.02]
        fa_sigma: [28.35, 0.88]
        first_task_acc: [9.24, 0.17]
        new_task_acc: [91.98, 2.25]
        last_acc: [9.46, 0.3]
        stability_gap: [1.7, 1.96]
    der++-buffer200:
      seeds: 5
      metrics:
        faa: [31.82, 2.16]
        aia: [50.53, 1.82]
        forgetting: [69.07, 2.7]
        min_acc: [5.6, 1.09]
        fa_sigma: [26.86, 1.43]
        first_task_acc: [47.22, 9.4]
        new_task_acc: [93.81, 1.74]
        last_acc: [31.82, 2.16]
        stability_gap: [12.3, 6.05]
    er-ace-buffer200:
      seeds: 5
      metrics:
        faa: [52.74, 1.87]
        aia: [67.23, 1.63]
        forgetting: [-22.57, 2.89]
        min_acc: [26.38, 1.9]
        fa_sigma: [23.24, 2.47]
        first_task_acc: [75.3, 7.7]
        new_task_acc: [25.7, 1.8]
        last_acc: [52.74, 1.87]
        stability_gap: [12.2, 3.85]
    x-der-buffer200:
      seeds: 5
      metrics:
        faa: [49.08, 2.48]
        aia: [54.82, 3.23]
        forgetting: [-20.54, 2.71]
        min_acc: [25.68, 2.54]
        fa_sigma: [17.54, 1.86]
        first_task_acc: [74.13, 3.43]
        new_task_acc: [25.09, 3.72]
        last_acc: [49.08, 2.48]
        stability_gap: [9.9, 3.42]
    mitm-replay-buffer200:
      seeds: 5
      metrics:
        faa: [38.3, 1.9]
        aia: [60.45, 1.56]
        forgetting: [59.77, 2.05]
        min_acc: [21.83, 2.48]
        fa_sigma: [26.94, 0.52]
        first_task_acc: [54.74, 9.19]
        new_task_acc: [92.09, 0.67]
        last_acc: [38.3, 1.9]
        stability_gap: [10.8, 3.53]
    il-baseline-50+5:
      seeds: 5
      metrics:
        faa: [52.66, 3.62]
        aia: [68.17, 3.8]
        forgetting: [39.74, 2.05]
        min_acc: [50.66, 2.32]
        fa_sigma: [22.7, 1.75]
        first_task_acc: [63.34, 5.16]
        new_task_acc: [89.74, 2.45]
        last_acc: [52.66, 3.62]
    il-baseline-framework-50+5:
      seeds: 5
      metrics:
        faa: [51.94, 2.25]
        aia: [68.29, 1.89]
        forgetting: [38.36, 2.99]
        min_acc: [47.75, 2.08]
        fa_sigma: [17.78, 1.39]
        first_task_acc: [65.99, 3.83]
        new_task_acc: [83.7, 4.23]
        last_acc: [51.94, 2.25]
    ucir-50+5:
      seeds: 5
      metrics:
        faa: [86.01, 1.4]
        aia: [89.02, 0.44]
        forgetting: [6.68, 1.74]
        min_acc: [87.23, 1.45]
        fa_sigma: [3.99, 0.65]
        first_task_acc: [86.94, 0.49]
        new_task_acc: [94.0, 0.57]
        last_acc: [86.01, 1.4]
    ucir-framework-50+5:
      seeds: 5
      metrics:
        faa: [72.64, 8.16]
        aia: [81.56, 4.18]
        forgetting: [15.96, 7.14]
        min_acc: [75.76, 8.49]
        fa_sigma: [9.31, 3.43]
        first_task_acc: [77.91, 5.69]
        new_task_acc: [90.5, 2.56]
        last_acc: [72.64, 8.16]
    podnet-50+5:
      seeds: 5
      metrics:
        faa: [72.79, 2.48]
        aia: [78.25, 2.1]
        forgetting: [17.77, 1.46]
        min_acc: [79.2, 1.39]
        fa_sigma: [12.86, 2.05]
        first_task_acc: [70.03, 3.4]
        new_task_acc: [97.7, 0.63]
        last_acc: [72.79, 2.48]
    podnet-framework-50+5:
      seeds: 5
      metrics:
        faa: [62.31, 4.1]
        aia: [70.95, 2.2]
        forgetting: [23.46, 3.45]
        min_acc: [73.24, 3.48]
        fa_sigma: [18.15, 1.97]
        first_task_acc: [58.58, 3.05]
        new_task_acc: [96.7, 0.67]
        last_acc: [62.31, 4.1]
    bsce-50+5:
      seeds: 5
      metrics:
        faa: [62.12, 2.15]
        aia: [75.8, 1.86]
        forgetting: [1.79, 2.29]
        min_acc: [48.08, 2.78]
        fa_sigma: [22.41, 2.19]
        first_task_acc: [89.86, 2.37]
        new_task_acc: [36.32, 3.25]
        last_acc: [62.12, 2.15]
    bsce-framework-50+5:
      seeds: 5
      metrics:
        faa: [54.27, 1.56]
        aia: [70.74, 1.5]
        forgetting: [5.98, 1.4]
        min_acc: [37.0, 4.0]
        fa_sigma: [24.36, 2.16]
        first_task_acc: [86.97, 1.9]
        new_task_acc: [28.62, 5.2]
        last_acc: [54.27, 1.56]
    il-baseline-50+10:
      seeds: 5
      metrics:
        faa: [44.13, 1.08]
        aia: [63.08, 1.11]
        forgetting: [0.87, 0.54]
        min_acc: [8.98, 0.36]
        fa_sigma: [25.18, 0.66]
        first_task_acc: [89.47, 1.58]
        new_task_acc: [0.92, 0.4]
        last_acc: [44.13, 1.08]
    il-baseline-framework-50+10:
      seeds: 5
      metrics:
        faa: [37.12, 3.6]
        aia: [57.41, 2.39]
        forgetting: [2.25, 1.05]
        min_acc: [7.3, 0.71]
        fa_sigma: [21.26, 2.04]
        first_task_acc: [80.8, 3.56]
        new_task_acc: [0.64, 0.97]
        last_acc: [37.12, 3.6]
    ucir-50+10:
      seeds: 5
      metrics:
        faa: [84.98, 0.55]
        aia: [87.38, 0.93]
        forgetting: [8.11, 0.71]
        min_acc: [85.79, 0.97]
        fa_sigma: [5.26, 0.93]
        first_task_acc: [85.35, 1.2]
        new_task_acc: [94.64, 0.62]
        last_acc: [84.98, 0.55]
    ucir-framework-50+10:
      seeds: 5
      metrics:
        faa: [51.99, 8.55]
        aia: [61.38, 8.59]
        forgetting: [21.81, 4.41]
        min_acc: [64.7, 6.82]
        fa_sigma: [18.92, 4.78]
        first_task_acc: [52.41, 9.66]
        new_task_acc: [86.34, 4.12]
        last_acc: [51.99, 8.55]
    podnet-50+10:
      seeds: 5
      metrics:
        faa: [75.01, 1.76]
        aia: [78.94, 2.48]
        forgetting: [15.91, 0.97]
        min_acc: [81.02, 1.12]
        fa_sigma: [10.0, 0.74]
        first_task_acc: [72.59, 3.38]
        new_task_acc: [98.24, 0.58]
        last_acc: [75.01, 1.76]
    podnet-framework-50+10:
      seeds: 5
      metrics:
        faa: [63.77, 3.95]
        aia: [67.75, 4.27]
        forgetting: [21.38, 2.58]
        min_acc: [72.56, 3.27]
        fa_sigma: [14.28, 1.55]
        first_task_acc: [57.27, 5.46]
        new_task_acc: [96.54, 0.59]
        last_acc: [63.77, 3.95]
    bsce-50+10:
      seeds: 5
      metrics:
        faa: [43.72, 1.34]
        aia: [62.77, 1.01]
        forgetting: [0.6, 0.49]
        min_acc: [8.71, 0.21]
        fa_sigma: [25.06, 0.77]
        first_task_acc: [89.4, 1.58]
        new_task_acc: [0.3, 0.22]
        last_acc: [43.72, 1.34]
    bsce-framework-50+10:
      seeds: 5
      metrics:
        faa: [37.33, 2.37]
        aia: [57.06, 2.28]
        forgetting: [1.75, 0.43]
        min_acc: [7.32, 0.55]
        fa_sigma: [21.46, 1.36]
        first_task_acc: [80.4, 3.48]
        new_task_acc: [0.04, 0.09]
        last_acc: [37.33, 2.37]
    il-baseline-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [52.66, 3.62]
        aia: [68.17, 3.8]
        forgetting: [39.74, 2.05]
        min_acc: [50.66, 2.32]
        fa_sigma: [22.7, 1.75]
        first_task_acc: [63.34, 5.16]
        new_task_acc: [89.74, 2.45]
        last_acc: [52.66, 3.62]
    il-baseline-framework-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [51.94, 2.25]
        aia: [68.29, 1.89]
        forgetting: [38.36, 2.99]
        min_acc: [47.75, 2.08]
        fa_sigma: [17.78, 1.39]
        first_task_acc: [65.99, 3.83]
        new_task_acc: [83.7, 4.23]
        last_acc: [51.94, 2.25]
    ucir-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [86.01, 1.4]
        aia: [89.02, 0.44]
        forgetting: [6.68, 1.74]
        min_acc: [87.23, 1.45]
        fa_sigma: [3.99, 0.65]
        first_task_acc: [86.94, 0.49]
        new_task_acc: [94.0, 0.57]
        last_acc: [86.01, 1.4]
    ucir-framework-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [72.64, 8.16]
        aia: [81.56, 4.18]
        forgetting: [15.96, 7.14]
        min_acc: [75.76, 8.49]
        fa_sigma: [9.31, 3.43]
        first_task_acc: [77.91, 5.69]
        new_task_acc: [90.5, 2.56]
        last_acc: [72.64, 8.16]
    podnet-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [72.79, 2.48]
        aia: [78.25, 2.1]
        forgetting: [17.77, 1.46]
        min_acc: [79.2, 1.39]
        fa_sigma: [12.86, 2.05]
        first_task_acc: [70.03, 3.4]
        new_task_acc: [97.7, 0.63]
        last_acc: [72.79, 2.48]
    podnet-framework-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [62.31, 4.1]
        aia: [70.95, 2.2]
        forgetting: [23.46, 3.45]
        min_acc: [73.24, 3.48]
        fa_sigma: [18.15, 1.97]
        first_task_acc: [58.58, 3.05]
        new_task_acc: [96.7, 0.67]
        last_acc: [62.31, 4.1]
    bsce-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [62.12, 2.15]
        aia: [75.8, 1.86]
        forgetting: [1.79, 2.29]
        min_acc: [48.08, 2.78]
        fa_sigma: [22.41, 2.19]
        first_task_acc: [89.86, 2.37]
        new_task_acc: [36.32, 3.25]
        last_acc: [62.12, 2.15]
    bsce-framework-imagenet100-50+5:
      seeds: 5
      metrics:
        faa: [54.27, 1.56]
        aia: [70.74, 1.5]
        forgetting: [5.98, 1.4]
        min_acc: [37.0, 4.0]
        fa_sigma: [24.36, 2.16]
        first_task_acc: [86.97, 1.9]
        new_task_acc: [28.62, 5.2]
        last_acc: [54.27, 1.56]
    il-baseline-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [44.13, 1.08]
        aia: [63.08, 1.11]
        forgetting: [0.87, 0.54]
        min_acc: [8.98, 0.36]
        fa_sigma: [25.18, 0.66]
        first_task_acc: [89.47, 1.58]
        new_task_acc: [0.92, 0.4]
        last_acc: [44.13, 1.08]
    il-baseline-framework-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [37.12, 3.6]
        aia: [57.41, 2.39]
        forgetting: [2.25, 1.05]
        min_acc: [7.3, 0.71]
        fa_sigma: [21.26, 2.04]
        first_task_acc: [80.8, 3.56]
        new_task_acc: [0.64, 0.97]
        last_acc: [37.12, 3.6]
    ucir-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [84.98, 0.55]
        aia: [87.38, 0.93]
        forgetting: [8.11, 0.71]
        min_acc: [85.79, 0.97]
        fa_sigma: [5.26, 0.93]
        first_task_acc: [85.35, 1.2]
        new_task_acc: [94.64, 0.62]
        last_acc: [84.98, 0.55]
    ucir-framework-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [51.99, 8.55]
        aia: [61.38, 8.59]
        forgetting: [21.81, 4.41]
        min_acc: [64.7, 6.82]
        fa_sigma: [18.92, 4.78]
        first_task_acc: [52.41, 9.66]
        new_task_acc: [86.34, 4.12]
        last_acc: [51.99, 8.55]
    podnet-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [75.01, 1.76]
        aia: [78.94, 2.48]
        forgetting: [15.91, 0.97]
        min_acc: [81.02, 1.12]
        fa_sigma: [10.0, 0.74]
        first_task_acc: [72.59, 3.38]
        new_task_acc: [98.24, 0.58]
        last_acc: [75.01, 1.76]
    podnet-framework-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [63.77, 3.95]
        aia: [67.75, 4.27]
        forgetting: [21.38, 2.58]
        min_acc: [72.56, 3.27]
        fa_sigma: [14.28, 1.55]
        first_task_acc: [57.27, 5.46]
        new_task_acc: [96.54, 0.59]
        last_acc: [63.77, 3.95]
    bsce-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [43.72, 1.34]
        aia: [62.77, 1.01]
        forgetting: [0.6, 0.49]
        min_acc: [8.71, 0.21]
        fa_sigma: [25.06, 0.77]
        first_task_acc: [89.4, 1.58]
        new_task_acc: [0.3, 0.22]
        last_acc: [43.72, 1.34]
    bsce-framework-imagenet100-50+10:
      seeds: 5
      metrics:
        faa: [37.33, 2.37]
        aia: [57.06, 2.28]
        forgetting: [1.75, 0.43]
        min_acc: [7.32, 0.55]
        fa_sigma: [21.46, 1.36]
        first_task_acc: [80.4, 3.48]
        new_task_acc: [0.04, 0.09]
        last_acc: [37.33, 2.37]
    bsce-ssl:
      seeds: 5
      metrics:
        faa: [48.99, 1.78]
        aia: [67.86, 1.69]
        forgetting: [1.77, 1.07]
        min_acc: [25.46, 2.78]
        fa_sigma: [30.66, 0.81]
        first_task_acc: [90.72, 1.1]
        new_task_acc: [9.52, 3.14]
        last_acc: [48.99, 1.78]
    bsce-am:
      seeds: 5
      metrics:
        faa: [65.12, 2.5]
        aia: [77.17, 2.09]
        forgetting: [2.62, 2.18]
        min_acc: [54.32, 1.68]
        fa_sigma: [18.87, 1.46]
        first_task_acc: [88.24, 2.57]
        new_task_acc: [45.52, 3.56]
        last_acc: [65.12, 2.5]
    bsce-ssl-am:
      seeds: 5
      metrics:
        faa: [49.88, 2.57]
        aia: [68.04, 2.14]
        forgetting: [3.65, 2.25]
        min_acc: [30.69, 4.08]
        fa_sigma: [27.36, 1.0]
        first_task_acc: [86.7, 1.58]
        new_task_acc: [17.78, 3.48]
        last_acc: [49.88, 2.57]
    bsce-am-awkd:
      seeds: 5
      metrics:
        faa: [65.62, 3.09]
        aia: [77.63, 2.24]
        forgetting: [8.64, 3.73]
        min_acc: [54.52, 4.56]
        fa_sigma: [16.46, 3.52]
        first_task_acc: [87.68, 1.48]
        new_task_acc: [53.28, 10.5]
        last_acc: [65.62, 3.09]
    bsce-ssl-se:
      seeds: 5
      metrics:
        faa: [49.86, 2.86]
        aia: [67.93, 2.24]
        forgetting: [1.38, 1.38]
        min_acc: [27.72, 3.21]
        fa_sigma: [29.14, 1.19]
        first_task_acc: [89.12, 2.08]
        new_task_acc: [12.62, 4.61]
        last_acc: [49.86, 2.86]
    bsce-ssl-se-awkd:
      seeds: 5
      metrics:
        faa: [50.83, 3.22]
        aia: [68.54, 2.25]
        forgetting: [5.44, 2.55]
        min_acc: [30.97, 3.07]
        fa_sigma: [24.93, 1.22]
        first_task_acc: [87.07, 2.69]
        new_task_acc: [21.76, 2.88]
        last_acc: [50.83, 3.22]
    bsce-unweighted:
      seeds: 5
      metrics:
        faa: [54.91, 0.93]
        aia: [71.4, 1.32]
        forgetting: [5.86, 1.3]
        min_acc: [38.92, 2.12]
        fa_sigma: [24.04, 1.27]
        first_task_acc: [87.11, 2.08]
        new_task_acc: [29.9, 2.21]
        last_acc: [54.91, 0.93]
    bsce-weighted:
      seeds: 5
      metrics:
        faa: [51.65, 1.91]
        aia: [69.18, 1.86]
        forgetting: [5.54, 1.81]
        min_acc: [33.51, 4.86]
        fa_sigma: [25.35, 1.67]
        first_task_acc: [86.54, 1.35]
        new_task_acc: [23.62, 5.37]
        last_acc: [51.65, 1.91]
    bsce-map:
      seeds: 5
      metrics:
        faa: [52.59, 2.25]
        aia: [70.08, 1.45]
        forgetting: [2.61, 0.77]
        min_acc: [34.76, 3.43]
        fa_sigma: [27.54, 0.72]
        first_task_acc: [87.86, 1.36]
        new_task_acc: [20.7, 2.92]
        last_acc: [52.59, 2.25]
    bsce-unweighted-map:
      seeds: 5
      metrics:
        faa: [58.41, 1.83]
        aia: [73.53, 1.67]
        forgetting: [8.23, 1.44]
        min_acc: [43.63, 2.63]
        fa_sigma: [21.03, 2.23]
        first_task_acc: [87.16, 1.94]
        new_task_acc: [39.16, 4.68]
        last_acc: [58.41, 1.83]
    bsce-se:
      seeds: 5
      metrics:
        faa: [60.64, 4.16]
        aia: [74.87, 2.85]
        forgetting: [0.06, 1.28]
        min_acc: [46.26, 6.84]
        fa_sigma: [23.83, 1.74]
        first_task_acc: [89.89, 1.31]
        new_task_acc: [32.0, 7.73]
        last_acc: [60.64, 4.16]
    co2l:
      seeds: 5
      metrics:
        faa: [54.2, 9.46]
        aia: [67.61, 11.91]
        forgetting: [17.75, 10.05]
        min_acc: [46.62, 13.18]
        fa_sigma: [19.14, 4.33]
        first_task_acc: [73.4, 13.19]
        new_task_acc: [62.12, 9.67]
        last_acc: [54.2, 9.46]
    co2l-framework:
      seeds: 5
      metrics:
        faa: [57.7, 7.47]
        aia: [73.25, 3.94]
        forgetting: [16.62, 5.65]
        min_acc: [53.88, 6.61]
        fa_sigma: [18.25, 8.5]
        first_task_acc: [85.1, 10.27]
        new_task_acc: [63.75, 7.17]
        last_acc: [57.7, 7.47]
    mitm-table4:
      seeds: 5
      metrics:
        faa: [25.12, 2.88]
        aia: [47.67, 1.81]
        forgetting: [66.87, 2.97]
        min_acc: [15.62, 3.39]
        fa_sigma: [29.51, 0.65]
        first_task_acc: [28.38, 4.85]
        new_task_acc: [84.84, 0.98]
        last_acc: [25.12, 2.88]
        stability_gap: [13.4, 2.97]
    lwf-ss-table4:
      seeds: 5
      metrics:
        faa: [41.5, 1.86]
        aia: [61.99, 1.69]
        forgetting: [46.22, 4.01]
        min_acc: [33.26, 2.71]
        fa_sigma: [24.0, 1.69]
        first_task_acc: [57.45, 9.02]
        new_task_acc: [81.53, 2.29]
        last_acc: [41.5, 1.86]
        stability_gap: [8.7, 5.5]
    mitm-short:
      seeds: 5
      metrics:
        faa: [6.85, 0.67]
        aia: [12.94, 1.13]
        forgetting: [21.29, 3.59]
        min_acc: [4.21, 0.72]
        fa_sigma: [9.72, 2.66]
        first_task_acc: [5.04, 1.04]
        new_task_acc: [25.2, 3.35]
        last_acc: [6.85, 0.67]
        stability_gap: [0.2, 0.45]
    lwf-ss-short:
      seeds: 5
      metrics:
        faa: [18.37, 2.05]
        aia: [29.9, 2.22]
        forgetting: [48.19, 2.57]
        min_acc: [13.52, 1.57]
        fa_sigma: [20.93, 1.3]
        first_task_acc: [10.83, 1.56]
        new_task_acc: [62.73, 2.89]
        last_acc: [18.37, 2.05]
        stability_gap: [0.4, 0.89]
    mitm-half:
      seeds: 5
      metrics:
        faa: [20.64, 1.48]
        aia: [37.06, 1.07]
        forgetting: [64.08, 2.08]
        min_acc: [11.34, 1.55]
        fa_sigma: [27.86, 0.92]
        first_task_acc: [14.8, 3.33]
        new_task_acc: [77.96, 0.9]
        last_acc: [20.64, 1.48]
        stability_gap: [13.8, 5.45]
    lwf-ss-half:
      seeds: 5
      metrics:
        faa: [31.93, 3.63]
        aia: [52.1, 2.51]
        forgetting: [56.88, 3.53]
        min_acc: [24.69, 3.59]
        fa_sigma: [26.79, 2.71]
        first_task_acc: [29.67, 5.72]
        new_task_acc: [81.9, 1.74]
        last_acc: [31.93, 3.63]
        stability_gap: [7.9, 1.92]
    mitm-whole:
      seeds: 5
      metrics:
        faa: [25.12, 2.88]
        aia: [47.67, 1.81]
        forgetting: [66.87, 2.97]
        min_acc: [15.62, 3.39]
        fa_sigma: [29.51, 0.65]
        first_task_acc: [28.38, 4.85]
        new_task_acc: [84.84, 0.98]
        last_acc: [25.12, 2.88]
        stability_gap: [13.4, 2.97]
    lwf-ss-whole:
      seeds: 5
      metrics:
        faa: [41.5, 1.86]
        aia: [61.99, 1.69]
        forgetting: [46.22, 4.01]
        min_acc: [33.26, 2.71]
        fa_sigma: [24.0, 1.69]
        first_task_acc: [57.45, 9.02]
        new_task_acc: [81.53, 2.29]
        last_acc: [41.5, 1.86]
        stability_gap: [8.7, 5.5]
    bsce-long:
      seeds: 5
      metrics:
        faa: [62.12, 2.15]
        aia: [75.8, 1.86]
        forgetting: [1.79, 2.29]
        min_acc: [48.08, 2.78]
        fa_sigma: [22.41, 2.19]
        first_task_acc: [89.86, 2.37]
        new_task_acc: [36.32, 3.25]
        last_acc: [62.12, 2.15]
    bsce-framework-long:
      seeds: 5
      metrics:
        faa: [54.27, 1.56]
        aia: [70.74, 1.5]
        forgetting: [5.98, 1.4]
        min_acc: [37.0, 4.0]
        fa_sigma: [24.36, 2.16]
        first_task_acc: [86.97, 1.9]
        new_task_acc: [28.62, 5.2]
        last_acc: [54.27, 1.56]
    mitm-norm-task-fifth:
      seeds: 5
      metrics:
        faa: [31.59, 2.54]
        aia: [51.03, 1.93]
        forgetting: [53.3, 2.88]
        min_acc: [22.33, 3.42]
        fa_sigma: [26.28, 1.94]
        first_task_acc: [34.2, 6.13]
        new_task_acc: [78.47, 0.74]
        last_acc: [31.59, 2.54]
        stability_gap: [13.6, 4.64]
