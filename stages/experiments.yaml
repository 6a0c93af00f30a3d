# Every experiment, declared once. report.yaml says which tables and figures show it.
#
# A setting comes from the last of these that gives it: the method's published recipe, the
# profile, the benchmark, params.yaml, the experiment.
#
# `min_acc: true` marks the experiments whose min-ACC is published. The `paper` profile
# evaluates those after every step.
#
# A `budget` lets a profile spend more or less on an experiment than on the others. Experiments
# that come out the same in a profile are one run, and are trained once.

# Each of these methods has a training stage, train@PROFILE-METHOD. `others` trains all the rest.
train_stages: [mitm, lwf-ss, logit-distillation, joint, finetune, ewc, lwf, dmc, fetril, efc, lwf-ldc,
  der, der++, er-ace, x-der, mitm-replay, er, ss-il, icarl, il-baseline, ucir, podnet, bsce, co2l,
  fecam, dpcr, apr, mitm-plus, simplecil, ranpac, slda, others]

# What a profile runs, unless params.yaml has `only`. The other profiles run everything.
only_in:
  slim: [mitm, lwf-ss, joint, mitm-table4, lwf-ss-table4]

benchmarks:
  cifar100-10: {data: cifar100, settings: {tasks: 10}}
  tinyimagenet-10: {data: tinyimagenet, settings: {tasks: 10}}
  cifar100-10-buffer500: {data: cifar100, settings: {tasks: 10, buffer: 500}}
  cifar100-10-buffer200: {data: cifar100, settings: {tasks: 10, buffer: 200}}
  # No table or figure looks inside the tasks of these, so only task ends are scored.
  cifar100-10-shuffled: {data: cifar100, settings: {tasks: 10, class_order: 1993, eval_every: 0}}
  cifar100-20: {data: cifar100, settings: {tasks: 20, eval_every: 0}}
  cifar10-5-buffer200: {data: cifar10, settings: {tasks: 5, classes: 10, buffer: 200, eval_every: 0}}
  cifar100-20-online: {data: cifar100, budget: online, settings: {tasks: 20, variant: online, eval_every: 0}}
  # 50+5 is a first task of 50 classes and then 5 tasks.
  cifar100-50+5: {data: cifar100, budget: murata, settings: &five {tasks: 6, first_task: 50, class_order: 1993, eval_every: 0}}
  cifar100-50+10: {data: cifar100, budget: murata, settings: &ten {tasks: 11, first_task: 50, class_order: 1993, eval_every: 0}}
  imagenet100-50+5: {data: imagenet100, budget: murata, settings: *five}
  imagenet100-50+10: {data: imagenet100, budget: murata, settings: *ten}

experiments:
  # MITM, Table 1 and the figures. Fine-tuning is in no table: it is the floor for the others.
  mitm: {title: MITM, method: mitm, benchmark: cifar100-10, min_acc: true}
  lwf-ss: {title: LwF-SS, method: lwf-ss, benchmark: cifar100-10, min_acc: true}
  joint: {title: Joint training, method: joint, benchmark: cifar100-10}
  finetune: {title: Fine-tuning, method: finetune, benchmark: cifar100-10}
  ewc: {title: EWC, method: ewc, benchmark: cifar100-10, min_acc: true}
  lwf: {title: LwF, method: lwf, benchmark: cifar100-10, min_acc: true}
  dmc: {title: DMC, method: dmc, benchmark: cifar100-10, settings: {auxiliary: tinyimagenet}}
  fetril: {title: FeTrIL, method: fetril, benchmark: cifar100-10}
  efc: {title: EFC, method: efc, benchmark: cifar100-10, min_acc: true}
  lwf-ldc: {title: LwF+LDC, method: lwf-ldc, benchmark: cifar100-10}

  # MITM, Table 2
  joint-tinyimagenet: {title: Joint training, method: joint, benchmark: tinyimagenet-10}
  ewc-tinyimagenet: {title: EWC, method: ewc, benchmark: tinyimagenet-10, settings: {variant: facil}}
  lwf-tinyimagenet: {title: LwF, method: lwf, benchmark: tinyimagenet-10, settings: {variant: facil}}
  fetril-tinyimagenet: {title: FeTrIL, method: fetril, benchmark: tinyimagenet-10}
  efc-tinyimagenet: {title: EFC, method: efc, benchmark: tinyimagenet-10}
  lwf-ldc-tinyimagenet: {title: LwF+LDC, method: lwf-ldc, benchmark: tinyimagenet-10}
  mitm-tinyimagenet: {title: MITM, method: mitm, benchmark: tinyimagenet-10}

  # MITM, Table 3
  joint-20-steps: {title: Joint training, method: joint, benchmark: cifar100-20}
  ewc-20-steps: {title: EWC, method: ewc, benchmark: cifar100-20, settings: {variant: facil}}
  lwf-20-steps: {title: LwF, method: lwf, benchmark: cifar100-20, settings: {variant: facil}}
  fetril-20-steps: {title: FeTrIL, method: fetril, benchmark: cifar100-20}
  efc-20-steps: {title: EFC, method: efc, benchmark: cifar100-20}
  mitm-20-steps: {title: MITM, method: mitm, benchmark: cifar100-20}

  # MITM, Table 4
  mitm-table4: {title: MITM, method: mitm, benchmark: cifar100-10, min_acc: true, budget: table4}
  lwf-ss-table4: {title: LwF-SS, method: lwf-ss, benchmark: cifar100-10, min_acc: true, budget: table4}
  logit-distillation: {title: Logit distillation, method: logit-distillation, benchmark: cifar100-10, min_acc: true, budget: table4}

  # Table 4's main pair again, at the paper's schedule.
  mitm-whole: {title: MITM, method: mitm, benchmark: cifar100-10, min_acc: true, budget: whole}
  lwf-ss-whole: {title: LwF-SS, method: lwf-ss, benchmark: cifar100-10, min_acc: true, budget: whole}

  # The test of capacity: Table 4's schedule again, on a larger network.
  mitm-larger-fifth: {title: MITM, method: mitm, benchmark: cifar100-10, min_acc: true, budget: larger-fifth}
  lwf-ss-larger-fifth: {title: "LwF-SS, Eq. 6 as a mean", method: lwf-ss, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true, budget: larger-fifth}

  # MITM, Table 5. With `min_acc`, lambda 1.0 is the same run as `mitm`, and is trained once.
  mitm-lambda-0.5: {title: "MITM, lambda 0.5", method: mitm, benchmark: cifar100-10, settings: {lambda: 0.5}}
  mitm-lambda-0.8: {title: "MITM, lambda 0.8", method: mitm, benchmark: cifar100-10, settings: {lambda: 0.8}}
  mitm-lambda-1.0: {title: "MITM, lambda 1.0", method: mitm, benchmark: cifar100-10, settings: {lambda: 1.0}, min_acc: true}
  mitm-lambda-1.2: {title: "MITM, lambda 1.2", method: mitm, benchmark: cifar100-10, settings: {lambda: 1.2}}
  mitm-lambda-2.0: {title: "MITM, lambda 2.0", method: mitm, benchmark: cifar100-10, settings: {lambda: 2.0}}

  # Eq. 6 as a mean over the old classes, the other reading. LwF-SS has the same term, so a true
  # reading has to fit its published row too. The runs at 6, 20, 50 and 100 epochs show whether
  # MITM's lead grows with the schedule.
  mitm-norm-old: {title: "MITM, Eq. 6 as a mean", method: mitm, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true}
  lwf-ss-norm-old: {title: "LwF-SS, Eq. 6 as a mean", method: lwf-ss, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true}
  mitm-short: {title: "MITM, Eq. 6 as a mean", method: mitm, benchmark: cifar100-10, settings: {trailing_norm: old}, budget: short}
  lwf-ss-short: {title: "LwF-SS, Eq. 6 as a mean", method: lwf-ss, benchmark: cifar100-10, settings: {trailing_norm: old}, budget: short}
  mitm-norm-old-fifth: {title: "MITM, Eq. 6 as a mean", method: mitm, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true, budget: table4}
  lwf-ss-norm-old-fifth: {title: "LwF-SS, Eq. 6 as a mean", method: lwf-ss, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true, budget: table4}
  mitm-half: {title: "MITM, Eq. 6 as a mean", method: mitm, benchmark: cifar100-10, settings: {trailing_norm: old}, budget: half}
  lwf-ss-half: {title: "LwF-SS, Eq. 6 as a mean", method: lwf-ss, benchmark: cifar100-10, settings: {trailing_norm: old}, budget: half}
  mitm-norm-old-whole: {title: "MITM, Eq. 6 as a mean", method: mitm, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true, budget: whole}
  lwf-ss-norm-old-whole: {title: "LwF-SS, Eq. 6 as a mean", method: lwf-ss, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true, budget: whole}

  # Eq. 6 divided by one task's classes: the run of `mitm`, and the first seed of `mitm-table4`.
  mitm-norm-task: {title: MITM, method: mitm, benchmark: cifar100-10, min_acc: true}
  mitm-norm-task-fifth: {title: MITM, method: mitm, benchmark: cifar100-10, min_acc: true, budget: fifth}

  # MITM with a new leading network for each task. All else is as in `mitm-norm-task-fifth`.
  mitm-leader-reset: {title: "MITM, a new leading network for each task", method: mitm, benchmark: cifar100-10,
    settings: {leading_at_boundary: reset}, budget: fifth}

  # MITM, Table 6
  der-buffer500: {title: DER, method: der, benchmark: cifar100-10-buffer500, min_acc: true}
  der++-buffer500: {title: DER++, method: der++, benchmark: cifar100-10-buffer500, min_acc: true}
  er-ace-buffer500: {title: ER-ACE, method: er-ace, benchmark: cifar100-10-buffer500, min_acc: true}
  x-der-buffer500: {title: X-DER, method: x-der, benchmark: cifar100-10-buffer500, min_acc: true}
  mitm-replay-buffer500: {title: MITM with replay, method: mitm-replay, benchmark: cifar100-10-buffer500, min_acc: true}
  der-buffer200: {title: DER, method: der, benchmark: cifar100-10-buffer200, min_acc: true}
  der++-buffer200: {title: DER++, method: der++, benchmark: cifar100-10-buffer200, min_acc: true}
  er-ace-buffer200: {title: ER-ACE, method: er-ace, benchmark: cifar100-10-buffer200, min_acc: true}
  x-der-buffer200: {title: X-DER, method: x-der, benchmark: cifar100-10-buffer200, min_acc: true}
  mitm-replay-buffer200: {title: MITM with replay, method: mitm-replay, benchmark: cifar100-10-buffer200, min_acc: true}

  icarl-buffer500: {title: iCaRL, method: icarl, benchmark: cifar100-10-buffer500}

  # Every method without exemplars whose min-ACC or stability gap is published.
  # `laptop` measures both exactly in these.
  mitm-exact: {title: MITM, method: mitm, benchmark: cifar100-10, min_acc: true, budget: exact}
  lwf-ss-exact: {title: "LwF-SS, Eq. 6 as a mean", method: lwf-ss, benchmark: cifar100-10, settings: {trailing_norm: old}, min_acc: true, budget: exact}
  efc-exact: {title: EFC, method: efc, benchmark: cifar100-10, min_acc: true, budget: exact}
  logit-distillation-exact: {title: Logit distillation, method: logit-distillation, benchmark: cifar100-10, min_acc: true, budget: exact}
  ewc-exact: {title: EWC, method: ewc, benchmark: cifar100-10, min_acc: true, budget: exact}
  lwf-exact: {title: LwF, method: lwf, benchmark: cifar100-10, min_acc: true, budget: exact}

  # Murata, Table 1: CIFAR-100, 50+5
  il-baseline-50+5: {title: IL-Baseline, method: il-baseline, benchmark: cifar100-50+5}
  il-baseline-framework-50+5: {title: IL-Baseline + framework, method: il-baseline, benchmark: cifar100-50+5, settings: {framework: true}}
  ucir-50+5: {title: UCIR, method: ucir, benchmark: cifar100-50+5}
  ucir-framework-50+5: {title: UCIR + framework, method: ucir, benchmark: cifar100-50+5, settings: {framework: true}}
  podnet-50+5: {title: PODNet, method: podnet, benchmark: cifar100-50+5}
  podnet-framework-50+5: {title: PODNet + framework, method: podnet, benchmark: cifar100-50+5, settings: {framework: true}}
  bsce-50+5: {title: BSCE, method: bsce, benchmark: cifar100-50+5}
  bsce-framework-50+5: {title: BSCE + framework, method: bsce, benchmark: cifar100-50+5, settings: {framework: true}}

  # Murata's main comparison, which `laptop` also runs for longer and with three seeds.
  bsce-long: {title: BSCE, method: bsce, benchmark: cifar100-50+5, budget: framework}
  bsce-framework-long: {title: BSCE + framework, method: bsce, benchmark: cifar100-50+5, settings: {framework: true}, budget: framework}

  # Murata, Table 1: CIFAR-100, 50+10
  il-baseline-50+10: {title: IL-Baseline, method: il-baseline, benchmark: cifar100-50+10}
  il-baseline-framework-50+10: {title: IL-Baseline + framework, method: il-baseline, benchmark: cifar100-50+10, settings: {framework: true}}
  ucir-50+10: {title: UCIR, method: ucir, benchmark: cifar100-50+10}
  ucir-framework-50+10: {title: UCIR + framework, method: ucir, benchmark: cifar100-50+10, settings: {framework: true}}
  podnet-50+10: {title: PODNet, method: podnet, benchmark: cifar100-50+10}
  podnet-framework-50+10: {title: PODNet + framework, method: podnet, benchmark: cifar100-50+10, settings: {framework: true}}
  bsce-50+10: {title: BSCE, method: bsce, benchmark: cifar100-50+10}
  bsce-framework-50+10: {title: BSCE + framework, method: bsce, benchmark: cifar100-50+10, settings: {framework: true}}

  # Murata, Table 1: ImageNet100, 50+5
  il-baseline-imagenet100-50+5: {title: IL-Baseline, method: il-baseline, benchmark: imagenet100-50+5}
  il-baseline-framework-imagenet100-50+5: {title: IL-Baseline + framework, method: il-baseline, benchmark: imagenet100-50+5, settings: {framework: true}}
  ucir-imagenet100-50+5: {title: UCIR, method: ucir, benchmark: imagenet100-50+5}
  ucir-framework-imagenet100-50+5: {title: UCIR + framework, method: ucir, benchmark: imagenet100-50+5, settings: {framework: true}}
  podnet-imagenet100-50+5: {title: PODNet, method: podnet, benchmark: imagenet100-50+5}
  podnet-framework-imagenet100-50+5: {title: PODNet + framework, method: podnet, benchmark: imagenet100-50+5, settings: {framework: true}}
  bsce-imagenet100-50+5: {title: BSCE, method: bsce, benchmark: imagenet100-50+5}
  bsce-framework-imagenet100-50+5: {title: BSCE + framework, method: bsce, benchmark: imagenet100-50+5, settings: {framework: true}}

  # Murata, Table 1: ImageNet100, 50+10
  il-baseline-imagenet100-50+10: {title: IL-Baseline, method: il-baseline, benchmark: imagenet100-50+10}
  il-baseline-framework-imagenet100-50+10: {title: IL-Baseline + framework, method: il-baseline, benchmark: imagenet100-50+10, settings: {framework: true}}
  ucir-imagenet100-50+10: {title: UCIR, method: ucir, benchmark: imagenet100-50+10}
  ucir-framework-imagenet100-50+10: {title: UCIR + framework, method: ucir, benchmark: imagenet100-50+10, settings: {framework: true}}
  podnet-imagenet100-50+10: {title: PODNet, method: podnet, benchmark: imagenet100-50+10}
  podnet-framework-imagenet100-50+10: {title: PODNet + framework, method: podnet, benchmark: imagenet100-50+10, settings: {framework: true}}
  bsce-imagenet100-50+10: {title: BSCE, method: bsce, benchmark: imagenet100-50+10}
  bsce-framework-imagenet100-50+10: {title: BSCE + framework, method: bsce, benchmark: imagenet100-50+10, settings: {framework: true}}

  # Murata, Tables 2 to 4: parts of the framework. SSL is SimSiam, AM the modified attention and
  # AwKD the attention-wise distillation. A part is on unless it is switched off here.
  bsce-ssl: {title: BSCE + SSL, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, attention: none, source_loss: none, map_loss: false}}
  bsce-am: {title: BSCE + AM, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, ssl: false, source_loss: none, map_loss: false}}
  bsce-ssl-am: {title: BSCE + SSL + AM, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, source_loss: none, map_loss: false}}
  bsce-am-awkd: {title: BSCE + AM + AwKD, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, ssl: false}}
  bsce-ssl-se: {title: BSCE + SSL + original SE, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, attention: original, source_loss: none, map_loss: false}}
  bsce-ssl-se-awkd: {title: BSCE + SSL + original SE + AwKD, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, attention: original}}
  bsce-unweighted: {title: BSCE + SSL + AM + unweighted source loss, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, source_loss: unweighted, map_loss: false}}
  bsce-weighted: {title: BSCE + SSL + AM + weighted source loss, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, map_loss: false}}
  bsce-map: {title: BSCE + SSL + AM + map loss, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, source_loss: none}}
  bsce-unweighted-map: {title: BSCE + SSL + AM + unweighted source loss + map loss, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, source_loss: unweighted}}

  # Murata, section 4.2: an SE-ResNet, to compare with the plain ResNet of bsce-50+5.
  bsce-se: {title: BSCE + original SE, method: bsce, benchmark: cifar100-50+5,
    settings: {framework: true, ssl: false, attention: original, source_loss: none, map_loss: false}}

  # Murata, Table 5
  co2l: {title: Co2L, method: co2l, benchmark: cifar10-5-buffer200}
  co2l-framework: {title: Co2L + framework, method: co2l, benchmark: cifar10-5-buffer200, settings: {framework: true}}

  # Beyond the papers. One run under another classifier scores all of them.
  finetune-classifiers: {title: Fine-tuning, method: finetune, benchmark: cifar100-10, settings: &gaussian {classifier: gaussian, eval_every: 0}}
  lwf-ss-classifiers: {title: LwF-SS, method: lwf-ss, benchmark: cifar100-10, settings: *gaussian}
  mitm-classifiers: {title: MITM, method: mitm, benchmark: cifar100-10, settings: *gaussian}
  fecam: {title: FeCAM, method: fecam, benchmark: cifar100-10}
  dpcr: {title: DPCR, method: dpcr, benchmark: cifar100-10}
  dpcr-plain: {title: DPCR without AutoAugment, method: dpcr, benchmark: cifar100-10, settings: {autoaugment: false}}
  apr: {title: APR, method: apr, benchmark: cifar100-10}
  mitm-plus: {title: MITM+, method: mitm-plus, benchmark: cifar100-10, settings: {eval_every: 0}}
  mitm-plus-fifth: {title: MITM+, method: mitm-plus, benchmark: cifar100-10, budget: table4}
  mitm-plus-whole: {title: MITM+, method: mitm-plus, benchmark: cifar100-10, settings: {eval_every: 0}, budget: whole}

  # MITM+ without each of its parts. Its own run scores the other classifiers.
  mitm-plus-last-stage: {title: "MITM+, last stage alone", method: mitm-plus, benchmark: cifar100-10,
    settings: {eval_every: 0, features: last}}
  mitm-plus-no-rotation: {title: "MITM+, no self-rotation", method: mitm-plus, benchmark: cifar100-10,
    settings: {eval_every: 0, self_rotation: false}}
  mitm-plus-short-start: {title: "MITM+, short first task", method: mitm-plus, benchmark: cifar100-10,
    settings: {eval_every: 0, first_epochs: 1}}
  mitm-plus-full-trailing: {title: "MITM+, MITM's trailing weight", method: mitm-plus, benchmark: cifar100-10,
    settings: {eval_every: 0, trailing_weight: 1}}

  # MITM+ and DPCR where nothing was tuned.
  mitm-plus-20-steps: {title: MITM+, method: mitm-plus, benchmark: cifar100-20}
  dpcr-20-steps: {title: DPCR, method: dpcr, benchmark: cifar100-20}
  mitm-plus-tinyimagenet: {title: MITM+, method: mitm-plus, benchmark: tinyimagenet-10, settings: {eval_every: 0}}
  dpcr-tinyimagenet: {title: DPCR, method: dpcr, benchmark: tinyimagenet-10}

  # A frozen backbone. Except in `quick`, `protocol: published` extracts features for hours on a CPU, once for all four.
  class-mean-vit-b: {title: Class mean, method: simplecil, benchmark: cifar100-10-shuffled, settings: {protocol: published}}
  ridge-vit-b: {title: Ridge, method: ranpac, benchmark: cifar100-10-shuffled, settings: {protocol: published, width: 0}}
  ranpac-vit-b: {title: RanPAC without an adapter, method: ranpac, benchmark: cifar100-10-shuffled, settings: {protocol: published}}
  slda-vit-b: {title: Streaming LDA, method: slda, benchmark: cifar100-10-shuffled, settings: {protocol: published}}
  slda: {title: Streaming LDA on the default backbone, method: slda, benchmark: cifar100-10-shuffled}

  # Caccia et al., Table 2. Each image is seen once, so only `quick` scales these down.
  joint-online: {title: One shuffled pass, method: joint, benchmark: cifar100-20-online}
  er-online: {title: ER, method: er, benchmark: cifar100-20-online}
  er-ace-online: {title: ER-ACE, method: er-ace, benchmark: cifar100-20-online}
  ss-il-online: {title: SS-IL, method: ss-il, benchmark: cifar100-20-online}
  der++-online: {title: DER++, method: der++, benchmark: cifar100-20-online}
  # MITM under the same protocol, for which no value is published.
  mitm-replay-online: {title: MITM with replay, method: mitm-replay, benchmark: cifar100-20-online, budget: online-ours}
