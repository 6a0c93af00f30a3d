profile: quick  # quick | laptop | paper
seeds: null     # a list, or null for the profile's own
only: null      # a list of benchmarks or experiments to run, or null for all
lambda: 1.0     # MITM's weight on the leading loss (Eq. 8). Table 5's rows keep their own.

# These replace the profile's value in every experiment. null keeps it.
epochs: null
lr: null
backbone: null
eval_every: null

# true: wherever a table reports min-ACC, get it exactly from a partial scan after every step,
# and thin the curve. In `paper` this replaces the dearer eval_every=1.
min_acc_scan: false

# Where each set comes from: download, absent (its cells read "not run"), or the path of the
# original archive, packed or not, or of a folder of Parquet shards. `quick` needs none.
sources:
  cifar100: download
  cifar10: download
  tinyimagenet: download
  imagenet100: absent  # it has no download: name your ImageNet folder, with train/ and val/
