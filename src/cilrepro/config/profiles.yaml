# How far each profile scales the papers down. Every method starts from its published recipe.
#   epoch_share, lr_factor  multiply the recipe's epochs and learning rates. No rate is raised above 0.1
#   settings                apply to every run
#   methods                 apply to one method's runs
#   exact_min_acc           evaluate after every step wherever a table reports min-ACC
#   stand_in                replaces the data of every benchmark
#   budgets                 replace the above for the experiments that name that budget
# A method that trains no network, such as slda, or that runs with variant=online, is scaled down
# on the stand-in alone.

quick:
  stand_in: digits
  seeds: [0]
  epoch_share: 0.06
  lr_factor: 3
  settings: {backbone: convnet, precision: fp32, threads: 1, eval_every: 40, eval_dense: 4}
  methods: &quick  # the stand-in has an eighth of CIFAR's images, so large batches leave too few steps
    dmc: {student_batch_size: 32, epochs: 4}
    lwf-ldc: {batch_size: 32, epochs: 4, projector_steps: 100, projector_lr: 0.01}
    efc: {lr: 0.003}  # its new rows start at random, and Adam moves them by one rate a step
    ranpac: {width: 500}
    fecam: {batch_size: 32, epochs: 4, autoaugment: false}
    dpcr: {batch_size: 32, epochs: 3, autoaugment: false, lr: 0.02}
    apr: {epochs: 2, autoaugment: false, lr: 0.01, replay_batch_size: 8, replay_steps: 1, replay_candidates: 20,
      drift_candidates: 32, drift_steps: 2, drift_rounds: 2}
    mitm-plus: {epochs: 3, batch_size: 32, lr: 0.03}
    x-der: {epochs: 2}
    icarl: {batch_size: 32, epochs: 2}
    bsce: &herding {batch_size: 32, epochs: 2, buffer_per_class: 4}
    podnet: *herding
    # At their published rates, rounding alone moves these three by 5 points or more.
    il-baseline: {<<: *herding, lr: 0.06}
    ucir: {<<: *herding, lr: 0.01}
    co2l: {batch_size: 64, lr: 0.01, probe_lr: 0.2}
  budgets:
    short: {epoch_share: 0.01}
    half: {epoch_share: 0.03}
    # Under `trailing_norm: task`, logit distillation diverges at three times its published rate.
    table4: &published_rate {methods: {<<: *quick, logit-distillation: {lr: 0.01}}}
    exact: *published_rate

laptop:
  seeds: [0]
  epoch_share: 0.06
  lr_factor: 3
  settings: {backbone: resnet10-small, threads: 1, eval_every: 314, eval_dense: 4}
  methods:  # a short schedule starves these of steps
    efc: {lr: 0.0017}  # the published 1e-4 divided by 0.06, so that rate × epochs stays as published
    dmc: {student_batch_size: 32}
    lwf-ldc: {batch_size: 64}
    dpcr: {batch_size: 64}
    fecam: {batch_size: 64}
    icarl: {batch_size: 32}
    co2l: {batch_size: 128, lr: 0.125}  # a quarter of the published batch and rate
  budgets:  # `launch --record` does them in this order, and then the others
    table4: {epoch_share: 0.2, lr_factor: 1, seeds: [0, 1, 2], settings: {eval_every: 785}}
    framework: {epoch_share: 0.06, seeds: [0, 1, 2]}
    whole: {epoch_share: 1.0, lr_factor: 1, settings: {eval_every: 3925}}
    short: {epoch_share: 0.06, lr_factor: 1, settings: {eval_every: 0}}
    half: {epoch_share: 0.5, lr_factor: 1, settings: {eval_every: 0}}
    fifth: {epoch_share: 0.2, lr_factor: 1, settings: {eval_every: 785}}
    murata: {epoch_share: 0.03}
    exact:
      lr_factor: 1
      settings: {epochs: 20, eval_every: 785, min_acc_scan: true}
      methods: {efc: {lr: 0.0005}}
    online: {seeds: [0, 1, 2, 3, 4]}
    online-ours: {seeds: [0, 1, 2]}
    larger-fifth: {epoch_share: 0.2, lr_factor: 1, settings: {backbone: resnet10-medium, eval_every: 0}}
    larger: {epoch_share: 1.0, lr_factor: 1, settings: {backbone: resnet10-medium, eval_every: 0}}

slim:  # MITM's text names "a slimmed ResNet18". Two CPU cores can train that at the whole schedule.
  seeds: [0]
  settings: {backbone: resnet18-slim, threads: 1, eval_every: 7850, eval_dense: 8}

paper:
  seeds: [0, 1, 2]
  exact_min_acc: true
  settings: {eval_every: 785}
  budgets:
    short: {epoch_share: 0.06, seeds: [0], settings: {eval_every: 0}}
    half: {epoch_share: 0.5, seeds: [0], settings: {eval_every: 0}}
    online: {seeds: [0, 1, 2, 3, 4]}
