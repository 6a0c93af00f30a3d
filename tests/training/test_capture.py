"""Graph capture's proof, on a CPU, with a stand-in graph that replays the operators it saw."""

import warnings
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from support import tiny
from torch.nn.functional import dropout
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from cilrepro.core import Loss
from cilrepro.methods.finetune import Finetune
from cilrepro.training.hardware import Hardware


class Graph(TorchDispatchMode):
    """Like a CUDA graph, it freezes Python's numbers and refuses to read a tensor's value."""

    def __init__(self, made):
        super().__init__()
        self.calls, self.replays = [], 0
        made.append(self)

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        if operator is torch.ops.aten._local_scalar_dense.default:
            raise RuntimeError("operation not permitted when stream is capturing")
        result = operator(*args, **kwargs or {})
        if operator.namespace == "aten" and not operator.is_view:
            self.calls.append((operator, args, kwargs or {}, result))
        return result

    def replay(self):
        self.replays += 1
        if self.replays == 1:  # recording it has already run it once
            return
        with torch.no_grad():
            for operator, args, kwargs, result in self.calls:
                fresh = tree_leaves(operator(*args, **kwargs))
                for old, new in zip(tree_leaves(result), fresh, strict=True):
                    if isinstance(old, torch.Tensor):
                        old.data.copy_(new)


@pytest.fixture
def both(monkeypatch, capsys):
    """Runs a method eagerly and then with capture. Gives the graphs, and what the run said."""

    def call(method="finetune", **settings):
        eager, random, graphs = tiny.finish(method, **settings), torch.get_rng_state(), []
        monkeypatch.setattr(Hardware, "captures", property(lambda self: self.capture))
        monkeypatch.setattr(torch.cuda, "CUDAGraph", lambda: Graph(graphs))
        monkeypatch.setattr(torch.cuda, "graph", lambda graph, stream: graph)
        monkeypatch.setattr(torch.cuda, "current_stream", lambda: SimpleNamespace(synchronize=int))
        tiny.finish(method, **settings).assert_same(eager)
        assert torch.equal(torch.get_rng_state(), random)
        return graphs, capsys.readouterr().err

    modes = call.modes = ["default"]
    monkeypatch.setattr(torch.cuda, "set_sync_debug_mode", modes.append)
    return call


def scale_the_loss(monkeypatch, factor):
    plan = Finetune.plan

    def scaled(self, task):
        (fit,) = plan(self, task)

        def loss(batch):
            return Loss({name: term * factor(term) for name, term in fit.loss(batch).terms.items()})

        return [replace(fit, loss=loss)]

    monkeypatch.setattr(Finetune, "plan", scaled)


@pytest.mark.parametrize("method", ["mitm", "ewc"])
def test_a_sound_step_is_replayed_and_gives_the_eager_run_s_bits(both, method):
    graphs, said = both(method, epochs=3)
    # A task has 15 full batches and 3 short ones, and the first two of each kind are not replayed.
    assert said == "" and [graph.replays for graph in graphs] == [13, 1] * 3


def test_the_proof_draws_no_random_numbers_of_its_own(both, monkeypatch):
    scale_the_loss(monkeypatch, lambda _: dropout(torch.ones(9)).mean())
    graphs, said = both()
    assert said == "" and len(graphs) == 3


def test_a_number_that_the_graph_would_freeze_ends_capture_for_the_run(both, monkeypatch):
    def on_the_host(_):
        with torch.utils._python_dispatch._disable_current_modes():
            return 1 + torch.rand(()).item() / 100

    scale_the_loss(monkeypatch, on_the_host)
    graphs, said = both()
    assert [graph.replays for graph in graphs] == [2] and said.count("disagree in the loss") == 1


def test_a_capture_that_fails_costs_only_speed(both, monkeypatch):
    scale_the_loss(monkeypatch, lambda term: term.item())
    graphs, said = both()
    assert [graph.replays for graph in graphs] == [0] and said.count("not permitted") == 1


def test_a_step_that_waits_for_the_device_is_never_captured(both, monkeypatch):
    def waits(_):
        if both.modes[-1] == "warn":
            warnings.warn("called a synchronizing CUDA operation", stacklevel=1)
        return 1

    scale_the_loss(monkeypatch, waits)
    graphs, said = both()
    assert not graphs and said.count("without graph capture") == 1 and both.modes[-1] == "default"


def test_a_replay_that_moves_the_weights_wrongly_is_found(both, monkeypatch):
    replay = Graph.replay

    def without_the_optimiser(self):
        self.calls = [call for call in self.calls if "sgd" not in str(call[0])]
        replay(self)

    monkeypatch.setattr(Graph, "replay", without_the_optimiser)
    assert "disagree in the weights" in both()[1]
