"""Our methods use only what a user's may."""

import ast

import pytest
from support.projects import ROOT

from cilrepro import core
from cilrepro.method_files import built_in

REFERENCE = ROOT / "docs/method-api.md"


def imports(source):
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    pairs = {(node.module, alias.name) for node in nodes for alias in node.names}
    return {(module, name) for module, name in pairs if module.startswith("cilrepro")}


@pytest.mark.parametrize("method", built_in())
def test_a_built_in_method_imports_only_public_and_documented_names(method):
    found = imports(built_in()[method].read_text())
    shared = {name for module, name in found if module.startswith("cilrepro.methods.shared.")}
    others = {(module, name) for module, name in found if name not in shared}
    assert others and others <= {("cilrepro.core", name) for name in core.__all__}
    words = REFERENCE.read_text()
    assert [name for name in (*shared, *core.__all__) if f"`{name}" not in words] == []
