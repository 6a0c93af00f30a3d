"""Tasks, sampling and augmentation, on tensors that live on the device."""
