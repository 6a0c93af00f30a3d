# What the report shows. An edit here retrains nothing.

# The page opens with these. A paper's claims are those whose `source` starts with its name, and
# its `result` is the one value that stands for it: [experiment, metric].
papers:
  MITM:
    title: “Exemplar-Free Continual Representation Learning with Symmetric Distillation”
    scale: CIFAR-100, Tiny ImageNet; ResNet-18; 100 epochs a task; 3 seeds
    result: [mitm-whole, faa]
  Murata:
    title: >-
      Murata, Ito and Ohara, “Learning and Transforming General Representations to Break Down
      Stability-Plasticity Dilemma”
    scale: CIFAR-100, ImageNet100, CIFAR-10; ResNet-18; on CIFAR-100, 200 epochs a task and 400 in the first; 3 seeds
    result: [bsce-framework-long, aia]

# Parts of the report that follow the papers' own, and are folded away on its page. Each has a `title`,
# an `introduction`, and the names of its `tables` and `figures`, which are declared below like any other.
sections:
  - title: Side studies
    introduction: >-
      These runs ask whether MITM's results depend on the schedule, on the network or on the reading
      of Eq. 6, and measure what the papers show only in figures.
    tables: [mitm-lead, scale, mitm-4-whole, eq-6, capacity-fifth, stability, stability-replay, further, further-murata]
    figures: [scale, capacity]
  - title: Beyond the papers
    introduction: >-
      Other methods on MITM's benchmark, of which only iCaRL stores images. Any method can predict from class
      statistics that follow its features as they drift. MITM+ is our own.
    tables: [classifiers, later-methods, mitm-plus, mitm-plus-whole, mitm-plus-ablation, mitm-plus-elsewhere, icarl]
  - title: Frozen pretrained backbones
    introduction: >-
      These methods train no network, so a CPU can run them at their published scale. The published
      rows are for a ViT-B/16 that was trained on ImageNet-21k.
    tables: [frozen]
  - title: Online learning
    introduction: >-
      In the benchmark of Caccia et al., a method sees each new image once, and may store 10,000. A CPU
      can run that at its published scale, so it tests our training against another group's figures.
    tables: [online]

# For each table of data/published.csv: the experiment behind each row, by benchmark.
# A row shows every metric of its table, also where the paper leaves the cell empty.
# An experiment that this file does not mention is the user's own, and gets a table of its own.
tables:
  mitm-1:
    title: "MITM, Table 1: exemplar-free cold start on CIFAR-100 in 10 tasks"
    rows:
      cifar100-10:
        Joint training: joint
        EWC: ewc
        LwF: lwf
        DMC: dmc
        FeTrIL: fetril
        EFC: efc
        LwF+LDC: lwf-ldc
        MITM: mitm
  mitm-2:
    title: "MITM, Table 2: exemplar-free cold start on Tiny ImageNet in 10 tasks"
    rows:
      tinyimagenet-10:
        Joint training: joint-tinyimagenet
        EWC: ewc-tinyimagenet
        LwF: lwf-tinyimagenet
        FeTrIL: fetril-tinyimagenet
        EFC: efc-tinyimagenet
        LwF+LDC: lwf-ldc-tinyimagenet
        MITM: mitm-tinyimagenet
  mitm-3:
    title: "MITM, Table 3: exemplar-free cold start on CIFAR-100 in 20 tasks"
    rows:
      cifar100-20:
        Joint training: joint-20-steps
        EWC: ewc-20-steps
        LwF: lwf-20-steps
        FeTrIL: fetril-20-steps
        EFC: efc-20-steps
        MITM: mitm-20-steps
  mitm-4:
    title: "MITM, Table 4: separating old and new tasks"
    lead: [mitm-table4, lwf-ss-table4, lwf-ss-norm-old-fifth]
    rows:
      cifar100-10:
        Logit distillation: logit-distillation
        Logit distillation + separated softmax: lwf-ss-table4
        MITM: mitm-table4
  mitm-5:
    title: "MITM, Table 5: the weight on the leading loss"
    rows:
      cifar100-10:
        lambda 0.5: mitm-lambda-0.5
        lambda 0.8: mitm-lambda-0.8
        lambda 1.0: mitm-lambda-1.0
        lambda 1.2: mitm-lambda-1.2
        lambda 2.0: mitm-lambda-2.0
  mitm-6:
    title: "MITM, Table 6: cold start with exemplars on CIFAR-100 in 10 tasks"
    rows:
      cifar100-10-buffer500:
        DER: der-buffer500
        DER++: der++-buffer500
        ER-ACE: er-ace-buffer500
        X-DER: x-der-buffer500
        MITM: mitm-replay-buffer500
      cifar100-10-buffer200:
        DER: der-buffer200
        DER++: der++-buffer200
        ER-ACE: er-ace-buffer200
        X-DER: x-der-buffer200
        MITM: mitm-replay-buffer200
  murata-1:
    title: "Murata, Table 1: four base methods, without and with the framework"
    rows:
      cifar100-50+5:
        IL-Baseline: il-baseline-50+5
        IL-Baseline + framework: il-baseline-framework-50+5
        UCIR: ucir-50+5
        UCIR + framework: ucir-framework-50+5
        PODNet: podnet-50+5
        PODNet + framework: podnet-framework-50+5
        BSCE: bsce-50+5
        BSCE + framework: bsce-framework-50+5
      cifar100-50+10:
        IL-Baseline: il-baseline-50+10
        IL-Baseline + framework: il-baseline-framework-50+10
        UCIR: ucir-50+10
        UCIR + framework: ucir-framework-50+10
        PODNet: podnet-50+10
        PODNet + framework: podnet-framework-50+10
        BSCE: bsce-50+10
        BSCE + framework: bsce-framework-50+10
      imagenet100-50+5:
        IL-Baseline: il-baseline-imagenet100-50+5
        IL-Baseline + framework: il-baseline-framework-imagenet100-50+5
        UCIR: ucir-imagenet100-50+5
        UCIR + framework: ucir-framework-imagenet100-50+5
        PODNet: podnet-imagenet100-50+5
        PODNet + framework: podnet-framework-imagenet100-50+5
        BSCE: bsce-imagenet100-50+5
        BSCE + framework: bsce-framework-imagenet100-50+5
      imagenet100-50+10:
        IL-Baseline: il-baseline-imagenet100-50+10
        IL-Baseline + framework: il-baseline-framework-imagenet100-50+10
        UCIR: ucir-imagenet100-50+10
        UCIR + framework: ucir-framework-imagenet100-50+10
        PODNet: podnet-imagenet100-50+10
        PODNet + framework: podnet-framework-imagenet100-50+10
        BSCE: bsce-imagenet100-50+10
        BSCE + framework: bsce-framework-imagenet100-50+10
  murata-2:
    title: "Murata, Table 2: BSCE on CIFAR-100 50+5 with SimSiam (SSL), attention (AM) and attention-wise distillation (AwKD)"
    rows:
      cifar100-50+5:
        none: bsce-50+5
        SSL: bsce-ssl
        AM: bsce-am
        SSL + AM: bsce-ssl-am
        AM + AwKD: bsce-am-awkd
        SSL + AM + AwKD: bsce-framework-50+5
  murata-3:
    title: "Murata, Table 3: the original and the modified SE block, in BSCE with SimSiam on CIFAR-100 50+5"
    rows:
      cifar100-50+5:
        original SE: bsce-ssl-se
        modified SE: bsce-ssl-am
        original SE + AwKD: bsce-ssl-se-awkd
        modified SE + AwKD: bsce-framework-50+5
  murata-4:
    title: "Murata, Table 4: the terms of attention-wise distillation, in BSCE on CIFAR-100 50+5"
    rows:
      cifar100-50+5:
        none: bsce-ssl-am
        source unweighted: bsce-unweighted
        source weighted: bsce-weighted
        map: bsce-map
        source unweighted + map: bsce-unweighted-map
        source weighted + map: bsce-framework-50+5
  murata-5:
    title: "Murata, Table 5: Co2L on CIFAR-10 with 200 exemplars"
    rows:
      cifar10-5-buffer200:
        Co2L: co2l
        Co2L + framework: co2l-framework

  # Tables that no paper has. They name their `metrics`, and `beside` shows a row next to the
  # values of a published [table, row]. With `by_epochs`, a row is called after its schedule.
  # In any table, `lead` adds a note with the first experiment's lead in FAA over each other one.
  mitm-lead:
    title: "MITM's lead over LwF-SS under both readings of Eq. 6, at the scale of its Table 1"
    lead: [mitm, lwf-ss, lwf-ss-norm-old]
    metrics: [faa, aia, forgetting, min_acc, fa_sigma]
    rows:
      cifar100-10:
        Joint training: joint
        LwF-SS: lwf-ss
        MITM: mitm
        LwF-SS, Eq. 6 as a mean: lwf-ss-norm-old
        MITM, Eq. 6 as a mean: mitm-norm-old
    beside:
      Joint training: [mitm-1, Joint training]
      LwF-SS: [mitm-4, Logit distillation + separated softmax]
      MITM: [mitm-4, MITM]
  scale:
    title: "The test of scale: MITM and LwF-SS as the schedule grows, with Eq. 6 as a mean"
    metrics: [faa, fa_sigma]
    by_epochs: true
    rows:
      cifar100-10:
        MITM, short: mitm-short
        MITM, as in Table 4: mitm-norm-old-fifth
        MITM, half: mitm-half
        MITM, whole: mitm-norm-old-whole
        LwF-SS, short: lwf-ss-short
        LwF-SS, as in Table 4: lwf-ss-norm-old-fifth
        LwF-SS, half: lwf-ss-half
        LwF-SS, whole: lwf-ss-norm-old-whole
    beside:
      MITM, whole: [mitm-4, MITM]
      LwF-SS, whole: [mitm-4, Logit distillation + separated softmax]
  mitm-4-whole:
    title: "MITM's Table 4 again, at the profile's longest schedule"
    lead: &whole [mitm-whole, lwf-ss-whole, lwf-ss-norm-old-whole]
    metrics: [faa, aia, forgetting, min_acc, fa_sigma]
    rows:
      cifar100-10:
        LwF-SS: lwf-ss-whole
        MITM: mitm-whole
    beside:
      LwF-SS: [mitm-4, Logit distillation + separated softmax]
      MITM: [mitm-4, MITM]
  eq-6:
    title: "MITM and LwF-SS under both readings of Eq. 6, at the scale of MITM's Table 4"
    metrics: [faa, aia, forgetting, min_acc, fa_sigma]
    rows:
      cifar100-10:
        MITM, Eq. 6 as a mean: mitm-norm-old-fifth
        MITM: mitm-norm-task-fifth
        MITM, a new leading network for each task: mitm-leader-reset
        LwF-SS, Eq. 6 as a mean: lwf-ss-norm-old-fifth
        LwF-SS: lwf-ss-table4
  eq-6-whole:
    title: "MITM and LwF-SS under both readings of Eq. 6, at the profile's longest schedule"
    lead: *whole
    metrics: [faa, aia, forgetting, min_acc, fa_sigma]
    rows:
      cifar100-10:
        MITM, Eq. 6 as a mean: mitm-norm-old-whole
        MITM: mitm-whole
        LwF-SS, Eq. 6 as a mean: lwf-ss-norm-old-whole
        LwF-SS: lwf-ss-whole
    beside:
      MITM: [mitm-4, MITM]
      LwF-SS: [mitm-4, Logit distillation + separated softmax]
  capacity-fifth:
    title: "The test of capacity: MITM and LwF-SS on the profile's larger network, at the schedule of Table 4"
    metrics: [faa, aia, forgetting, fa_sigma]
    rows:
      cifar100-10:
        LwF-SS, Eq. 6 as a mean: lwf-ss-larger-fifth
        MITM: mitm-larger-fifth
  stability:
    title: "min-ACC and the stability gap, for the methods without exemplars that the paper gives them for"
    metrics: [faa, min_acc, stability_gap]
    rows:
      cifar100-10:
        EWC: ewc-exact
        LwF: lwf-exact
        Logit distillation: logit-distillation-exact
        LwF-SS, Eq. 6 as a mean: lwf-ss-exact
        EFC: efc-exact
        MITM: mitm-exact
  stability-replay:
    title: "min-ACC and the stability gap with exemplars, in the runs of MITM's Table 6"
    metrics: [faa, min_acc, stability_gap]
    rows:
      cifar100-10-buffer500:
        DER: der-buffer500
        DER++: der++-buffer500
        ER-ACE: er-ace-buffer500
        X-DER: x-der-buffer500
        MITM with replay: mitm-replay-buffer500
      cifar100-10-buffer200:
        DER: der-buffer200
        DER++: der++-buffer200
        ER-ACE: er-ace-buffer200
        X-DER: x-der-buffer200
        MITM with replay: mitm-replay-buffer200
  bsce-long:
    title: "Murata's main comparison again, at the profile's longest schedule"
    metrics: [aia, first_task_acc, new_task_acc]
    rows:
      cifar100-50+5:
        BSCE: bsce-long
        BSCE + framework: bsce-framework-long
    beside:
      BSCE: [murata-2, none]
      BSCE + framework: [murata-2, SSL + AM + AwKD]
  further:
    title: "Further experiments on CIFAR-100 in 10 tasks, at the scale of MITM's Table 1"
    metrics: [faa, aia, forgetting, min_acc, fa_sigma]
    rows:
      cifar100-10:
        Fine-tuning: finetune
        MITM: mitm-norm-task
  further-murata:
    title: "Murata, section 4.2: a plain ResNet and an SE-ResNet"
    metrics: [aia, first_task_acc, new_task_acc]
    rows:
      cifar100-50+5:
        BSCE: bsce-50+5
        BSCE + original SE: bsce-se
  classifiers:
    title: "Final accuracy of each method under each classifier, on CIFAR-100 in 10 tasks"
    metrics: [faa_own, faa_class_mean, faa_ridge, faa_gaussian, faa_gaussian_unmoved]
    rows:
      cifar100-10:
        Fine-tuning: finetune-classifiers
        LwF-SS: lwf-ss-classifiers
        MITM: mitm-classifiers
        MITM+: mitm-plus
  later-methods:
    title: "Later exemplar-free methods on CIFAR-100 in 10 tasks"
    metrics: [faa, aia, forgetting, fa_sigma]
    rows:
      cifar100-10:
        FeCAM: fecam
        DPCR: dpcr
        DPCR without AutoAugment: dpcr-plain
        APR: apr
        MITM+: mitm-plus
    beside:
      FeCAM: [later-1, FeCAM]
      DPCR: [later-1, DPCR]
      APR: [later-1, APR]
  mitm-plus:
    title: "MITM+ beside MITM and LwF-SS, at the scale of MITM's Table 4"
    metrics: [faa, aia, forgetting, fa_sigma, stability_gap]
    rows:
      cifar100-10:
        LwF-SS: lwf-ss-table4
        MITM: mitm-table4
        MITM+: mitm-plus-fifth
  mitm-plus-whole:
    title: "MITM+ beside MITM and LwF-SS, at the profile's longest schedule"
    lead: *whole
    metrics: [faa, aia, forgetting, fa_sigma]
    rows:
      cifar100-10:
        LwF-SS: lwf-ss-whole
        MITM: mitm-whole
        MITM+: mitm-plus-whole
  mitm-plus-ablation:
    title: "MITM+ without each of its parts, on CIFAR-100 in 10 tasks"
    metrics: [faa, aia, forgetting, fa_sigma]
    rows:
      cifar100-10:
        MITM+: mitm-plus
        MITM+, last stage alone: mitm-plus-last-stage
        MITM+, no self-rotation: mitm-plus-no-rotation
        MITM+, short first task: mitm-plus-short-start
        MITM+, MITM's trailing weight: mitm-plus-full-trailing
  mitm-plus-elsewhere:
    title: "MITM+ on two benchmarks for which it was not tuned"
    metrics: [faa, aia, forgetting, fa_sigma]
    rows:
      cifar100-20:
        MITM: mitm-20-steps
        FeTrIL: fetril-20-steps
        DPCR: dpcr-20-steps
        MITM+: mitm-plus-20-steps
      tinyimagenet-10:
        MITM: mitm-tinyimagenet
        FeTrIL: fetril-tinyimagenet
        DPCR: dpcr-tinyimagenet
        MITM+: mitm-plus-tinyimagenet
  frozen:
    title: "Frozen backbones on CIFAR-100 in 10 tasks"
    metrics: [faa, aia]
    rows:
      cifar100-10-shuffled:
        Class mean: class-mean-vit-b
        Ridge: ridge-vit-b
        RanPAC without an adapter: ranpac-vit-b
        Streaming LDA: slda-vit-b
        Streaming LDA on the default backbone: slda
    beside:
      Class mean: [ranpac-1, Class mean]
      Ridge: [ranpac-1, Ridge]
      RanPAC without an adapter: [ranpac-1, RanPAC without an adapter]
  online:
    title: "Online learning on CIFAR-100 in 20 tasks"
    metrics: [faa]
    rows:
      cifar100-20-online:
        One shuffled pass: joint-online
        ER: er-online
        ER-ACE: er-ace-online
        SS-IL: ss-il-online
        DER++: der++-online
        MITM with replay: mitm-replay-online
    beside:
      One shuffled pass: [caccia-2, One shuffled pass]
      ER: [caccia-2, ER]
      ER-ACE: [caccia-2, ER-ACE]
      SS-IL: [caccia-2, SS-IL]
      DER++: [caccia-2, DER++]
  icarl:
    title: "iCaRL beside two methods of MITM's Table 6"
    metrics: [faa, aia, forgetting, fa_sigma]
    rows:
      cifar100-10-buffer500:
        iCaRL: icarl-buffer500
        DER++: der++-buffer500
        ER-ACE: er-ace-buffer500

# What a benchmark is called in a table that has several.
headings:
  cifar100-10: CIFAR-100, 10 tasks
  cifar100-20: CIFAR-100, 20 tasks
  tinyimagenet-10: Tiny ImageNet, 10 tasks
  cifar100-10-buffer500: 500 exemplars
  cifar100-10-buffer200: 200 exemplars
  cifar100-50+5: CIFAR-100, 50+5
  cifar100-50+10: CIFAR-100, 50+10
  imagenet100-50+5: ImageNet100, 50+5
  imagenet100-50+10: ImageNet100, 50+10

# The table that the commands print.
main_table: mitm-4

# The numbers that `dvc exp show` displays.
headline:
  mitm: [faa, aia, forgetting, min_acc, fa_sigma]
  lwf-ss: [faa]
  mitm-table4: [faa, fa_sigma]
  lwf-ss-table4: [faa, fa_sigma]
  bsce-50+5: [aia]
  bsce-framework-50+5: [aia]

figures:
  stability-gap: [mitm, efc, lwf-ss]
  stability-gap-exact: [mitm-exact, efc-exact, lwf-ss-exact]
  task-heatmaps: [lwf, lwf-ss, efc, mitm]
  accuracy-over-classes: [
    il-baseline-50+5, il-baseline-framework-50+5,
    ucir-50+5, ucir-framework-50+5,
    podnet-50+5, podnet-framework-50+5,
    bsce-50+5, bsce-framework-50+5,
    il-baseline-50+10, il-baseline-framework-50+10,
    ucir-50+10, ucir-framework-50+10,
    podnet-50+10, podnet-framework-50+10,
    bsce-50+10, bsce-framework-50+10,
  ]
  scale: [
    mitm-table4, mitm-whole,
    lwf-ss-table4, lwf-ss-whole,
    mitm-short, mitm-norm-old-fifth, mitm-half, mitm-norm-old-whole,
    lwf-ss-short, lwf-ss-norm-old-fifth, lwf-ss-half, lwf-ss-norm-old-whole,
  ]
  readings: [mitm-whole, lwf-ss-whole, mitm-norm-old-whole, lwf-ss-norm-old-whole]
  capacity: [
    mitm-whole, lwf-ss-whole, lwf-ss-norm-old-whole,
    mitm-table4, mitm-larger-fifth, lwf-ss-table4, lwf-ss-norm-old-fifth, lwf-ss-larger-fifth,
  ]

# A claim says that `metric` is higher in each of `higher` than in each of `lower`, or in the first
# of each of `pairs` than in the second. An entry is an experiment or a number. `smaller` repeats
# the test at smaller scales, and the largest that has run gives the verdict. The page opens with the
# `main` claims.
claims:
  - text: MITM ends above the six rivals of its Table 1.
    main: true
    source: MITM, Table 1
    metric: faa
    higher: [mitm]
    lower: [ewc, lwf, dmc, fetril, efc, lwf-ldc]
  - text: On CIFAR-100 in 10 tasks, MITM has the highest AIA.
    source: MITM, Table 1
    metric: aia
    higher: [mitm]
    lower: [ewc, lwf, fetril, efc, lwf-ldc]
  - text: MITM forgets less than EWC, LwF and EFC.
    source: MITM, Table 1
    metric: forgetting
    higher: [ewc, lwf, efc]
    lower: [mitm]
  - text: MITM and EFC keep a higher min-ACC than EWC and LwF.
    source: MITM, Table 1
    metric: min_acc
    higher: [mitm-exact, efc-exact]
    lower: [ewc-exact, lwf-exact]
  - text: EFC has less task bias than EWC and LwF.
    source: MITM, Table 1
    metric: fa_sigma
    higher: [ewc, lwf]
    lower: [efc]
  - text: In a cold start, EFC and LwF+LDC beat FeTrIL.
    source: MITM, Table 1
    metric: faa
    higher: [efc, lwf-ldc]
    lower: [fetril]
  - text: On Tiny ImageNet, MITM has the highest FAA.
    source: MITM, Table 2
    metric: faa
    higher: [mitm-tinyimagenet]
    lower: [ewc-tinyimagenet, lwf-tinyimagenet, fetril-tinyimagenet, efc-tinyimagenet, lwf-ldc-tinyimagenet]
  - text: On Tiny ImageNet, MITM has the highest AIA.
    source: MITM, Table 2
    metric: aia
    higher: [mitm-tinyimagenet]
    lower: [ewc-tinyimagenet, lwf-tinyimagenet, fetril-tinyimagenet, efc-tinyimagenet, lwf-ldc-tinyimagenet]
  - text: On Tiny ImageNet, MITM forgets less than EFC.
    source: MITM, Table 2
    metric: forgetting
    higher: [efc-tinyimagenet]
    lower: [mitm-tinyimagenet]
  - text: On Tiny ImageNet, MITM has less task bias than EFC, and more than joint training.
    source: MITM, Table 2
    metric: fa_sigma
    pairs:
      - [efc-tinyimagenet, mitm-tinyimagenet]
      - [mitm-tinyimagenet, joint-tinyimagenet]
  - text: In 20 tasks, MITM has the highest FAA.
    source: MITM, Table 3
    metric: faa
    higher: [mitm-20-steps]
    lower: [ewc-20-steps, lwf-20-steps, fetril-20-steps, efc-20-steps]
  - text: In 20 tasks, MITM has the highest AIA.
    source: MITM, Table 3
    metric: aia
    higher: [mitm-20-steps]
    lower: [ewc-20-steps, lwf-20-steps, fetril-20-steps, efc-20-steps]
  - text: In 20 tasks, MITM forgets less than EFC.
    source: MITM, Table 3
    metric: forgetting
    higher: [efc-20-steps]
    lower: [mitm-20-steps]
  - text: In 20 tasks, MITM has less task bias than EFC.
    source: MITM, Table 3
    metric: fa_sigma
    higher: [efc-20-steps]
    lower: [mitm-20-steps]
  - text: MITM and EFC both have a lower FAA in 20 tasks than in 10.
    source: MITM, Table 3
    metric: faa
    pairs:
      - [mitm, mitm-20-steps]
      - [efc, efc-20-steps]
  - text: MITM ends more accurate than its baseline LwF-SS.
    main: true
    source: MITM, Table 4
    metric: faa
    higher: [mitm-whole]
    lower: [lwf-ss-whole]
    smaller:
      - {higher: [mitm-table4], lower: [lwf-ss-table4]}
      - {higher: [mitm], lower: [lwf-ss]}
  - text: MITM still leads if LwF-SS uses its own best reading of Eq. 6.
    main: true
    source: MITM, Table 4
    metric: faa
    higher: [mitm-whole]
    lower: [lwf-ss-whole, lwf-ss-norm-old-whole]
    smaller:
      - {higher: [mitm-table4], lower: [lwf-ss-table4, lwf-ss-norm-old-fifth]}
      - {higher: [mitm], lower: [lwf-ss, lwf-ss-norm-old]}
  - text: With Eq. 6 as a mean, MITM's FAA exceeds LwF-SS's.
    source: MITM, Table 4
    metric: faa
    higher: [mitm-norm-old-whole]
    lower: [lwf-ss-norm-old-whole]
    smaller:
      - {higher: [mitm-norm-old-fifth], lower: [lwf-ss-norm-old-fifth]}
      - {higher: [mitm-norm-old], lower: [lwf-ss-norm-old]}
  - text: MITM's AIA exceeds LwF-SS's.
    source: MITM, Table 4
    metric: aia
    higher: [mitm-whole]
    lower: [lwf-ss-whole]
    smaller:
      - {higher: [mitm-table4], lower: [lwf-ss-table4]}
      - {higher: [mitm], lower: [lwf-ss]}
  - text: MITM's AIA exceeds that of the stronger of LwF-SS's two readings.
    source: MITM, Table 4
    metric: aia
    higher: [mitm-whole]
    lower: [lwf-ss-whole, lwf-ss-norm-old-whole]
    smaller:
      - {higher: [mitm-table4], lower: [lwf-ss-table4, lwf-ss-norm-old-fifth]}
      - {higher: [mitm], lower: [lwf-ss, lwf-ss-norm-old]}
  - text: MITM's min-ACC exceeds LwF-SS's.
    source: MITM, Table 4
    metric: min_acc
    higher: [mitm-whole]
    lower: [lwf-ss-whole]
    smaller:
      - {higher: [mitm-exact], lower: [lwf-ss-exact]}
  - text: MITM treats its tasks more evenly than LwF-SS.
    main: true
    source: MITM, Table 4
    metric: fa_sigma
    higher: [lwf-ss-whole]
    lower: [mitm-whole]
    smaller:
      - {higher: [lwf-ss-table4], lower: [mitm-table4]}
      - {higher: [lwf-ss], lower: [mitm]}
  - text: With Eq. 6 as a mean, MITM has less task bias than LwF-SS.
    source: MITM, Table 4
    metric: fa_sigma
    higher: [lwf-ss-norm-old-whole]
    lower: [mitm-norm-old-whole]
    smaller:
      - {higher: [lwf-ss-norm-old-fifth], lower: [mitm-norm-old-fifth]}
      - {higher: [lwf-ss-norm-old], lower: [mitm-norm-old]}
  - text: MITM has less task bias than logit distillation.
    source: MITM, Table 4
    metric: fa_sigma
    higher: [logit-distillation]
    lower: [mitm-table4]
  - text: A separated softmax raises the FAA of logit distillation.
    source: MITM, Table 4
    metric: faa
    higher: [lwf-ss-table4]
    lower: [logit-distillation]
  - text: A separated softmax raises the min-ACC of logit distillation.
    source: MITM, Table 4
    metric: min_acc
    higher: [lwf-ss-exact]
    lower: [logit-distillation]  # on the lower side, an upper bound can confirm it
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
  - text: With 500 exemplars, MITM has the highest FAA.
    source: MITM, Table 6
    metric: faa
    higher: [mitm-replay-buffer500]
    lower: [der-buffer500, der++-buffer500, er-ace-buffer500, x-der-buffer500]
  - text: With 500 exemplars, ER-ACE and X-DER keep a higher min-ACC than DER and DER++.
    source: MITM, Table 6
    metric: min_acc
    higher: [er-ace-buffer500, x-der-buffer500]
    lower: [der-buffer500, der++-buffer500]
  - text: With 500 exemplars, MITM keeps a higher min-ACC than ER-ACE and X-DER.
    source: MITM, Table 6
    metric: min_acc
    higher: [mitm-replay-buffer500]
    lower: [er-ace-buffer500, x-der-buffer500]
  - text: With 200 exemplars, MITM has the highest FAA.
    source: MITM, Table 6
    metric: faa
    higher: [mitm-replay-buffer200]
    lower: [der-buffer200, der++-buffer200, er-ace-buffer200, x-der-buffer200]
  - text: With 200 exemplars, ER-ACE and X-DER keep a higher min-ACC than DER and DER++.
    source: MITM, Table 6
    metric: min_acc
    higher: [er-ace-buffer200, x-der-buffer200]
    lower: [der-buffer200, der++-buffer200]
  - text: With 200 exemplars, MITM keeps a higher min-ACC than ER-ACE and X-DER.
    source: MITM, Table 6
    metric: min_acc
    higher: [mitm-replay-buffer200]
    lower: [er-ace-buffer200, x-der-buffer200]
  - text: The smaller buffer lowers the min-ACC of ER-ACE and X-DER.
    source: MITM, Table 6
    metric: min_acc
    pairs:
      - [er-ace-buffer500, er-ace-buffer200]
      - [x-der-buffer500, x-der-buffer200]
  - text: MITM has a lower FAA with 200 exemplars than with none.
    source: MITM, Table 6
    metric: faa
    higher: [mitm]
    lower: [mitm-replay-buffer200]
  - text: MITM has more task bias with 200 exemplars than with none.
    source: MITM, Table 6
    metric: fa_sigma
    higher: [mitm-replay-buffer200]
    lower: [mitm]
  # The paper judges gaps by eye. The line at 2 points is ours.
  - text: MITM's old tasks dip by under 2 points when a new one starts.
    main: true
    source: MITM, Figure 2
    metric: stability_gap
    higher: [2.0]
    lower: [mitm-whole]
    smaller:
      - {higher: [2.0], lower: [mitm-exact]}
  - text: LwF-SS still shows a stability gap.
    source: MITM, Figure 2
    metric: stability_gap
    higher: [lwf-ss-whole]
    lower: [2.0]
    smaller:
      - {higher: [lwf-ss-exact], lower: [2.0]}
  - text: MITM's stability gap is smaller than LwF-SS's.
    source: MITM, Figure 2
    metric: stability_gap
    higher: [lwf-ss-whole]
    lower: [mitm-whole]
    smaller:
      - {higher: [lwf-ss-exact], lower: [mitm-exact]}
  - text: EFC's stability gap is smaller than LwF-SS's, and larger than MITM's.
    source: MITM, Figure 2
    metric: stability_gap
    pairs:
      - [lwf-ss-exact, efc-exact]
      - [efc-exact, mitm-exact]
  - text: MITM has less task bias than LwF and EFC.
    source: MITM, Figure 3
    metric: fa_sigma
    higher: [lwf, efc]
    lower: [mitm]
  - text: LwF-SS forgets less than LwF.
    source: MITM, Figure 3
    metric: forgetting
    higher: [lwf]
    lower: [lwf-ss]

  - text: Self-supervision and attention raise the average accuracy of the baseline BSCE.
    main: true
    source: Murata, Table 1
    metric: aia
    higher: [bsce-framework-long]
    lower: [bsce-long]
    smaller:
      - {higher: [bsce-framework-50+5], lower: [bsce-50+5]}
  - text: Murata's additions help all four baselines on CIFAR-100 in 6 tasks.
    main: true
    source: Murata, Table 1
    metric: aia
    pairs:
      - [il-baseline-framework-50+5, il-baseline-50+5]
      - [ucir-framework-50+5, ucir-50+5]
      - [podnet-framework-50+5, podnet-50+5]
      - [bsce-framework-50+5, bsce-50+5]
  - text: On CIFAR-100 50+10, the framework raises every base method's AIA.
    source: Murata, Table 1
    metric: aia
    pairs:
      - [il-baseline-framework-50+10, il-baseline-50+10]
      - [ucir-framework-50+10, ucir-50+10]
      - [podnet-framework-50+10, podnet-50+10]
      - [bsce-framework-50+10, bsce-50+10]
  - text: On ImageNet100 50+5, the framework raises every base method's AIA.
    source: Murata, Table 1
    metric: aia
    pairs:
      - [il-baseline-framework-imagenet100-50+5, il-baseline-imagenet100-50+5]
      - [ucir-framework-imagenet100-50+5, ucir-imagenet100-50+5]
      - [podnet-framework-imagenet100-50+5, podnet-imagenet100-50+5]
      - [bsce-framework-imagenet100-50+5, bsce-imagenet100-50+5]
  - text: On ImageNet100 50+10, the framework raises every base method's AIA.
    source: Murata, Table 1
    metric: aia
    pairs:
      - [il-baseline-framework-imagenet100-50+10, il-baseline-imagenet100-50+10]
      - [ucir-framework-imagenet100-50+10, ucir-imagenet100-50+10]
      - [podnet-framework-imagenet100-50+10, podnet-imagenet100-50+10]
      - [bsce-framework-imagenet100-50+10, bsce-imagenet100-50+10]
  - text: The parts work together. The whole framework has a higher AIA than any subset of them.
    source: Murata, Table 2
    metric: aia
    higher: [bsce-framework-50+5]
    lower: [bsce-50+5, bsce-ssl, bsce-am, bsce-ssl-am, bsce-am-awkd]
  - text: Attention without its distillation lowers AIA.
    source: Murata, Table 2
    metric: aia
    pairs:
      - [bsce-50+5, bsce-am]
      - [bsce-ssl, bsce-ssl-am]
  - text: Attention without its distillation lowers the first task's accuracy.
    source: Murata, Table 2
    metric: first_task_acc
    pairs:
      - [bsce-50+5, bsce-am]
      - [bsce-ssl, bsce-ssl-am]
  - text: Attention without its distillation raises the new tasks' accuracy.
    source: Murata, Table 2
    metric: new_task_acc
    pairs:
      - [bsce-am, bsce-50+5]
      - [bsce-ssl-am, bsce-ssl]
  - text: Attention with its distillation raises BSCE's AIA, even without SimSiam.
    source: Murata, Table 2
    metric: aia
    higher: [bsce-am-awkd]
    lower: [bsce-50+5]
  - text: The framework raises BSCE's accuracy on the first task.
    source: Murata, Table 2
    metric: first_task_acc
    higher: [bsce-framework-long]
    lower: [bsce-long]
    smaller:
      - {higher: [bsce-framework-50+5], lower: [bsce-50+5]}
  - text: With attention-wise distillation, the modified SE block has a higher AIA than the original.
    source: Murata, Table 3
    metric: aia
    higher: [bsce-framework-50+5]
    lower: [bsce-ssl-se-awkd]
  - text: With attention-wise distillation, the modified SE block has a higher first-task accuracy than the original.
    source: Murata, Table 3
    metric: first_task_acc
    higher: [bsce-framework-50+5]
    lower: [bsce-ssl-se-awkd]
  - text: With attention-wise distillation, the modified SE block has a higher new-task accuracy than the original.
    source: Murata, Table 3
    metric: new_task_acc
    higher: [bsce-framework-50+5]
    lower: [bsce-ssl-se-awkd]
  - text: The source loss raises AIA, weighted or not.
    source: Murata, Table 4
    metric: aia
    higher: [bsce-unweighted, bsce-weighted]
    lower: [bsce-ssl-am]
  - text: The source loss raises the first task's accuracy, weighted or not.
    source: Murata, Table 4
    metric: first_task_acc
    higher: [bsce-unweighted, bsce-weighted]
    lower: [bsce-ssl-am]
  - text: The weights and the map loss together raise the new tasks' accuracy.
    source: Murata, Table 4
    metric: new_task_acc
    higher: [bsce-framework-50+5]
    lower: [bsce-unweighted]
  - text: The framework raises Co2L's AIA.
    source: Murata, Table 5
    metric: aia
    higher: [co2l-framework]
    lower: [co2l]
  - text: The framework raises Co2L's last accuracy.
    source: Murata, Table 5
    metric: last_acc
    higher: [co2l-framework]
    lower: [co2l]
  # The paper's numbers for this are in its supplement. Its section 5.3 measures stability by the
  # first task's accuracy.
  - text: The original SE block alone is less stable than a plain ResNet.
    source: Murata, section 4.2
    metric: first_task_acc
    higher: [bsce-50+5]
    lower: [bsce-se]
