# How far each profile scales the papers down. Every method starts from its published recipe.
#   epoch_share, lr_factor  multiply the recipe's epochs and learning rate
#   settings                apply to every run
#   exact_min_acc           evaluate after every step wherever a table reports min-ACC
#   stand_in                replaces the data of every benchmark

quick:
  stand_in: digits
  seeds: [0]
  epoch_share: 0.08
  lr_factor: 3
  settings: {backbone: convnet, precision: fp32, threads: 1, eval_every: 32, eval_dense: 4}

laptop:
  seeds: [0]
  epoch_share: 0.06
  lr_factor: 3
  settings: {backbone: resnet10-small, threads: 1, eval_every: 314, eval_dense: 4}

paper:
  seeds: [0, 1, 2]
  exact_min_acc: true
  settings: {eval_every: 785}
