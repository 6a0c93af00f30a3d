# Every experiment, declared once. Each becomes the stage train@PROFILE-NAME, and report.yaml
# says which tables and figures show it.
#
# A setting comes from the last of these that gives it: the method's published recipe, the
# profile, the benchmark, params.yaml, the experiment.
#
# `min_acc: true` marks the experiments whose min-ACC a table reports. The `paper` profile
# evaluates those after every step.

benchmarks:
  cifar100-10: {data: cifar100, settings: {tasks: 10}}

experiments:
  mitm:
    title: MITM
    method: mitm
    benchmark: cifar100-10
    min_acc: true
  lwf-ss:
    title: LwF-SS
    method: lwf-ss
    benchmark: cifar100-10
    min_acc: true
  logit-distillation:
    title: Logit distillation
    method: logit-distillation
    benchmark: cifar100-10
    min_acc: true
  joint:
    title: Joint training
    method: joint
    benchmark: cifar100-10
  finetune:
    title: Fine-tuning
    method: finetune
    benchmark: cifar100-10

  mitm-lambda-0.5:
    title: MITM, lambda 0.5
    method: mitm
    benchmark: cifar100-10
    settings: {lambda: 0.5}
  mitm-lambda-0.8:
    title: MITM, lambda 0.8
    method: mitm
    benchmark: cifar100-10
    settings: {lambda: 0.8}
  mitm-lambda-1.0:
    title: MITM, lambda 1.0
    method: mitm
    benchmark: cifar100-10
    settings: {lambda: 1.0}
    min_acc: true  # so that it is the same run as `mitm`, and is trained once
  mitm-lambda-1.2:
    title: MITM, lambda 1.2
    method: mitm
    benchmark: cifar100-10
    settings: {lambda: 1.2}
  mitm-lambda-2.0:
    title: MITM, lambda 2.0
    method: mitm
    benchmark: cifar100-10
    settings: {lambda: 2.0}

  # Eq. 6 divides by n, which Eq. 5 defines as the size of one task. This is that reading.
  mitm-norm-task:
    title: MITM, Eq. 6 divided by one task's classes
    method: mitm
    benchmark: cifar100-10
    settings: {trailing_norm: task}
