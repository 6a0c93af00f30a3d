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
recorded: {}
