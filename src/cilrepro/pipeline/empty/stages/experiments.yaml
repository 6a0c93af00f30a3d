# Every experiment, declared once. The report compares those that share a benchmark.
#
# A setting comes from the last of these that gives it: the method's default, the profile, the
# benchmark, params.yaml, the experiment. `cilrepro list METHOD` shows a method's settings.

# Each of these methods has a training stage, train@PROFILE-METHOD. `others` trains all the rest.
train_stages: [others]

benchmarks:
  example:
    data: digits  # a set's name, or the path of your images
    settings: {classes: 20, tasks: 4}
    seeds: [0, 1]
    # class_orders: [1, 2]  # repeats every seed with each of these shuffles of the classes

experiments:  # the report subtracts later ones from earlier ones, so put your method first
  # mine: {title: My method, method: my_method.py, benchmark: example, settings: {lr: 0.01}}
  finetune-example: {title: Fine-tuning, method: finetune, benchmark: example}
  lwf-ss-example: {title: LwF-SS, method: lwf-ss, benchmark: example}
