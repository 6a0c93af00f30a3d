profile: quick  # quick | laptop | slim | paper
seeds: null     # a list, or null for the profile's own
only: null      # a list of benchmarks or experiments to run, or null for all
lambda: 1.0     # MITM's weight on the leading loss (Eq. 8). Table 5's rows keep their own.

# These replace the profile's value in every experiment. null keeps it.
epochs: null
lr: null
backbone: null
eval_every: null

# Any other --set key, for every experiment whose method has it: -S +settings.KEY=VALUE.
# It replaces a benchmark's value, but an experiment that sets the key keeps its own.
settings: {}

# true: wherever a table reports min-ACC, measure it exactly by a partial scan of the test set
# after every step. In `paper` this replaces a full evaluation after every step, which costs more.
min_acc_scan: false

# Where each set comes from: download, absent (its cells read "not run"), or the path of the
# original archive, packed or not, of a manifest, or of a folder of images or Parquet shards.
# `quick` needs none.
sources:
  cifar100: download
  cifar10: download
  tinyimagenet: download
  imagenet100: absent  # it has no download: name your ImageNet folder, with train/ and val/
