"""Rewrites version 0.1's names in a run's stored copy of a user's method. Imports no torch.

Runs of formats 1 and 2 were trained while those names worked. Their files stay as they are: the
rewritten copy goes into the user's cache.
"""

import ast
from pathlib import Path
from tempfile import mkdtemp

from cilrepro.files import digest, read_json, user_cache, write_atomic
from cilrepro.store.folder import RECORD, RunFolder
from cilrepro.syntax import MAIN, local_modules

_LAST_FORMAT = 2
# In these tables, a path starts below `cilrepro`.
MODULES = {
    "data.augment": "data.transforms.geometry",
    "data.autoaugment": "data.transforms.autoaugment",
    "data.colour": "data.transforms.colour",
    "data.memory": "data.replay_buffer",
    "data.planes": "data.transforms.planes",
    "data.streams": "data.seeding",
    "methods.core": "core",
    "methods.core.common": "core.helpers",
    "methods.core.distilling": "methods.shared.murata_base",
    "methods.core.exemplars": "core.buffer_settings",
    "methods.core.framework": "methods.shared.murata_framework",
    "methods.core.method": "core.method",
    "methods.core.phases": "core.phases",
    "methods.core.rotation": "methods.shared.efc_recipe",
    "methods.core.trailing": "methods.shared.trailing",
}
_KEPT_MODULES = ("data.images", "data.samplers", "models.backbones", "models.heads", "models.norms")
# What was renamed, or has left the module that `MODULES` gives.
NAMES = {
    "Balanced": "data.samplers.BalancedSampler",
    "Base": "methods.shared.murata_framework.BaseLoss",
    "Blur": "data.transforms.colour.GaussianBlur",
    "Brightness": "data.transforms.colour.RandomBrightness",
    "CentreCrop": "data.transforms.geometry.CenterCrop",
    "Chain": "data.transforms.geometry.Compose",
    "ColourJitter": "data.transforms.colour.ColorJitter",
    "Cosine": "models.heads.CosineLinear",
    "CropFlip": "data.transforms.geometry.RandomCropFlip",
    "Distilling": "methods.shared.murata_base.MurataMethod",
    "Filled": "data.samplers.BufferSampler",
    "Greyscale": "data.transforms.colour.RandomGrayscale",
    "HintonSettings": "methods.shared.murata_base.KDSettings",
    "Memory": "data.replay_buffer.ReplayBuffer",
    "MemorySettings": "core.buffer_settings.BufferSettings",
    "Pixels": "data.images.ImageFormat",
    "PlanarView": "data.transforms.planes.PlanarTransform",
    "ReplaySettings": "methods.shared.replay.ReplaySettings",
    "ResizedCrop": "data.transforms.geometry.RandomResizedCrop",
    "Shuffled": "data.samplers.ShuffledSampler",
    "Unchanged": "data.transforms.geometry.Identity",
    "View": "data.transforms.geometry.Transform",
    "folded": "models.norms.fold_batch_norm",
    "hinton": "core.helpers.kd_loss",
    "kaiming": "models.backbones.kaiming_init",
    "log_neighbours": "methods.shared.contrastive.log_neighbours",
    "norms": "models.norms.batch_norms",
    "quiet": "models.norms.frozen_running_stats",
    "renew": "models.heads.reset_rows",
    "rows": "models.heads.head_rows",
    "stream": "data.seeding.keyed_generator",
    "strong_view": "data.transforms.colour.strong_transform",
    "supervised_contrast": "methods.shared.contrastive.supervised_contrast",
}
_IDENTITY = "methods.core.phases.identity"  # it gave the value of `Fit(shared=)`, which is dropped
_ATTRIBUTES = {
    "but": "replace",
    "features": "feature_dim",
    "stream": "generator",
    "view": "transform",
}
# Only the running program knows whether `x.view` is a tensor's or a draw's.
_EITHER = """
def _either(owner, old, new):
    return getattr(owner, old if hasattr(owner, old) else new)
"""


def with_current_names(file: Path, run: RunFolder) -> Path:
    """The file to import for `file`, which is the stored main file of `run`'s method."""
    if read_json(run.path / RECORD)["format"] > _LAST_FORMAT:
        return file
    files = local_modules(file)
    root = files[MAIN].parent
    sources = {str(each.relative_to(root)): each.read_bytes() for each in files.values()}
    if (rewritten := rewrite(sources)) == sources:
        return file
    key = digest({name: source.hex() for name, source in rewritten.items()})
    try:
        folder = _write(rewritten, user_cache() / "methods" / "migrated" / key)
    except OSError:  # a cluster's nodes may not write to the home folder
        folder = _write(rewritten, Path(mkdtemp(prefix="cilrepro-")))
    return folder / files[MAIN].name


def rewrite(sources: dict[str, bytes]) -> dict[str, bytes]:
    """Takes and returns all files of one method, by name."""
    try:
        trees = {name: ast.parse(source) for name, source in sources.items()}
    except (SyntaxError, ValueError):  # importing it reports the mistake
        return sources
    own = {name for tree in trees.values() for name in _takers_of_view(tree)}
    result = dict(sources)
    for name, tree in trees.items():
        before = ast.dump(tree)
        if ast.dump(_Rewriter(tree, own).visit(tree)) != before:
            result[name] = ast.unparse(ast.fix_missing_locations(tree)).encode()
    return result


def _write(sources: dict[str, bytes], folder: Path) -> Path:
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomic(folder / name, source)
    return folder


def _takers_of_view(tree: ast.Module) -> list[str]:
    """The user's own functions that have a parameter `view`."""
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return [f.name for f in functions if "view" in (a.arg for a in f.args.args + f.args.kwonlyargs)]


def _current(path: str) -> str:
    """Today's dotted path of a module, or of a name in a module."""
    if not path.startswith("cilrepro."):
        return path
    inner = path.removeprefix("cilrepro.")
    module, _, name = inner.rpartition(".")
    if inner in MODULES:
        return f"cilrepro.{MODULES[inner]}"
    if name in NAMES and (module in MODULES or module in _KEPT_MODULES):
        return f"cilrepro.{NAMES[name]}"
    return f"cilrepro.{MODULES[module]}.{name}" if module in MODULES else path


def _paths(node: ast.ImportFrom) -> dict[str, str]:
    """The dotted path of each name that the statement binds."""
    return {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}


def _binding(path: str, local: str) -> ast.stmt:
    """The statement that makes `local` mean what `path` meant."""
    if path == f"cilrepro.{_IDENTITY}":
        return ast.parse(f"def {local}(*values): pass").body[0]
    module, _, name = _current(path).rpartition(".")
    return ast.ImportFrom(module, [ast.alias(name, None if name == local else local)], 0)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, own_takers: set[str]) -> None:
        self._own_takers = own_takers
        self._used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self._imported: dict[str, str] = {}  # the old path of each name that an import binds
        self._preamble: dict[str, ast.stmt] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                self._imported |= {each.asname: each.name for each in node.names if each.asname}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                self._imported |= _paths(node)

    def visit_Module(self, node: ast.Module) -> ast.Module:
        self.generic_visit(node)
        future = [getattr(each, "module", None) == "__future__" for each in node.body]
        start = int(ast.get_docstring(node) is not None) + sum(future)
        node.body[start:start] = self._preamble.values()
        return node

    def visit_Import(self, node: ast.Import) -> ast.Import:
        for alias in node.names:
            alias.name = _current(alias.name)
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        paths = _paths(node)
        if node.level or not str(node.module).startswith("cilrepro."):
            return [node]
        if "*" in paths and node.module != "cilrepro.core":
            # These come first in the file, so a name that the user binds still wins.
            for name in sorted(self._used & NAMES.keys()):
                self._preamble[name] = _binding(f"{node.module}.{name}", name)
        if all(_current(path) == path for path in paths.values()):
            return [node]
        return [_binding(path, local) for local, path in paths.items()]

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if _current(path := self._path(node)) != path:
            local = "_" + path.replace(".", "_")
            self._preamble[local] = _binding(path, local)
            return ast.Name(local, node.ctx)
        self.generic_visit(node)
        if node.attr not in _ATTRIBUTES or not isinstance(node.ctx, ast.Load):
            return node
        self._preamble["_either"] = ast.parse(_EITHER).body[0]
        names = ast.Constant(node.attr), ast.Constant(_ATTRIBUTES[node.attr])
        return ast.Call(ast.Name("_either", ast.Load()), [node.value, *names], [])

    def visit_Call(self, node: ast.Call) -> ast.Call:
        callee = self._last_name(node.func)
        callee = self._last_name(node.args[0]) if callee == "partial" and node.args else callee
        if callee in ("Fit", "replace"):
            node.keywords = [each for each in node.keywords if each.arg != "shared"]
        if callee in {"Draw", "Images", "draw", "replace"} - self._own_takers:
            for keyword in node.keywords:
                keyword.arg = "transform" if keyword.arg == "view" else keyword.arg
        self.generic_visit(node)
        return node

    def _last_name(self, node: ast.expr) -> str:
        return self._path(node).rpartition(".")[2]

    def _path(self, node: ast.expr) -> str:
        """The dotted path of an expression, as far as the imports tell it."""
        if isinstance(node, ast.Attribute):
            return f"{self._path(node.value)}.{node.attr}"
        return self._imported.get(node.id, node.id) if isinstance(node, ast.Name) else ""
