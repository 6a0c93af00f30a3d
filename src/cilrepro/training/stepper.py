"""The optimisation steps of one `Fit`. No step synchronises with the device."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext

import torch
from torch import Tensor, nn
from torch.optim import Adam
from torch.optim.sgd import sgd

from cilrepro.core import Fit, Loss, Schedule
from cilrepro.data.batches import Batches
from cilrepro.errors import Failed
from cilrepro.pretrained.external import ExternalBackbone
from cilrepro.training.cuda_graphs import CudaGraphs, Watched
from cilrepro.training.hardware import Hardware


def set_modes(method: nn.Module, optimise: Iterable[nn.Module], train: Iterable[nn.Module]) -> None:
    """Freezes all but `optimise`, and puts all but `train` in eval mode."""
    method.requires_grad_(False).eval()
    for module in optimise:
        module.requires_grad_(True)
    for module in train:
        module.train()


def _flat(tensor: Tensor) -> Tensor:
    """A dense tensor's memory as a vector. A gradient is laid out like its parameter."""
    return tensor.detach().as_strided((tensor.numel(),), (1,))


class _Sgd:
    """torch's fused SGD without its `Optimizer`, whose first use imports the whole compiler."""

    def __init__(self, vectors: list[Tensor], schedule: Schedule, rate: Tensor) -> None:
        self._vectors, self._schedule, self._rate = vectors, schedule, rate
        self.state: dict[Tensor, dict[str, Tensor]] = defaultdict(dict)

    def step(self) -> None:
        vectors = [vector for vector in self._vectors if vector.grad is not None]
        momenta = [self.state[vector].get("momentum_buffer") for vector in vectors]
        sgd(
            vectors,
            [vector.grad for vector in vectors],  # type: ignore[misc]
            momenta,
            fused=True,
            lr=self._rate,
            momentum=self._schedule.momentum,
            weight_decay=self._schedule.weight_decay,
            dampening=0,
            nesterov=False,
            maximize=False,
        )
        for vector, momentum in zip(vectors, momenta, strict=True):  # the first step makes them
            if momentum is not None:
                self.state[vector]["momentum_buffer"] = momentum


def _optimiser(
    vectors: list[Tensor], schedule: Schedule, rate: Tensor, hardware: Hardware
) -> _Sgd | Adam:
    if schedule.optimiser == "sgd":
        return _Sgd(vectors, schedule, rate)
    decay = schedule.weight_decay
    adam = Adam(vectors, weight_decay=decay, fused=True, capturable=hardware.captures)
    adam.param_groups[0]["lr"] = rate
    return adam


def _rate_factors(
    method: nn.Module, parameters: list[nn.Parameter], schedule: Schedule
) -> list[float]:
    backbones = (each for each in method.modules() if isinstance(each, ExternalBackbone))
    pretrained = {parameter for each in backbones for parameter in each.parameters()}
    return [schedule.backbone_lr_factor if each in pretrained else 1.0 for each in parameters]


class Stepper:
    """Owns a `Fit`'s optimiser, batches and loss history, and takes one step at a time."""

    def __init__(
        self,
        method: nn.Module,
        fit: Fit,
        key: tuple[int | str, ...],
        hardware: Hardware,
        start: int = 0,
    ) -> None:
        """`key` seeds the phase's batches. `start` is the number of steps already done."""
        set_modes(method, fit.optimise, fit.train_mode)
        self._method, self._fit, self._hardware = method, fit, hardware
        self._batches = Batches(fit.data, fit.schedule.batch_size, key, fit.noise)
        self._parameters = [p for p in method.parameters() if p.requires_grad]
        self._graphs = CudaGraphs(self._step, self._watched) if hardware.captures else None
        self.done = self._checked = start
        self._epoch: int | None = None
        self._last_rate = 0.0
        self._frozen = [(view, view.clone()) for view in fit.frozen]
        # A captured step would freeze Python numbers, so these are tensors.
        self._rates: dict[float, Tensor] = {}  # by their multiple of the schedule's
        self._step_index = torch.full((1,), start, device=hardware.device)
        self._history: dict[str, Tensor] = {}
        # Given channels-last weights, the CPU's fused kernel copies them there and back.
        self._vectors = [_flat(parameter) for parameter in self._parameters]
        self._optimisers = {}
        factors = _rate_factors(method, self._parameters, fit.schedule)
        for factor in dict.fromkeys(factors):
            self._rates[factor] = rate = torch.zeros((), device=hardware.device)
            own = [v for v, each in zip(self._vectors, factors, strict=True) if each == factor]
            self._optimisers[factor] = _optimiser(own, fit.schedule, rate, hardware)
        self._states = [self._optimisers[factor].state for factor in factors]

    def step(self) -> None:
        sizes = self._batches.sizes
        epoch, step = divmod(self.done, len(sizes))
        if epoch != self._epoch:
            self._epoch = epoch
            self._batches.seek(epoch, step, self._fit.schedule.epochs)
        if (rate := self._fit.schedule.rate(epoch + step / len(sizes))) != self._last_rate:
            for factor, tensor in self._rates.items():
                tensor.fill_(factor * rate)
            self._last_rate = rate
        self._batches.fetch()
        # An epoch's one short batch is not worth a compilation of its own.
        uncompiled = self._hardware.compile and sizes[step] != sizes[0]
        with torch.compiler.set_stance("force_eager") if uncompiled else nullcontext():
            if not self._graphs:
                self._step(sizes[step])
            elif fault := self._graphs.run(sizes[step]):
                self._stop_capturing(fault)
        self.done += 1

    @property
    def capturing(self) -> bool:
        return self._graphs is not None

    def _stop_capturing(self, fault: str) -> None:
        print(
            f"{type(self._method).__name__} goes on without graph capture, and so more slowly. "
            f"In the step of its phase '{self._fit.name}', {fault}.",
            file=sys.stderr,
            flush=True,
        )
        self.close()

    def _watched(self) -> list[Watched]:
        """A backward pass adds in any order on a GPU, so only a forward pass repeats closely."""
        state = self._method.state_dict(keep_vars=True).values()
        buffers = [tensor.detach() for tensor in state if not isinstance(tensor, nn.Parameter)]
        weights = [parameter.detach() for parameter in self._method.parameters()]
        return [
            *(Watched(f"the loss '{name}'", [log], 1e-4) for name, log in self._history.items()),
            Watched("the weights", weights, 0.05),
            Watched("the optimiser's state", list(self.state().values()), 0.05),
            Watched("the buffers", [t for t in buffers if t.is_floating_point()], 0.05),
            Watched("the counters", [t for t in buffers if not t.is_floating_point()], 0),
            Watched("the batch's number", [self._step_index, self._batches.cursor], 0),
        ]

    def _step(self, size: int) -> None:
        loss: Loss = self._fit.loss(self._batches.take(size))
        try:
            torch.stack(list(loss.terms.values())).sum().backward()
            for vector, parameter in zip(self._vectors, self._parameters, strict=True):
                if parameter.grad is not None:
                    vector.grad = _flat(parameter.grad)
            if self._fit.clip:
                nn.utils.clip_grad_value_(self._vectors, self._fit.clip)
            for optimiser in self._optimisers.values():
                optimiser.step()
        finally:  # after a failed capture, the step is taken again
            for tensor in (*self._vectors, *self._parameters):
                tensor.grad = None
        with torch.no_grad():
            for view, value in self._frozen:  # a zero gradient would not stop the weight decay
                view.copy_(value)
            if loss.then:
                loss.then()
            for name, term in loss.terms.items():
                if name not in self._history:
                    self._history[name] = torch.zeros(self._fit.steps, device=term.device)
                self._history[name].index_copy_(0, self._step_index, term.float()[None])
            self._step_index += 1

    def check(self, where: str) -> dict[str, float]:
        """Each term's mean since the last call. Waits for the device, and raises if not finite."""
        recent = torch.stack(list(self._history.values()), dim=1)[self._checked : self.done].cpu()
        for row, column in (~recent.isfinite()).nonzero()[:1].tolist():
            epoch, step = divmod(self._checked + row, len(self._batches.sizes))
            raise Failed(
                f"The loss term '{list(self._history)[column]}' became {recent[row, column]} in "
                f"{where}, phase '{self._fit.name}', epoch {epoch + 1}, step {step + 1}.\n"
                "Try a lower lr."
            )
        self._checked = self.done
        names = (f"{self._fit.name}/{term}" for term in self._history)
        return dict(zip(names, recent.mean(dim=0).tolist(), strict=True))

    def state(self) -> dict[str, Tensor]:
        """The optimiser's tensors."""
        return {
            f"{index}.{name}": value
            for index, vector in enumerate(self._vectors)
            for name, value in self._states[index].get(vector, {}).items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        for key, value in state.items():
            index, name = key.split(".")
            own = self._states[int(index)][self._vectors[int(index)]]
            own[name] = value.to(self._hardware.device)

    def close(self) -> None:
        if self._graphs:
            self._graphs.close()
            self._graphs = None
