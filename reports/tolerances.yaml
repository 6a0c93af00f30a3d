# How far a cell may lie from its reference, in points: `deviations` standard deviations, and
# never less than `floor`.

# The `paper` profile: the published mean and deviation.
published: {deviations: 3, floor: 1.5}

# Smaller profiles, at any seeds: the mean and deviation over seeds, under `recorded`.
smaller: {deviations: 4, floor: 2.0}

# The same, at the very seeds that `kernels` names there. Then only the rounding can differ.
same_seeds: {deviations: 6, floor: 3.0}

# The deviation that a claim assumes for a result with under three seeds and no record here.
assumed_deviation: 1.0

# Written by `cilrepro calibrate`. Each metric is [mean, deviation] over seeds 0 to `seeds` - 1,
# and under `kernels`, over `count` choices of CPU kernels.
recorded:
  quick:
    mitm:
      seeds: 5
      metrics: {faa: [32.05, 2.15], aia: [51.39, 2.32], forgetting: [53.7, 2.43], min_acc: [22.76, 3.0], fa_sigma: [26.32, 0.48], first_task_acc: [34.68, 6.6], new_task_acc: [79.32, 0.58], last_acc: [32.05, 2.15], stability_gap: [9.0, 2.57]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], min_acc: [25.54, 1.1], fa_sigma: [26.95, 1.39]}}
    lwf-ss:
      seeds: 5
      metrics: {faa: [36.82, 3.67], aia: [61.17, 1.55], forgetting: [43.53, 4.85], min_acc: [28.67, 3.83], fa_sigma: [19.94, 2.11], first_task_acc: [60.59, 7.67], new_task_acc: [73.64, 1.53], last_acc: [36.82, 3.67], stability_gap: [14.3, 7.57]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [35.1, 0.87], aia: [60.51, 0.57], forgetting: [43.22, 0.95], min_acc: [29.17, 1.18], fa_sigma: [17.73, 1.1]}}
    joint:
      seeds: 5
      metrics: {faa: [94.0, 1.12], fa_sigma: [1.68, 0.37], last_acc: [94.0, 1.12]}
      kernels: {method: joint, count: 4, seeds: [0], metrics: {faa: [93.1, 0.39], fa_sigma: [1.64, 0.46]}}
    finetune:
      seeds: 5
      metrics: {faa: [9.39, 0.22], aia: [27.89, 0.16], forgetting: [94.06, 0.8], min_acc: [0.0, 0.0], fa_sigma: [28.17, 0.66], first_task_acc: [9.72, 0.12], new_task_acc: [93.69, 0.92], last_acc: [9.39, 0.22], stability_gap: [0.0, 0.0]}
      kernels: {method: finetune, count: 4, seeds: [0], metrics: {faa: [9.29, 0.14], aia: [27.92, 0.01], forgetting: [94.82, 0.07], min_acc: [0.0, 0.0], fa_sigma: [27.86, 0.41]}}
    ewc:
      seeds: 5
      metrics: {faa: [13.04, 0.4], aia: [31.83, 0.49], forgetting: [90.49, 0.4], min_acc: [2.88, 0.58], fa_sigma: [29.42, 0.39], first_task_acc: [9.7, 0.13], new_task_acc: [94.24, 0.48], last_acc: [13.04, 0.4], stability_gap: [12.9, 3.42]}
      kernels: {method: ewc, count: 4, seeds: [0], metrics: {faa: [13.15, 0.29], aia: [31.18, 0.03], forgetting: [89.68, 0.46], min_acc: [3.54, 0.51], fa_sigma: [29.43, 0.3]}}
    lwf:
      seeds: 5
      metrics: {faa: [9.66, 0.13], aia: [28.21, 0.24], forgetting: [95.67, 1.08], min_acc: [0.0, 0.0], fa_sigma: [28.88, 0.26], first_task_acc: [9.72, 0.12], new_task_acc: [95.6, 1.1], last_acc: [9.66, 0.13], stability_gap: [0.5, 0.5]}
      kernels: {method: lwf, count: 4, seeds: [0], metrics: {faa: [9.58, 0.21], aia: [28.15, 0.12], forgetting: [96.0, 0.45], min_acc: [0.0, 0.0], fa_sigma: [28.64, 0.62]}}
    dmc:
      seeds: 5
      metrics: {faa: [6.1, 1.64], aia: [35.73, 0.85], forgetting: [56.19, 3.2], min_acc: [2.77, 0.48], fa_sigma: [10.87, 4.53], first_task_acc: [31.91, 3.74], new_task_acc: [52.46, 3.93], last_acc: [6.1, 1.64]}
      kernels: {method: dmc, count: 4, seeds: [0], metrics: {faa: [8.39, 0.19], aia: [36.51, 0.29], forgetting: [59.28, 0.51], min_acc: [2.85, 0.12], fa_sigma: [17.12, 0.37]}}
    fetril:
      seeds: 5
      metrics: {faa: [59.5, 3.66], aia: [70.57, 2.85], forgetting: [17.7, 1.15], min_acc: [58.39, 3.15], fa_sigma: [5.73, 1.77], first_task_acc: [73.45, 3.35], new_task_acc: [73.7, 4.1], last_acc: [59.5, 3.66]}
      kernels: {method: fetril, count: 4, seeds: [0], metrics: {faa: [58.36, 0.18], aia: [70.59, 0.13], forgetting: [17.65, 0.12], min_acc: [57.22, 0.29], fa_sigma: [6.03, 0.09]}}
    efc:
      seeds: 5
      metrics: {faa: [36.0, 3.81], aia: [46.03, 4.91], forgetting: [-15.78, 3.67], min_acc: [13.02, 0.9], fa_sigma: [19.28, 2.29], first_task_acc: [53.89, 8.65], new_task_acc: [16.71, 2.06], last_acc: [36.0, 3.81], stability_gap: [19.6, 5.24]}
      kernels: {method: efc, count: 4, seeds: [0], metrics: {faa: [33.56, 0.66], aia: [46.07, 0.59], forgetting: [-10.28, 0.52], min_acc: [14.33, 0.75], fa_sigma: [17.06, 0.57]}}
    lwf-ldc:
      seeds: 5
      metrics: {faa: [35.03, 1.47], aia: [54.46, 3.22], forgetting: [52.96, 2.14], min_acc: [28.94, 1.49], fa_sigma: [32.38, 1.47], first_task_acc: [33.85, 4.84], new_task_acc: [81.73, 0.76], last_acc: [35.03, 1.47]}
      kernels: {method: lwf-ldc, count: 4, seeds: [0], metrics: {faa: [34.09, 0.91], aia: [51.41, 0.95], forgetting: [53.83, 1.29], min_acc: [27.97, 0.95], fa_sigma: [31.96, 1.85]}}
    joint-tinyimagenet:
      seeds: 5
      metrics: {faa: [94.0, 1.12], fa_sigma: [1.68, 0.37], last_acc: [94.0, 1.12]}
      kernels: {method: joint, count: 4, seeds: [0], metrics: {faa: [93.1, 0.39], fa_sigma: [1.64, 0.46]}}
    ewc-tinyimagenet:
      seeds: 5
      metrics: {faa: [22.23, 1.72], aia: [36.9, 3.9], forgetting: [29.32, 1.95], min_acc: [17.26, 2.04], fa_sigma: [11.91, 1.91], first_task_acc: [15.81, 4.98], new_task_acc: [46.8, 2.51], last_acc: [22.23, 1.72], stability_gap: [12.8, 3.46]}
      kernels: {method: ewc, count: 4, seeds: [0], metrics: {faa: [20.99, 0.27], aia: [35.2, 0.21], forgetting: [31.43, 0.51], fa_sigma: [11.24, 0.49]}}
    lwf-tinyimagenet:
      seeds: 5
      metrics: {faa: [19.73, 1.55], aia: [36.52, 2.19], forgetting: [64.73, 4.79], min_acc: [13.59, 2.49], fa_sigma: [23.67, 2.2], first_task_acc: [8.53, 1.48], new_task_acc: [79.14, 2.65], last_acc: [19.73, 1.55], stability_gap: [6.0, 2.32]}
      kernels: {method: lwf, count: 4, seeds: [0], metrics: {faa: [18.36, 0.44], aia: [34.81, 0.12], forgetting: [68.74, 0.38], fa_sigma: [26.09, 0.68]}}
    fetril-tinyimagenet:
      seeds: 5
      metrics: {faa: [59.5, 3.66], aia: [70.57, 2.85], forgetting: [17.7, 1.15], min_acc: [58.39, 3.15], fa_sigma: [5.73, 1.77], first_task_acc: [73.45, 3.35], new_task_acc: [73.7, 4.1], last_acc: [59.5, 3.66]}
      kernels: {method: fetril, count: 4, seeds: [0], metrics: {faa: [58.36, 0.18], aia: [70.59, 0.13], forgetting: [17.65, 0.12], fa_sigma: [6.03, 0.09]}}
    efc-tinyimagenet:
      seeds: 5
      metrics: {faa: [36.0, 3.81], aia: [46.03, 4.91], forgetting: [-15.78, 3.67], min_acc: [13.02, 0.9], fa_sigma: [19.28, 2.29], first_task_acc: [53.89, 8.65], new_task_acc: [16.71, 2.06], last_acc: [36.0, 3.81], stability_gap: [19.6, 5.24]}
      kernels: {method: efc, count: 4, seeds: [0], metrics: {faa: [33.56, 0.66], aia: [46.07, 0.59], forgetting: [-10.28, 0.52], fa_sigma: [17.06, 0.57]}}
    lwf-ldc-tinyimagenet:
      seeds: 5
      metrics: {faa: [35.03, 1.47], aia: [54.46, 3.22], forgetting: [52.96, 2.14], min_acc: [28.94, 1.49], fa_sigma: [32.38, 1.47], first_task_acc: [33.85, 4.84], new_task_acc: [81.73, 0.76], last_acc: [35.03, 1.47]}
      kernels: {method: lwf-ldc, count: 4, seeds: [0], metrics: {faa: [34.09, 0.91], aia: [51.41, 0.95], forgetting: [53.83, 1.29], fa_sigma: [31.96, 1.85]}}
    mitm-tinyimagenet:
      seeds: 5
      metrics: {faa: [32.05, 2.15], aia: [51.39, 2.32], forgetting: [53.7, 2.43], min_acc: [22.76, 3.0], fa_sigma: [26.32, 0.48], first_task_acc: [34.68, 6.6], new_task_acc: [79.32, 0.58], last_acc: [32.05, 2.15], stability_gap: [9.0, 2.57]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], fa_sigma: [26.95, 1.39]}}
    joint-20-steps:
      seeds: 5
      metrics: {faa: [94.0, 1.12], fa_sigma: [3.08, 0.7], last_acc: [94.0, 1.12]}
      kernels: {method: joint, count: 4, seeds: [0], metrics: {faa: [93.1, 0.39], fa_sigma: [3.64, 0.39]}}
    ewc-20-steps:
      seeds: 5
      metrics: {faa: [6.96, 1.23], aia: [19.66, 1.25], forgetting: [32.13, 3.55], min_acc: [4.56, 0.97], fa_sigma: [10.21, 2.15], first_task_acc: [5.94, 1.32], new_task_acc: [35.92, 2.88], last_acc: [6.96, 1.23]}
      kernels: {method: ewc, count: 4, seeds: [0], metrics: {faa: [5.81, 0.58], aia: [19.2, 0.08], forgetting: [37.47, 1.2], fa_sigma: [7.99, 0.9]}}
    lwf-20-steps:
      seeds: 5
      metrics: {faa: [6.94, 0.87], aia: [19.48, 1.24], forgetting: [44.92, 3.57], min_acc: [4.73, 0.72], fa_sigma: [11.66, 1.09], first_task_acc: [4.04, 0.45], new_task_acc: [48.87, 3.59], last_acc: [6.94, 0.87]}
      kernels: {method: lwf, count: 4, seeds: [0], metrics: {faa: [7.46, 0.38], aia: [19.78, 0.18], forgetting: [49.21, 1.2], fa_sigma: [12.03, 0.8]}}
    fetril-20-steps:
      seeds: 5
      metrics: {faa: [51.05, 2.89], aia: [63.55, 3.43], forgetting: [22.86, 2.51], min_acc: [47.69, 3.22], fa_sigma: [12.64, 1.2], first_task_acc: [72.2, 7.57], new_task_acc: [71.83, 2.32], last_acc: [51.05, 2.89]}
      kernels: {method: fetril, count: 4, seeds: [0], metrics: {faa: [48.89, 0.12], aia: [62.01, 0.05], forgetting: [25.22, 0.19], fa_sigma: [13.1, 0.19]}}
    efc-20-steps:
      seeds: 5
      metrics: {faa: [20.04, 1.96], aia: [31.42, 4.93], forgetting: [-11.25, 2.15], min_acc: [6.59, 1.44], fa_sigma: [15.62, 1.04], first_task_acc: [31.97, 18.59], new_task_acc: [6.49, 0.65], last_acc: [20.04, 1.96]}
      kernels: {method: efc, count: 4, seeds: [0], metrics: {faa: [18.2, 1.15], aia: [30.05, 0.61], forgetting: [-9.13, 1.04], fa_sigma: [17.79, 0.34]}}
    mitm-20-steps:
      seeds: 5
      metrics: {faa: [8.63, 0.29], aia: [21.26, 0.78], forgetting: [52.07, 1.97], min_acc: [5.03, 0.51], fa_sigma: [20.43, 1.35], first_task_acc: [4.12, 0.95], new_task_acc: [57.17, 2.29], last_acc: [8.63, 0.29]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [8.3, 0.35], aia: [20.49, 0.1], forgetting: [52.25, 0.67], fa_sigma: [20.02, 0.5]}}
    mitm-table4:
      seeds: 5
      metrics: {faa: [32.05, 2.15], aia: [51.39, 2.32], forgetting: [53.7, 2.43], min_acc: [22.76, 3.0], fa_sigma: [26.32, 0.48], first_task_acc: [34.68, 6.6], new_task_acc: [79.32, 0.58], last_acc: [32.05, 2.15], stability_gap: [9.0, 2.57]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], min_acc: [25.54, 1.1], fa_sigma: [26.95, 1.39], stability_gap: [7.12, 2.29]}}
    lwf-ss-table4:
      seeds: 5
      metrics: {faa: [36.82, 3.67], aia: [61.17, 1.55], forgetting: [43.53, 4.85], min_acc: [28.67, 3.83], fa_sigma: [19.94, 2.11], first_task_acc: [60.59, 7.67], new_task_acc: [73.64, 1.53], last_acc: [36.82, 3.67], stability_gap: [14.3, 7.57]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [35.1, 0.87], aia: [60.51, 0.57], forgetting: [43.22, 0.95], min_acc: [29.17, 1.18], fa_sigma: [17.73, 1.1], stability_gap: [8.62, 1.89]}}
    logit-distillation:
      seeds: 5
      metrics: {faa: [7.62, 0.72], aia: [27.84, 0.8], forgetting: [86.17, 1.51], min_acc: [0.0, 0.0], fa_sigma: [22.53, 2.26], first_task_acc: [9.49, 0.15], new_task_acc: [84.09, 2.19], last_acc: [7.62, 0.72], stability_gap: [6.9, 6.28]}
      kernels: {method: logit-distillation, count: 4, seeds: [0], metrics: {faa: [6.93, 0.47], aia: [26.83, 0.16], forgetting: [84.76, 0.95], min_acc: [0.07, 0.07], fa_sigma: [20.08, 1.31]}}
    mitm-whole:
      seeds: 5
      metrics: {faa: [32.05, 2.15], aia: [51.39, 2.32], forgetting: [53.7, 2.43], min_acc: [22.76, 3.0], fa_sigma: [26.32, 0.48], first_task_acc: [34.68, 6.6], new_task_acc: [79.32, 0.58], last_acc: [32.05, 2.15], stability_gap: [9.0, 2.57]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], min_acc: [25.54, 1.1], fa_sigma: [26.95, 1.39]}}
    lwf-ss-whole:
      seeds: 5
      metrics: {faa: [36.82, 3.67], aia: [61.17, 1.55], forgetting: [43.53, 4.85], min_acc: [28.67, 3.83], fa_sigma: [19.94, 2.11], first_task_acc: [60.59, 7.67], new_task_acc: [73.64, 1.53], last_acc: [36.82, 3.67], stability_gap: [14.3, 7.57]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [35.1, 0.87], aia: [60.51, 0.57], forgetting: [43.22, 0.95], min_acc: [29.17, 1.18], fa_sigma: [17.73, 1.1]}}
    mitm-larger-fifth:
      seeds: 3
      metrics: {faa: [33.47, 1.33], aia: [52.47, 2.47], forgetting: [52.28, 1.75], min_acc: [23.93, 3.58], fa_sigma: [26.39, 0.45], first_task_acc: [37.22, 7.94], new_task_acc: [79.44, 0.24], last_acc: [33.47, 1.33], stability_gap: [8.5, 3.5]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], fa_sigma: [26.95, 1.39]}}
    lwf-ss-larger-fifth:
      seeds: 3
      metrics: {faa: [43.1, 3.06], aia: [62.38, 2.82], forgetting: [43.39, 3.77], min_acc: [35.26, 4.12], fa_sigma: [23.5, 1.15], first_task_acc: [59.38, 13.07], new_task_acc: [80.48, 1.94], last_acc: [43.1, 3.06], stability_gap: [9.67, 10.02]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [42.05, 0.91], aia: [63.22, 0.27], forgetting: [46.64, 1.35], fa_sigma: [24.18, 0.91]}}
    mitm-lambda-0.5:
      seeds: 5
      metrics: {faa: [29.72, 2.14], aia: [47.65, 2.13], forgetting: [49.9, 3.02], min_acc: [21.4, 2.26], fa_sigma: [24.93, 1.02], first_task_acc: [34.76, 8.53], new_task_acc: [73.28, 1.56], last_acc: [29.72, 2.14], stability_gap: [11.4, 2.1]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [31.11, 0.77], aia: [50.23, 0.72], forgetting: [47.11, 1.46], fa_sigma: [26.06, 0.73]}}
    mitm-lambda-0.8:
      seeds: 5
      metrics: {faa: [30.73, 1.38], aia: [50.91, 1.67], forgetting: [53.52, 2.38], min_acc: [21.61, 1.76], fa_sigma: [25.75, 1.33], first_task_acc: [35.86, 6.05], new_task_acc: [77.84, 1.2], last_acc: [30.73, 1.38], stability_gap: [9.5, 2.32]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [32.62, 0.68], aia: [52.99, 0.61], forgetting: [51.38, 1.29], fa_sigma: [26.69, 1.37]}}
    mitm-lambda-1.0:
      seeds: 5
      metrics: {faa: [32.05, 2.15], aia: [51.39, 2.32], forgetting: [53.7, 2.43], min_acc: [22.76, 3.0], fa_sigma: [26.32, 0.48], first_task_acc: [34.68, 6.6], new_task_acc: [79.32, 0.58], last_acc: [32.05, 2.15], stability_gap: [9.0, 2.57]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], fa_sigma: [26.95, 1.39]}}
    mitm-lambda-1.2:
      seeds: 5
      metrics: {faa: [32.55, 1.59], aia: [51.77, 2.02], forgetting: [54.39, 2.08], min_acc: [22.48, 3.15], fa_sigma: [27.21, 0.6], first_task_acc: [34.33, 6.51], new_task_acc: [80.59, 1.32], last_acc: [32.55, 1.59], stability_gap: [10.0, 3.14]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [32.95, 0.52], aia: [54.04, 0.56], forgetting: [53.33, 1.2], fa_sigma: [27.62, 0.35]}}
    mitm-lambda-2.0:
      seeds: 5
      metrics: {faa: [33.38, 1.87], aia: [52.48, 2.41], forgetting: [54.88, 2.07], min_acc: [22.93, 3.07], fa_sigma: [27.45, 1.56], first_task_acc: [33.33, 6.39], new_task_acc: [81.81, 1.59], last_acc: [33.38, 1.87], stability_gap: [15.9, 7.95]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [33.62, 0.94], aia: [55.11, 1.14], forgetting: [54.86, 1.14], fa_sigma: [27.18, 0.52]}}
    mitm-norm-old:
      seeds: 5
      metrics: {faa: [24.65, 2.56], aia: [47.94, 2.12], forgetting: [67.72, 2.85], min_acc: [14.78, 2.73], fa_sigma: [28.88, 0.81], first_task_acc: [29.02, 5.37], new_task_acc: [85.12, 0.97], last_acc: [24.65, 2.56], stability_gap: [12.9, 6.26]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [25.46, 1.46], aia: [50.04, 0.68], forgetting: [66.58, 2.18], min_acc: [16.25, 1.84], fa_sigma: [29.24, 0.52]}}
    lwf-ss-norm-old:
      seeds: 5
      metrics: {faa: [42.0, 2.73], aia: [62.37, 2.01], forgetting: [45.69, 4.18], min_acc: [34.09, 3.33], fa_sigma: [23.87, 0.99], first_task_acc: [57.62, 9.57], new_task_acc: [81.56, 2.02], last_acc: [42.0, 2.73], stability_gap: [12.1, 9.56]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [42.05, 0.91], aia: [63.22, 0.27], forgetting: [46.64, 1.35], min_acc: [35.08, 1.12], fa_sigma: [24.18, 0.91]}}
    mitm-short:
      seeds: 5
      metrics: {faa: [6.85, 0.67], aia: [12.94, 1.13], forgetting: [21.29, 3.59], min_acc: [4.21, 0.72], fa_sigma: [9.72, 2.66], first_task_acc: [5.04, 1.04], new_task_acc: [25.2, 3.35], last_acc: [6.85, 0.67], stability_gap: [0.2, 0.45]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [7.26, 0.73], fa_sigma: [8.25, 0.28]}}
    lwf-ss-short:
      seeds: 5
      metrics: {faa: [18.37, 2.05], aia: [29.9, 2.22], forgetting: [48.19, 2.57], min_acc: [13.52, 1.57], fa_sigma: [20.93, 1.3], first_task_acc: [10.83, 1.56], new_task_acc: [62.73, 2.89], last_acc: [18.37, 2.05], stability_gap: [0.4, 0.89]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [16.73, 0.17], fa_sigma: [21.49, 0.62]}}
    mitm-norm-old-fifth:
      seeds: 5
      metrics: {faa: [24.65, 2.56], aia: [47.94, 2.12], forgetting: [67.72, 2.85], min_acc: [14.78, 2.73], fa_sigma: [28.88, 0.81], first_task_acc: [29.02, 5.37], new_task_acc: [85.12, 0.97], last_acc: [24.65, 2.56], stability_gap: [12.9, 6.26]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [25.46, 1.46], aia: [50.04, 0.68], forgetting: [66.58, 2.18], min_acc: [16.25, 1.84], fa_sigma: [29.24, 0.52]}}
    lwf-ss-norm-old-fifth:
      seeds: 5
      metrics: {faa: [42.0, 2.73], aia: [62.37, 2.01], forgetting: [45.69, 4.18], min_acc: [34.09, 3.33], fa_sigma: [23.87, 0.99], first_task_acc: [57.62, 9.57], new_task_acc: [81.56, 2.02], last_acc: [42.0, 2.73], stability_gap: [12.1, 9.56]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [42.05, 0.91], aia: [63.22, 0.27], forgetting: [46.64, 1.35], min_acc: [35.08, 1.12], fa_sigma: [24.18, 0.91]}}
    mitm-half:
      seeds: 5
      metrics: {faa: [20.64, 1.48], aia: [37.06, 1.07], forgetting: [64.08, 2.08], min_acc: [11.34, 1.55], fa_sigma: [27.86, 0.92], first_task_acc: [14.8, 3.33], new_task_acc: [77.96, 0.9], last_acc: [20.64, 1.48], stability_gap: [13.8, 5.45]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [20.11, 0.95], fa_sigma: [27.08, 0.72]}}
    lwf-ss-half:
      seeds: 5
      metrics: {faa: [31.93, 3.63], aia: [52.1, 2.51], forgetting: [56.88, 3.53], min_acc: [24.69, 3.59], fa_sigma: [26.79, 2.71], first_task_acc: [29.67, 5.72], new_task_acc: [81.9, 1.74], last_acc: [31.93, 3.63], stability_gap: [7.9, 1.92]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [33.04, 1.35], fa_sigma: [27.0, 1.03]}}
    mitm-norm-old-whole:
      seeds: 5
      metrics: {faa: [24.65, 2.56], aia: [47.94, 2.12], forgetting: [67.72, 2.85], min_acc: [14.78, 2.73], fa_sigma: [28.88, 0.81], first_task_acc: [29.02, 5.37], new_task_acc: [85.12, 0.97], last_acc: [24.65, 2.56], stability_gap: [12.9, 6.26]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [25.46, 1.46], aia: [50.04, 0.68], forgetting: [66.58, 2.18], min_acc: [16.25, 1.84], fa_sigma: [29.24, 0.52]}}
    lwf-ss-norm-old-whole:
      seeds: 5
      metrics: {faa: [42.0, 2.73], aia: [62.37, 2.01], forgetting: [45.69, 4.18], min_acc: [34.09, 3.33], fa_sigma: [23.87, 0.99], first_task_acc: [57.62, 9.57], new_task_acc: [81.56, 2.02], last_acc: [42.0, 2.73], stability_gap: [12.1, 9.56]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [42.05, 0.91], aia: [63.22, 0.27], forgetting: [46.64, 1.35], min_acc: [35.08, 1.12], fa_sigma: [24.18, 0.91]}}
    mitm-norm-task:
      seeds: 5
      metrics: {faa: [32.05, 2.15], aia: [51.39, 2.32], forgetting: [53.7, 2.43], min_acc: [22.76, 3.0], fa_sigma: [26.32, 0.48], first_task_acc: [34.68, 6.6], new_task_acc: [79.32, 0.58], last_acc: [32.05, 2.15], stability_gap: [9.0, 2.57]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], min_acc: [25.54, 1.1], fa_sigma: [26.95, 1.39]}}
    mitm-norm-task-fifth:
      seeds: 5
      metrics: {faa: [32.05, 2.15], aia: [51.39, 2.32], forgetting: [53.7, 2.43], min_acc: [22.76, 3.0], fa_sigma: [26.32, 0.48], first_task_acc: [34.68, 6.6], new_task_acc: [79.32, 0.58], last_acc: [32.05, 2.15], stability_gap: [9.0, 2.57]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], aia: [53.57, 1.06], forgetting: [50.86, 0.8], min_acc: [25.54, 1.1], fa_sigma: [26.95, 1.39]}}
    mitm-leader-reset:
      seeds: 3
      metrics: {faa: [38.83, 1.81], aia: [55.67, 2.97], forgetting: [15.19, 1.74], min_acc: [34.26, 1.67], fa_sigma: [15.05, 3.45], first_task_acc: [78.07, 4.14], new_task_acc: [48.31, 2.62], last_acc: [38.83, 1.81], stability_gap: [7.17, 0.76]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [37.42, 0.42], aia: [52.52, 0.12], forgetting: [14.24, 0.74], min_acc: [33.15, 0.34], fa_sigma: [17.63, 0.51]}}
    der-buffer500:
      seeds: 5
      metrics: {faa: [9.53, 0.27], aia: [27.12, 0.62], forgetting: [92.04, 1.73], min_acc: [0.03, 0.05], fa_sigma: [28.46, 0.93], first_task_acc: [9.25, 0.11], new_task_acc: [92.36, 1.85], last_acc: [9.53, 0.27], stability_gap: [1.4, 0.65]}
      kernels: {method: der, count: 4, seeds: [0], metrics: {faa: [9.05, 0.25], aia: [26.89, 0.07], forgetting: [90.65, 0.44], min_acc: [0.01, 0.03], fa_sigma: [27.11, 0.68], stability_gap: [0.75, 0.5]}}
    der++-buffer500:
      seeds: 5
      metrics: {faa: [33.7, 2.71], aia: [52.77, 1.97], forgetting: [67.34, 2.19], min_acc: [5.79, 1.48], fa_sigma: [27.73, 2.61], first_task_acc: [51.69, 6.04], new_task_acc: [94.12, 1.92], last_acc: [33.7, 2.71], stability_gap: [12.7, 3.95]}
      kernels: {method: der++, count: 4, seeds: [0], metrics: {faa: [31.49, 1.08], aia: [52.67, 0.2], forgetting: [67.39, 1.16], min_acc: [7.29, 0.21], fa_sigma: [23.52, 0.21], stability_gap: [21.62, 2.98]}}
    er-ace-buffer500:
      seeds: 5
      metrics: {faa: [61.57, 2.29], aia: [72.07, 0.81], forgetting: [-32.13, 2.82], min_acc: [29.2, 2.26], fa_sigma: [28.48, 1.95], first_task_acc: [81.38, 5.66], new_task_acc: [25.94, 0.85], last_acc: [61.57, 2.29], stability_gap: [14.1, 2.51]}
      kernels: {method: er-ace, count: 4, seeds: [0], metrics: {faa: [58.64, 0.59], aia: [71.39, 0.28], forgetting: [-28.26, 0.66], min_acc: [28.54, 0.21], fa_sigma: [28.7, 0.5], stability_gap: [15.25, 0.65]}}
    x-der-buffer500:
      seeds: 5
      metrics: {faa: [50.66, 2.93], aia: [57.57, 2.54], forgetting: [-21.02, 0.86], min_acc: [27.3, 2.67], fa_sigma: [17.36, 1.11], first_task_acc: [78.92, 3.6], new_task_acc: [26.37, 3.36], last_acc: [50.66, 2.93], stability_gap: [14.7, 2.8]}
      kernels: {method: x-der, count: 4, seeds: [0], metrics: {faa: [48.1, 0.39], aia: [56.23, 0.11], forgetting: [-22.86, 0.68], min_acc: [24.47, 0.21], fa_sigma: [17.12, 0.43], stability_gap: [12.25, 0.5]}}
    mitm-replay-buffer500:
      seeds: 5
      metrics: {faa: [44.28, 2.32], aia: [61.77, 0.9], forgetting: [49.2, 2.44], min_acc: [32.47, 0.88], fa_sigma: [26.68, 1.59], first_task_acc: [49.87, 6.82], new_task_acc: [88.18, 0.4], last_acc: [44.28, 2.32], stability_gap: [10.8, 4.24]}
      kernels: {method: mitm-replay, count: 4, seeds: [0], metrics: {faa: [43.02, 0.6], aia: [61.77, 0.37], forgetting: [50.96, 0.76], min_acc: [32.03, 1.21], fa_sigma: [27.15, 0.42], stability_gap: [4.5, 1.41]}}
    der-buffer200:
      seeds: 5
      metrics: {faa: [9.46, 0.3], aia: [27.02, 0.67], forgetting: [91.73, 2.08], min_acc: [0.01, 0.02], fa_sigma: [28.35, 0.88], first_task_acc: [9.24, 0.17], new_task_acc: [91.98, 2.25], last_acc: [9.46, 0.3], stability_gap: [1.7, 1.96]}
      kernels: {method: der, count: 4, seeds: [0], metrics: {faa: [9.26, 0.23], aia: [26.55, 0.08], forgetting: [89.28, 0.16], min_acc: [0.01, 0.03], fa_sigma: [27.7, 0.62], stability_gap: [1.25, 0.29]}}
    der++-buffer200:
      seeds: 5
      metrics: {faa: [31.82, 2.16], aia: [50.53, 1.82], forgetting: [69.07, 2.7], min_acc: [5.6, 1.09], fa_sigma: [26.86, 1.43], first_task_acc: [47.22, 9.4], new_task_acc: [93.81, 1.74], last_acc: [31.82, 2.16], stability_gap: [12.3, 6.05]}
      kernels: {method: der++, count: 4, seeds: [0], metrics: {faa: [31.84, 0.69], aia: [49.46, 0.17], forgetting: [67.04, 0.6], min_acc: [6.31, 0.33], fa_sigma: [24.74, 0.13], stability_gap: [10.62, 2.25]}}
    er-ace-buffer200:
      seeds: 5
      metrics: {faa: [52.74, 1.87], aia: [67.23, 1.63], forgetting: [-22.57, 2.89], min_acc: [26.38, 1.9], fa_sigma: [23.24, 2.47], first_task_acc: [75.3, 7.7], new_task_acc: [25.7, 1.8], last_acc: [52.74, 1.87], stability_gap: [12.2, 3.85]}
      kernels: {method: er-ace, count: 4, seeds: [0], metrics: {faa: [53.31, 0.91], aia: [65.27, 0.2], forgetting: [-24.72, 1.03], min_acc: [25.0, 0.45], fa_sigma: [22.88, 0.25], stability_gap: [11.5, 3.67]}}
    x-der-buffer200:
      seeds: 5
      metrics: {faa: [49.08, 2.48], aia: [54.82, 3.23], forgetting: [-20.54, 2.71], min_acc: [25.68, 2.54], fa_sigma: [17.54, 1.86], first_task_acc: [74.13, 3.43], new_task_acc: [25.09, 3.72], last_acc: [49.08, 2.48], stability_gap: [9.9, 3.42]}
      kernels: {method: x-der, count: 4, seeds: [0], metrics: {faa: [48.09, 0.47], aia: [52.11, 0.16], forgetting: [-23.22, 1.15], min_acc: [22.93, 0.46], fa_sigma: [17.53, 0.3], stability_gap: [13.5, 0.0]}}
    mitm-replay-buffer200:
      seeds: 5
      metrics: {faa: [43.46, 1.9], aia: [62.05, 1.09], forgetting: [50.23, 1.72], min_acc: [33.24, 2.0], fa_sigma: [26.12, 1.79], first_task_acc: [50.27, 7.69], new_task_acc: [88.3, 0.82], last_acc: [43.46, 1.9], stability_gap: [8.0, 2.57]}
      kernels: {method: mitm-replay, count: 4, seeds: [0], metrics: {faa: [42.29, 1.09], aia: [62.34, 0.72], forgetting: [51.62, 1.68], min_acc: [32.99, 1.28], fa_sigma: [26.6, 0.43], stability_gap: [5.62, 1.93]}}
    mitm-exact:
      seeds: 3
      metrics: {faa: [33.47, 1.33], aia: [52.47, 2.47], forgetting: [52.28, 1.75], min_acc: [23.93, 3.58], fa_sigma: [26.39, 0.45], first_task_acc: [37.22, 7.94], new_task_acc: [79.44, 0.24], last_acc: [33.47, 1.33], stability_gap: [8.5, 3.5]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa: [34.06, 0.97], min_acc: [25.54, 1.1], stability_gap: [7.12, 2.29]}}
    lwf-ss-exact:
      seeds: 5
      metrics: {faa: [41.5, 1.86], aia: [61.99, 1.69], forgetting: [46.22, 4.01], min_acc: [33.26, 2.71], fa_sigma: [24.0, 1.69], first_task_acc: [57.45, 9.02], new_task_acc: [81.53, 2.29], last_acc: [41.5, 1.86], stability_gap: [8.7, 5.5]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa: [42.05, 0.91], min_acc: [35.08, 1.12], stability_gap: [5.25, 0.96]}}
    efc-exact:
      seeds: 5
      metrics: {faa: [36.0, 3.81], aia: [46.03, 4.91], forgetting: [-15.78, 3.67], min_acc: [13.02, 0.9], fa_sigma: [19.28, 2.29], first_task_acc: [53.89, 8.65], new_task_acc: [16.71, 2.06], last_acc: [36.0, 3.81], stability_gap: [19.6, 5.24]}
      kernels: {method: efc, count: 4, seeds: [0], metrics: {faa: [33.56, 0.66], min_acc: [14.33, 0.75], stability_gap: [22.12, 3.33]}}
    logit-distillation-exact:
      seeds: 5
      metrics: {faa: [7.62, 0.72], aia: [27.84, 0.8], forgetting: [86.17, 1.51], min_acc: [0.0, 0.0], fa_sigma: [22.53, 2.26], first_task_acc: [9.49, 0.15], new_task_acc: [84.09, 2.19], last_acc: [7.62, 0.72], stability_gap: [6.9, 6.28]}
      kernels: {method: logit-distillation, count: 4, seeds: [0], metrics: {faa: [6.93, 0.47], min_acc: [0.07, 0.07], stability_gap: [2.5, 0.0]}}
    ewc-exact:
      seeds: 5
      metrics: {faa: [13.04, 0.4], aia: [31.83, 0.49], forgetting: [90.49, 0.4], min_acc: [2.88, 0.58], fa_sigma: [29.42, 0.39], first_task_acc: [9.7, 0.13], new_task_acc: [94.24, 0.48], last_acc: [13.04, 0.4], stability_gap: [12.9, 3.42]}
      kernels: {method: ewc, count: 4, seeds: [0], metrics: {faa: [13.15, 0.29], min_acc: [3.54, 0.51], stability_gap: [8.75, 1.26]}}
    lwf-exact:
      seeds: 5
      metrics: {faa: [9.66, 0.13], aia: [28.21, 0.24], forgetting: [95.67, 1.08], min_acc: [0.0, 0.0], fa_sigma: [28.88, 0.26], first_task_acc: [9.72, 0.12], new_task_acc: [95.6, 1.1], last_acc: [9.66, 0.13], stability_gap: [0.5, 0.5]}
      kernels: {method: lwf, count: 4, seeds: [0], metrics: {faa: [9.58, 0.21], min_acc: [0.0, 0.0], stability_gap: [0.25, 0.29]}}
    il-baseline-50+5:
      seeds: 3
      metrics: {faa: [50.83, 0.63], aia: [69.52, 0.98], forgetting: [3.39, 1.11], min_acc: [28.28, 0.85], fa_sigma: [31.07, 1.62], first_task_acc: [90.98, 1.24], new_task_acc: [14.13, 0.87], last_acc: [50.83, 0.63]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [70.8, 0.5]}}
    il-baseline-framework-50+5:
      seeds: 3
      metrics: {faa: [48.88, 1.76], aia: [67.25, 1.3], forgetting: [6.27, 4.83], min_acc: [25.82, 3.12], fa_sigma: [28.52, 3.24], first_task_acc: [88.54, 2.73], new_task_acc: [16.17, 8.33], last_acc: [48.88, 1.76]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [65.15, 0.63]}}
    ucir-50+5:
      seeds: 3
      metrics: {faa: [85.82, 1.63], aia: [89.28, 1.06], forgetting: [4.59, 0.54], min_acc: [88.57, 0.61], fa_sigma: [4.02, 0.22], first_task_acc: [86.97, 1.58], new_task_acc: [92.67, 0.4], last_acc: [85.82, 1.63]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [90.64, 0.26]}}
    ucir-framework-50+5:
      seeds: 3
      metrics: {faa: [85.08, 4.14], aia: [89.05, 3.19], forgetting: [5.74, 0.35], min_acc: [87.25, 3.28], fa_sigma: [3.81, 1.25], first_task_acc: [86.99, 3.7], new_task_acc: [92.5, 3.15], last_acc: [85.08, 4.14]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [91.7, 0.91]}}
    podnet-50+5:
      seeds: 5
      metrics: {faa: [72.79, 2.48], aia: [78.25, 2.1], forgetting: [17.77, 1.46], min_acc: [79.2, 1.39], fa_sigma: [12.86, 2.05], first_task_acc: [70.03, 3.4], new_task_acc: [97.7, 0.63], last_acc: [72.79, 2.48]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [79.43, 0.47]}}
    podnet-framework-50+5:
      seeds: 5
      metrics: {faa: [62.31, 4.1], aia: [70.95, 2.2], forgetting: [23.46, 3.45], min_acc: [73.24, 3.48], fa_sigma: [18.15, 1.97], first_task_acc: [58.58, 3.05], new_task_acc: [96.7, 0.67], last_acc: [62.31, 4.1]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [70.42, 0.92]}}
    bsce-50+5:
      seeds: 5
      metrics: {faa: [62.12, 2.15], aia: [75.8, 1.86], forgetting: [1.79, 2.29], min_acc: [48.08, 2.78], fa_sigma: [22.41, 2.19], first_task_acc: [89.86, 2.37], new_task_acc: [36.32, 3.25], last_acc: [62.12, 2.15]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [75.72, 0.6], first_task_acc: [91.25, 0.9], new_task_acc: [31.2, 1.88]}}
    bsce-framework-50+5:
      seeds: 5
      metrics: {faa: [54.27, 1.56], aia: [70.74, 1.5], forgetting: [5.98, 1.4], min_acc: [37.0, 4.0], fa_sigma: [24.36, 2.16], first_task_acc: [86.97, 1.9], new_task_acc: [28.62, 5.2], last_acc: [54.27, 1.56]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [67.95, 0.98], first_task_acc: [86.82, 1.14], new_task_acc: [20.88, 1.68]}}
    bsce-long:
      seeds: 5
      metrics: {faa: [62.12, 2.15], aia: [75.8, 1.86], forgetting: [1.79, 2.29], min_acc: [48.08, 2.78], fa_sigma: [22.41, 2.19], first_task_acc: [89.86, 2.37], new_task_acc: [36.32, 3.25], last_acc: [62.12, 2.15]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [75.72, 0.6], first_task_acc: [91.25, 0.9], new_task_acc: [31.2, 1.88]}}
    bsce-framework-long:
      seeds: 5
      metrics: {faa: [54.27, 1.56], aia: [70.74, 1.5], forgetting: [5.98, 1.4], min_acc: [37.0, 4.0], fa_sigma: [24.36, 2.16], first_task_acc: [86.97, 1.9], new_task_acc: [28.62, 5.2], last_acc: [54.27, 1.56]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [67.95, 0.98], first_task_acc: [86.82, 1.14], new_task_acc: [20.88, 1.68]}}
    il-baseline-50+10:
      seeds: 3
      metrics: {faa: [45.1, 0.8], aia: [63.8, 0.82], forgetting: [0.15, 0.03], min_acc: [9.02, 0.16], fa_sigma: [25.93, 0.46], first_task_acc: [91.21, 1.19], new_task_acc: [0.0, 0.0], last_acc: [45.1, 0.8]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [64.35, 0.33]}}
    il-baseline-framework-50+10:
      seeds: 3
      metrics: {faa: [41.93, 1.29], aia: [61.67, 0.6], forgetting: [0.85, 0.27], min_acc: [8.39, 0.26], fa_sigma: [24.11, 0.74], first_task_acc: [87.67, 1.03], new_task_acc: [0.0, 0.0], last_acc: [41.93, 1.29]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [60.34, 1.05]}}
    ucir-50+10:
      seeds: 3
      metrics: {faa: [85.13, 0.63], aia: [89.13, 0.86], forgetting: [3.74, 0.69], min_acc: [88.33, 0.2], fa_sigma: [4.1, 0.52], first_task_acc: [87.03, 1.55], new_task_acc: [92.17, 0.15], last_acc: [85.13, 0.63]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [90.19, 0.35]}}
    ucir-framework-50+10:
      seeds: 3
      metrics: {faa: [76.1, 13.54], aia: [84.27, 8.9], forgetting: [9.26, 5.7], min_acc: [83.45, 6.2], fa_sigma: [8.11, 6.36], first_task_acc: [79.76, 13.27], new_task_acc: [93.2, 0.7], last_acc: [76.1, 13.54]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [90.1, 0.57]}}
    podnet-50+10:
      seeds: 5
      metrics: {faa: [75.01, 1.76], aia: [78.94, 2.48], forgetting: [15.91, 0.97], min_acc: [81.02, 1.12], fa_sigma: [10.0, 0.74], first_task_acc: [72.59, 3.38], new_task_acc: [98.24, 0.58], last_acc: [75.01, 1.76]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [81.52, 0.69]}}
    podnet-framework-50+10:
      seeds: 5
      metrics: {faa: [63.77, 3.95], aia: [67.75, 4.27], forgetting: [21.38, 2.58], min_acc: [72.56, 3.27], fa_sigma: [14.28, 1.55], first_task_acc: [57.27, 5.46], new_task_acc: [96.54, 0.59], last_acc: [63.77, 3.95]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [68.02, 1.96]}}
    bsce-50+10:
      seeds: 5
      metrics: {faa: [43.72, 1.34], aia: [62.77, 1.01], forgetting: [0.6, 0.49], min_acc: [8.71, 0.21], fa_sigma: [25.06, 0.77], first_task_acc: [89.4, 1.58], new_task_acc: [0.3, 0.22], last_acc: [43.72, 1.34]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [62.63, 0.95]}}
    bsce-framework-50+10:
      seeds: 5
      metrics: {faa: [37.33, 2.37], aia: [57.06, 2.28], forgetting: [1.75, 0.43], min_acc: [7.32, 0.55], fa_sigma: [21.46, 1.36], first_task_acc: [80.4, 3.48], new_task_acc: [0.04, 0.09], last_acc: [37.33, 2.37]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [55.9, 2.37]}}
    il-baseline-imagenet100-50+5:
      seeds: 3
      metrics: {faa: [50.83, 0.63], aia: [69.52, 0.98], forgetting: [3.39, 1.11], min_acc: [28.28, 0.85], fa_sigma: [31.07, 1.62], first_task_acc: [90.98, 1.24], new_task_acc: [14.13, 0.87], last_acc: [50.83, 0.63]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [70.8, 0.5]}}
    il-baseline-framework-imagenet100-50+5:
      seeds: 3
      metrics: {faa: [48.88, 1.76], aia: [67.25, 1.3], forgetting: [6.27, 4.83], min_acc: [25.82, 3.12], fa_sigma: [28.52, 3.24], first_task_acc: [88.54, 2.73], new_task_acc: [16.17, 8.33], last_acc: [48.88, 1.76]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [65.15, 0.63]}}
    ucir-imagenet100-50+5:
      seeds: 3
      metrics: {faa: [85.82, 1.63], aia: [89.28, 1.06], forgetting: [4.59, 0.54], min_acc: [88.57, 0.61], fa_sigma: [4.02, 0.22], first_task_acc: [86.97, 1.58], new_task_acc: [92.67, 0.4], last_acc: [85.82, 1.63]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [90.64, 0.26]}}
    ucir-framework-imagenet100-50+5:
      seeds: 3
      metrics: {faa: [85.08, 4.14], aia: [89.05, 3.19], forgetting: [5.74, 0.35], min_acc: [87.25, 3.28], fa_sigma: [3.81, 1.25], first_task_acc: [86.99, 3.7], new_task_acc: [92.5, 3.15], last_acc: [85.08, 4.14]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [91.7, 0.91]}}
    podnet-imagenet100-50+5:
      seeds: 5
      metrics: {faa: [72.79, 2.48], aia: [78.25, 2.1], forgetting: [17.77, 1.46], min_acc: [79.2, 1.39], fa_sigma: [12.86, 2.05], first_task_acc: [70.03, 3.4], new_task_acc: [97.7, 0.63], last_acc: [72.79, 2.48]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [79.43, 0.47]}}
    podnet-framework-imagenet100-50+5:
      seeds: 5
      metrics: {faa: [62.31, 4.1], aia: [70.95, 2.2], forgetting: [23.46, 3.45], min_acc: [73.24, 3.48], fa_sigma: [18.15, 1.97], first_task_acc: [58.58, 3.05], new_task_acc: [96.7, 0.67], last_acc: [62.31, 4.1]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [70.42, 0.92]}}
    bsce-imagenet100-50+5:
      seeds: 5
      metrics: {faa: [62.12, 2.15], aia: [75.8, 1.86], forgetting: [1.79, 2.29], min_acc: [48.08, 2.78], fa_sigma: [22.41, 2.19], first_task_acc: [89.86, 2.37], new_task_acc: [36.32, 3.25], last_acc: [62.12, 2.15]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [75.72, 0.6]}}
    bsce-framework-imagenet100-50+5:
      seeds: 5
      metrics: {faa: [54.27, 1.56], aia: [70.74, 1.5], forgetting: [5.98, 1.4], min_acc: [37.0, 4.0], fa_sigma: [24.36, 2.16], first_task_acc: [86.97, 1.9], new_task_acc: [28.62, 5.2], last_acc: [54.27, 1.56]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [67.95, 0.98]}}
    il-baseline-imagenet100-50+10:
      seeds: 3
      metrics: {faa: [45.1, 0.8], aia: [63.8, 0.82], forgetting: [0.15, 0.03], min_acc: [9.02, 0.16], fa_sigma: [25.93, 0.46], first_task_acc: [91.21, 1.19], new_task_acc: [0.0, 0.0], last_acc: [45.1, 0.8]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [64.35, 0.33]}}
    il-baseline-framework-imagenet100-50+10:
      seeds: 3
      metrics: {faa: [41.93, 1.29], aia: [61.67, 0.6], forgetting: [0.85, 0.27], min_acc: [8.39, 0.26], fa_sigma: [24.11, 0.74], first_task_acc: [87.67, 1.03], new_task_acc: [0.0, 0.0], last_acc: [41.93, 1.29]}
      kernels: {method: il-baseline, count: 4, seeds: [0], metrics: {aia: [60.34, 1.05]}}
    ucir-imagenet100-50+10:
      seeds: 3
      metrics: {faa: [85.13, 0.63], aia: [89.13, 0.86], forgetting: [3.74, 0.69], min_acc: [88.33, 0.2], fa_sigma: [4.1, 0.52], first_task_acc: [87.03, 1.55], new_task_acc: [92.17, 0.15], last_acc: [85.13, 0.63]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [90.19, 0.35]}}
    ucir-framework-imagenet100-50+10:
      seeds: 3
      metrics: {faa: [76.1, 13.54], aia: [84.27, 8.9], forgetting: [9.26, 5.7], min_acc: [83.45, 6.2], fa_sigma: [8.11, 6.36], first_task_acc: [79.76, 13.27], new_task_acc: [93.2, 0.7], last_acc: [76.1, 13.54]}
      kernels: {method: ucir, count: 4, seeds: [0], metrics: {aia: [90.1, 0.57]}}
    podnet-imagenet100-50+10:
      seeds: 5
      metrics: {faa: [75.01, 1.76], aia: [78.94, 2.48], forgetting: [15.91, 0.97], min_acc: [81.02, 1.12], fa_sigma: [10.0, 0.74], first_task_acc: [72.59, 3.38], new_task_acc: [98.24, 0.58], last_acc: [75.01, 1.76]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [81.52, 0.69]}}
    podnet-framework-imagenet100-50+10:
      seeds: 5
      metrics: {faa: [63.77, 3.95], aia: [67.75, 4.27], forgetting: [21.38, 2.58], min_acc: [72.56, 3.27], fa_sigma: [14.28, 1.55], first_task_acc: [57.27, 5.46], new_task_acc: [96.54, 0.59], last_acc: [63.77, 3.95]}
      kernels: {method: podnet, count: 4, seeds: [0], metrics: {aia: [68.02, 1.96]}}
    bsce-imagenet100-50+10:
      seeds: 5
      metrics: {faa: [43.72, 1.34], aia: [62.77, 1.01], forgetting: [0.6, 0.49], min_acc: [8.71, 0.21], fa_sigma: [25.06, 0.77], first_task_acc: [89.4, 1.58], new_task_acc: [0.3, 0.22], last_acc: [43.72, 1.34]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [62.63, 0.95]}}
    bsce-framework-imagenet100-50+10:
      seeds: 5
      metrics: {faa: [37.33, 2.37], aia: [57.06, 2.28], forgetting: [1.75, 0.43], min_acc: [7.32, 0.55], fa_sigma: [21.46, 1.36], first_task_acc: [80.4, 3.48], new_task_acc: [0.04, 0.09], last_acc: [37.33, 2.37]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [55.9, 2.37]}}
    bsce-ssl:
      seeds: 5
      metrics: {faa: [48.99, 1.78], aia: [67.86, 1.69], forgetting: [1.77, 1.07], min_acc: [25.46, 2.78], fa_sigma: [30.66, 0.81], first_task_acc: [90.72, 1.1], new_task_acc: [9.52, 3.14], last_acc: [48.99, 1.78]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [66.3, 0.37], first_task_acc: [89.84, 0.5], new_task_acc: [7.15, 0.57]}}
    bsce-am:
      seeds: 5
      metrics: {faa: [65.12, 2.5], aia: [77.17, 2.09], forgetting: [2.62, 2.18], min_acc: [54.32, 1.68], fa_sigma: [18.87, 1.46], first_task_acc: [88.24, 2.57], new_task_acc: [45.52, 3.56], last_acc: [65.12, 2.5]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [78.52, 0.93], first_task_acc: [90.51, 1.02], new_task_acc: [42.42, 2.68]}}
    bsce-ssl-am:
      seeds: 5
      metrics: {faa: [49.88, 2.57], aia: [68.04, 2.14], forgetting: [3.65, 2.25], min_acc: [30.69, 4.08], fa_sigma: [27.36, 1.0], first_task_acc: [86.7, 1.58], new_task_acc: [17.78, 3.48], last_acc: [49.88, 2.57]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [66.67, 0.56], first_task_acc: [87.08, 1.16], new_task_acc: [13.1, 1.6]}}
    bsce-am-awkd:
      seeds: 5
      metrics: {faa: [65.62, 3.09], aia: [77.63, 2.24], forgetting: [8.64, 3.73], min_acc: [54.52, 4.56], fa_sigma: [16.46, 3.52], first_task_acc: [87.68, 1.48], new_task_acc: [53.28, 10.5], last_acc: [65.62, 3.09]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [76.5, 1.43], first_task_acc: [89.37, 1.52], new_task_acc: [41.88, 1.05]}}
    bsce-ssl-se:
      seeds: 5
      metrics: {faa: [49.86, 2.86], aia: [67.93, 2.24], forgetting: [1.38, 1.38], min_acc: [27.72, 3.21], fa_sigma: [29.14, 1.19], first_task_acc: [89.12, 2.08], new_task_acc: [12.62, 4.61], last_acc: [49.86, 2.86]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [66.04, 0.95], first_task_acc: [89.15, 1.39], new_task_acc: [7.35, 1.34]}}
    bsce-ssl-se-awkd:
      seeds: 5
      metrics: {faa: [50.83, 3.22], aia: [68.54, 2.25], forgetting: [5.44, 2.55], min_acc: [30.97, 3.07], fa_sigma: [24.93, 1.22], first_task_acc: [87.07, 2.69], new_task_acc: [21.76, 2.88], last_acc: [50.83, 3.22]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [68.16, 1.49], first_task_acc: [89.24, 0.79], new_task_acc: [15.68, 3.91]}}
    bsce-unweighted:
      seeds: 5
      metrics: {faa: [54.91, 0.93], aia: [71.4, 1.32], forgetting: [5.86, 1.3], min_acc: [38.92, 2.12], fa_sigma: [24.04, 1.27], first_task_acc: [87.11, 2.08], new_task_acc: [29.9, 2.21], last_acc: [54.91, 0.93]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [70.14, 1.05], first_task_acc: [87.55, 1.11], new_task_acc: [25.82, 2.82]}}
    bsce-weighted:
      seeds: 5
      metrics: {faa: [51.65, 1.91], aia: [69.18, 1.86], forgetting: [5.54, 1.81], min_acc: [33.51, 4.86], fa_sigma: [25.35, 1.67], first_task_acc: [86.54, 1.35], new_task_acc: [23.62, 5.37], last_acc: [51.65, 1.91]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [67.53, 0.27], first_task_acc: [87.39, 0.22], new_task_acc: [18.2, 1.84]}}
    bsce-map:
      seeds: 5
      metrics: {faa: [52.59, 2.25], aia: [70.08, 1.45], forgetting: [2.61, 0.77], min_acc: [34.76, 3.43], fa_sigma: [27.54, 0.72], first_task_acc: [87.86, 1.36], new_task_acc: [20.7, 2.92], last_acc: [52.59, 2.25]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [67.44, 0.95], first_task_acc: [87.76, 1.22], new_task_acc: [15.2, 0.86]}}
    bsce-unweighted-map:
      seeds: 5
      metrics: {faa: [58.41, 1.83], aia: [73.53, 1.67], forgetting: [8.23, 1.44], min_acc: [43.63, 2.63], fa_sigma: [21.03, 2.23], first_task_acc: [87.16, 1.94], new_task_acc: [39.16, 4.68], last_acc: [58.41, 1.83]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [71.53, 1.18], first_task_acc: [86.85, 1.34], new_task_acc: [34.05, 2.35]}}
    bsce-se:
      seeds: 5
      metrics: {faa: [60.64, 4.16], aia: [74.87, 2.85], forgetting: [0.06, 1.28], min_acc: [46.26, 6.84], fa_sigma: [23.83, 1.74], first_task_acc: [89.89, 1.31], new_task_acc: [32.0, 7.73], last_acc: [60.64, 4.16]}
      kernels: {method: bsce, count: 4, seeds: [0], metrics: {aia: [75.92, 0.82], first_task_acc: [91.21, 1.02], new_task_acc: [31.72, 1.31]}}
    co2l:
      seeds: 3
      metrics: {faa: [76.33, 6.01], aia: [84.17, 2.41], forgetting: [10.21, 4.52], min_acc: [72.92, 5.01], fa_sigma: [13.83, 2.36], first_task_acc: [88.5, 4.77], new_task_acc: [80.62, 4.33], last_acc: [76.33, 6.01]}
      kernels: {method: co2l, count: 4, seeds: [0], metrics: {aia: [86.09, 1.17], last_acc: [80.38, 1.55]}}
    co2l-framework:
      seeds: 3
      metrics: {faa: [79.0, 3.0], aia: [83.4, 0.68], forgetting: [2.5, 1.88], min_acc: [74.17, 0.95], fa_sigma: [12.49, 3.92], first_task_acc: [91.83, 6.53], new_task_acc: [76.25, 1.88], last_acc: [79.0, 3.0]}
      kernels: {method: co2l, count: 4, seeds: [0], metrics: {aia: [84.38, 0.43], last_acc: [77.25, 1.89]}}
    finetune-classifiers:
      seeds: 3
      metrics: {faa: [21.88, 1.77], aia: [47.75, 1.48], forgetting: [77.06, 2.72], min_acc: [14.65, 2.42], fa_sigma: [29.59, 0.29], first_task_acc: [23.22, 2.69], new_task_acc: [90.44, 0.89], last_acc: [21.88, 1.77], faa_own: [9.42, 0.31], faa_class_mean: [18.17, 1.78], faa_ridge: [20.7, 1.13], faa_gaussian: [21.88, 1.77], faa_gaussian_unmoved: [11.97, 1.07]}
      kernels: {method: finetune, count: 4, seeds: [0], metrics: {faa_own: [9.29, 0.14], faa_class_mean: [17.55, 1.63], faa_ridge: [20.11, 3.39], faa_gaussian: [21.52, 2.45], faa_gaussian_unmoved: [11.05, 0.6]}}
    lwf-ss-classifiers:
      seeds: 3
      metrics: {faa: [52.52, 5.45], aia: [74.47, 2.45], forgetting: [42.44, 6.63], min_acc: [48.63, 6.08], fa_sigma: [31.82, 4.47], first_task_acc: [49.05, 6.98], new_task_acc: [89.87, 0.97], last_acc: [52.52, 5.45], faa_own: [37.78, 4.74], faa_class_mean: [55.38, 3.66], faa_ridge: [55.25, 1.4], faa_gaussian: [52.52, 5.45], faa_gaussian_unmoved: [42.93, 2.95]}
      kernels: {method: lwf-ss, count: 4, seeds: [0], metrics: {faa_own: [35.1, 0.87], faa_class_mean: [52.84, 0.33], faa_ridge: [52.04, 2.36], faa_gaussian: [48.7, 1.49], faa_gaussian_unmoved: [41.85, 2.17]}}
    mitm-classifiers:
      seeds: 3
      metrics: {faa: [46.78, 3.77], aia: [67.45, 1.82], forgetting: [48.43, 4.33], min_acc: [41.89, 4.44], fa_sigma: [35.05, 2.31], first_task_acc: [41.47, 1.63], new_task_acc: [89.74, 0.85], last_acc: [46.78, 3.77], faa_own: [33.47, 1.33], faa_class_mean: [49.17, 1.78], faa_ridge: [47.5, 2.3], faa_gaussian: [46.78, 3.77], faa_gaussian_unmoved: [38.77, 2.76]}
      kernels: {method: mitm, count: 4, seeds: [0], metrics: {faa_own: [34.06, 0.97], faa_class_mean: [48.14, 0.76], faa_ridge: [46.9, 0.67], faa_gaussian: [46.09, 0.39], faa_gaussian_unmoved: [40.67, 1.39]}}
    fecam:
      seeds: 3
      metrics: {faa: [57.25, 3.01], aia: [71.29, 1.86], forgetting: [5.83, 0.2], min_acc: [59.48, 2.85], fa_sigma: [16.4, 2.1], first_task_acc: [90.75, 2.86], new_task_acc: [58.69, 3.44], last_acc: [57.25, 3.01]}
      kernels: {method: fecam, count: 4, seeds: [0], metrics: {faa: [59.35, 0.08], aia: [73.04, 0.07], forgetting: [5.65, 0.05], fa_sigma: [15.42, 0.03]}}
    dpcr:
      seeds: 3
      metrics: {faa: [41.53, 2.11], aia: [59.11, 1.85], forgetting: [0.96, 1.97], min_acc: [43.0, 1.58], fa_sigma: [19.54, 1.03], first_task_acc: [65.1, 2.32], new_task_acc: [36.78, 3.77], last_acc: [41.53, 2.11]}
      kernels: {method: dpcr, count: 4, seeds: [0], metrics: {faa: [39.74, 0.49], aia: [57.03, 0.08], forgetting: [1.03, 0.67], fa_sigma: [19.72, 0.4]}}
    dpcr-plain:
      seeds: 3
      metrics: {faa: [41.53, 2.11], aia: [59.11, 1.85], forgetting: [0.96, 1.97], min_acc: [43.0, 1.58], fa_sigma: [19.54, 1.03], first_task_acc: [65.1, 2.32], new_task_acc: [36.78, 3.77], last_acc: [41.53, 2.11]}
      kernels: {method: dpcr, count: 4, seeds: [0], metrics: {faa: [39.74, 0.49], aia: [57.03, 0.08], forgetting: [1.03, 0.67], fa_sigma: [19.72, 0.4]}}
    apr:
      seeds: 3
      metrics: {faa: [32.7, 1.74], aia: [56.43, 0.4], forgetting: [47.61, 0.45], min_acc: [27.98, 1.78], fa_sigma: [27.44, 1.03], first_task_acc: [48.65, 4.71], new_task_acc: [73.87, 1.45], last_acc: [32.7, 1.74]}
      kernels: {method: apr, count: 4, seeds: [0], metrics: {faa: [31.84, 0.65], aia: [57.03, 0.2], forgetting: [47.47, 0.44], fa_sigma: [27.08, 0.43]}}
    mitm-plus:
      seeds: 3
      metrics: {faa: [62.7, 4.62], aia: [83.88, 2.28], forgetting: [34.22, 4.23], min_acc: [59.5, 4.92], fa_sigma: [25.39, 3.85], first_task_acc: [73.27, 4.73], new_task_acc: [92.93, 0.84], last_acc: [62.7, 4.62], faa_own: [29.83, 3.4], faa_class_mean: [65.25, 3.88], faa_ridge: [61.97, 2.16], faa_gaussian: [62.7, 4.62], faa_gaussian_unmoved: [37.43, 4.22]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [67.11, 1.21], aia: [86.37, 0.12], forgetting: [30.21, 1.53], fa_sigma: [21.45, 1.84], faa_own: [33.5, 0.88], faa_class_mean: [69.46, 0.64], faa_ridge: [64.64, 0.9], faa_gaussian: [67.11, 1.21], faa_gaussian_unmoved: [42.54, 1.22]}}
    mitm-plus-fifth:
      seeds: 3
      metrics: {faa: [62.7, 4.62], aia: [83.88, 2.28], forgetting: [34.22, 4.23], min_acc: [57.63, 4.28], fa_sigma: [25.39, 3.85], first_task_acc: [73.27, 4.73], new_task_acc: [92.93, 0.84], last_acc: [62.7, 4.62], stability_gap: [2.67, 0.76], faa_own: [29.83, 3.4], faa_class_mean: [65.25, 3.88], faa_ridge: [61.97, 2.16], faa_gaussian: [62.7, 4.62], faa_gaussian_unmoved: [37.43, 4.22]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [67.11, 1.21], aia: [86.37, 0.12], forgetting: [30.21, 1.53], fa_sigma: [21.45, 1.84], stability_gap: [3.12, 1.31]}}
    mitm-plus-whole:
      seeds: 3
      metrics: {faa: [62.7, 4.62], aia: [83.88, 2.28], forgetting: [34.22, 4.23], min_acc: [59.5, 4.92], fa_sigma: [25.39, 3.85], first_task_acc: [73.27, 4.73], new_task_acc: [92.93, 0.84], last_acc: [62.7, 4.62], faa_own: [29.83, 3.4], faa_class_mean: [65.25, 3.88], faa_ridge: [61.97, 2.16], faa_gaussian: [62.7, 4.62], faa_gaussian_unmoved: [37.43, 4.22]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [67.11, 1.21], aia: [86.37, 0.12], forgetting: [30.21, 1.53], fa_sigma: [21.45, 1.84]}}
    mitm-plus-last-stage:
      seeds: 3
      metrics: {faa: [52.12, 3.04], aia: [76.49, 2.95], forgetting: [43.72, 2.13], min_acc: [48.0, 3.13], fa_sigma: [30.96, 2.35], first_task_acc: [55.78, 6.04], new_task_acc: [90.67, 1.4], last_acc: [52.12, 3.04], faa_own: [29.83, 3.4], faa_class_mean: [57.97, 5.13], faa_ridge: [54.95, 3.52], faa_gaussian: [52.12, 3.04], faa_gaussian_unmoved: [39.75, 6.2]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [55.14, 0.69], aia: [79.66, 0.38], forgetting: [41.4, 0.94], fa_sigma: [29.43, 0.88]}}
    mitm-plus-no-rotation:
      seeds: 3
      metrics: {faa: [61.6, 3.76], aia: [84.19, 1.13], forgetting: [34.39, 5.15], min_acc: [58.28, 4.57], fa_sigma: [24.27, 5.71], first_task_acc: [75.92, 4.63], new_task_acc: [91.81, 1.01], last_acc: [61.6, 3.76], faa_own: [17.57, 3.96], faa_class_mean: [58.9, 0.09], faa_ridge: [60.52, 3.7], faa_gaussian: [61.6, 3.76], faa_gaussian_unmoved: [34.53, 1.65]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [61.71, 1.31], aia: [85.35, 0.36], forgetting: [34.92, 1.66], fa_sigma: [24.87, 1.75]}}
    mitm-plus-short-start:
      seeds: 3
      metrics: {faa: [55.75, 5.73], aia: [79.66, 3.68], forgetting: [41.26, 6.58], min_acc: [51.85, 6.41], fa_sigma: [29.89, 5.26], first_task_acc: [66.27, 11.44], new_task_acc: [92.33, 0.19], last_acc: [55.75, 5.73], faa_own: [35.23, 2.45], faa_class_mean: [55.98, 3.48], faa_ridge: [54.67, 2.66], faa_gaussian: [55.75, 5.73], faa_gaussian_unmoved: [31.85, 2.76]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [60.1, 1.41], aia: [82.71, 0.58], forgetting: [36.33, 1.47], fa_sigma: [24.46, 0.86]}}
    mitm-plus-full-trailing:
      seeds: 3
      metrics: {faa: [66.63, 2.96], aia: [84.56, 2.5], forgetting: [28.35, 2.31], min_acc: [64.22, 3.02], fa_sigma: [18.23, 2.12], first_task_acc: [73.42, 6.63], new_task_acc: [91.43, 1.42], last_acc: [66.63, 2.96], faa_own: [24.5, 5.64], faa_class_mean: [62.8, 3.39], faa_ridge: [64.53, 0.89], faa_gaussian: [66.63, 2.96], faa_gaussian_unmoved: [42.1, 3.48]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [70.5, 0.88], aia: [86.79, 0.4], forgetting: [25.24, 1.2], fa_sigma: [16.52, 1.04]}}
    mitm-plus-20-steps:
      seeds: 3
      metrics: {faa: [36.8, 2.83], aia: [57.37, 0.46], forgetting: [60.12, 2.29], min_acc: [32.82, 2.9], fa_sigma: [35.74, 0.56], first_task_acc: [10.6, 0.66], new_task_acc: [93.7, 0.72], last_acc: [36.8, 2.83], faa_own: [10.22, 0.4], faa_class_mean: [26.93, 2.6], faa_ridge: [36.47, 1.87], faa_gaussian: [36.8, 2.83], faa_gaussian_unmoved: [23.05, 3.92]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [34.34, 0.52], aia: [57.2, 0.66], forgetting: [62.28, 0.48], fa_sigma: [34.74, 0.76]}}
    dpcr-20-steps:
      seeds: 3
      metrics: {faa: [27.53, 3.07], aia: [46.63, 3.6], forgetting: [-11.44, 5.26], min_acc: [27.82, 3.45], fa_sigma: [20.2, 2.41], first_task_acc: [37.15, 10.27], new_task_acc: [12.96, 2.24], last_acc: [27.53, 3.07]}
      kernels: {method: dpcr, count: 4, seeds: [0], metrics: {faa: [30.08, 1.18], aia: [49.49, 0.08], forgetting: [-15.92, 1.16], fa_sigma: [18.4, 0.58]}}
    mitm-plus-tinyimagenet:
      seeds: 3
      metrics: {faa: [62.7, 4.62], aia: [83.88, 2.28], forgetting: [34.22, 4.23], min_acc: [59.5, 4.92], fa_sigma: [25.39, 3.85], first_task_acc: [73.27, 4.73], new_task_acc: [92.93, 0.84], last_acc: [62.7, 4.62], faa_own: [29.83, 3.4], faa_class_mean: [65.25, 3.88], faa_ridge: [61.97, 2.16], faa_gaussian: [62.7, 4.62], faa_gaussian_unmoved: [37.43, 4.22]}
      kernels: {method: mitm-plus, count: 4, seeds: [0], metrics: {faa: [67.11, 1.21], aia: [86.37, 0.12], forgetting: [30.21, 1.53], fa_sigma: [21.45, 1.84]}}
    dpcr-tinyimagenet:
      seeds: 3
      metrics: {faa: [41.53, 2.11], aia: [59.11, 1.85], forgetting: [0.96, 1.97], min_acc: [43.0, 1.58], fa_sigma: [19.54, 1.03], first_task_acc: [65.1, 2.32], new_task_acc: [36.78, 3.77], last_acc: [41.53, 2.11]}
      kernels: {method: dpcr, count: 4, seeds: [0], metrics: {faa: [39.74, 0.49], aia: [57.03, 0.08], forgetting: [1.03, 0.67], fa_sigma: [19.72, 0.4]}}
    class-mean-vit-b:
      seeds: 3
      metrics: {faa: [44.27, 3.8], aia: [56.91, 2.59], forgetting: [14.96, 1.28], min_acc: [44.28, 3.71], fa_sigma: [6.04, 0.43], first_task_acc: [59.6, 5.36], new_task_acc: [54.93, 3.33], last_acc: [44.27, 3.8]}
      kernels: {method: simplecil, count: 4, seeds: [0], metrics: {faa: [41.15, 0.0], aia: [56.13, 0.0]}}
    ridge-vit-b:
      seeds: 3
      metrics: {faa: [46.9, 7.59], aia: [60.59, 5.77], forgetting: [17.02, 3.48], min_acc: [46.93, 7.45], fa_sigma: [7.73, 0.83], first_task_acc: [62.78, 5.35], new_task_acc: [59.81, 5.48], last_acc: [46.9, 7.59]}
      kernels: {method: ranpac, count: 4, seeds: [0], metrics: {faa: [39.6, 0.0], aia: [54.94, 0.0]}}
    ranpac-vit-b:
      seeds: 3
      metrics: {faa: [52.8, 4.17], aia: [66.06, 3.63], forgetting: [16.91, 1.86], min_acc: [52.63, 4.72], fa_sigma: [7.03, 1.04], first_task_acc: [68.22, 5.24], new_task_acc: [65.91, 3.46], last_acc: [52.8, 4.17]}
      kernels: {method: ranpac, count: 4, seeds: [0], metrics: {faa: [49.4, 0.0], aia: [63.73, 0.0]}}
    slda-vit-b:
      seeds: 3
      metrics: {faa: [57.87, 5.78], aia: [69.25, 4.76], forgetting: [13.22, 1.61], min_acc: [57.96, 5.87], fa_sigma: [5.35, 1.88], first_task_acc: [71.1, 3.94], new_task_acc: [67.81, 4.53], last_acc: [57.87, 5.78]}
      kernels: {method: slda, count: 4, seeds: [0], metrics: {faa: [52.0, 0.0], aia: [64.59, 0.0]}}
    slda:
      seeds: 3
      metrics: {faa: [57.87, 5.78], aia: [69.25, 4.76], forgetting: [13.22, 1.61], min_acc: [57.96, 5.87], fa_sigma: [5.35, 1.88], first_task_acc: [71.1, 3.94], new_task_acc: [67.81, 4.53], last_acc: [57.87, 5.78]}
      kernels: {method: slda, count: 4, seeds: [0], metrics: {faa: [52.0, 0.0], aia: [64.59, 0.0]}}
    joint-online:
      seeds: 3
      metrics: {faa: [81.98, 4.18], fa_sigma: [9.04, 2.87], last_acc: [81.98, 4.18]}
      kernels: {method: joint, count: 4, seeds: [0], metrics: {faa: [79.89, 0.8]}}
    er-online:
      seeds: 3
      metrics: {faa: [69.28, 2.4], aia: [75.08, 1.72], forgetting: [28.42, 2.48], min_acc: [19.54, 1.53], fa_sigma: [28.68, 2.05], first_task_acc: [88.4, 2.17], new_task_acc: [96.47, 0.68], last_acc: [69.28, 2.4]}
      kernels: {method: er, count: 4, seeds: [0], metrics: {faa: [67.53, 1.97]}}
    er-ace-online:
      seeds: 3
      metrics: {faa: [81.55, 0.73], aia: [85.65, 1.59], forgetting: [-39.21, 3.49], min_acc: [68.39, 2.16], fa_sigma: [24.07, 1.56], first_task_acc: [92.73, 0.58], new_task_acc: [41.63, 4.24], last_acc: [81.55, 0.73]}
      kernels: {method: er-ace, count: 4, seeds: [0], metrics: {faa: [80.7, 0.69]}}
    ss-il-online:
      seeds: 3
      metrics: {faa: [63.05, 3.02], aia: [65.36, 0.83], forgetting: [-56.58, 4.38], min_acc: [26.39, 2.13], fa_sigma: [34.24, 0.99], first_task_acc: [91.88, 0.4], new_task_acc: [4.89, 1.34], last_acc: [63.05, 3.02]}
      kernels: {method: ss-il, count: 4, seeds: [0], metrics: {faa: [65.31, 0.42]}}
    der++-online:
      seeds: 3
      metrics: {faa: [19.53, 0.88], aia: [33.91, 2.72], forgetting: [67.02, 1.38], min_acc: [1.23, 0.26], fa_sigma: [29.38, 2.33], first_task_acc: [48.87, 3.2], new_task_acc: [83.26, 1.24], last_acc: [19.53, 0.88]}
      kernels: {method: der++, count: 4, seeds: [0], metrics: {faa: [20.23, 0.26]}}
    icarl-buffer500:
      seeds: 3
      metrics: {faa: [64.07, 6.85], aia: [73.94, 4.77], forgetting: [9.19, 0.35], min_acc: [64.72, 6.37], fa_sigma: [8.47, 3.7], first_task_acc: [77.88, 3.04], new_task_acc: [70.57, 7.92], last_acc: [64.07, 6.85]}
      kernels: {method: icarl, count: 4, seeds: [0], metrics: {faa: [69.32, 1.6], aia: [78.61, 1.05], forgetting: [10.51, 0.92], fa_sigma: [6.45, 0.87]}}
    mitm-replay-online:
      seeds: 3
      metrics: {faa: [22.45, 2.45], aia: [42.28, 1.56], forgetting: [47.39, 3.45], min_acc: [14.11, 2.61], fa_sigma: [19.81, 1.59], first_task_acc: [29.55, 3.23], new_task_acc: [66.16, 1.61], last_acc: [22.45, 2.45]}
      kernels: {method: mitm-replay, count: 4, seeds: [0], metrics: {faa: [23.9, 1.55]}}
