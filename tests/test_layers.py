"""Imports run one way, function-level imports included."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"errors"},
    {"weights"},
    {"notation"},
    {"display"},
    {"core"},
    {"learning"},
    {"toolkit"},
    {"reports"},
    {"networks", "poly", "prover"},
    {"files"},
    {"shell"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
FRONT = ("__init__", "__main__")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layer_of(path):
    return path.relative_to(ROOT / "exactprob").parts[0].removesuffix(".py")


MODULES = [p for p in sorted((ROOT / "exactprob").rglob("*.py")) if layer_of(p) not in FRONT]


@pytest.mark.parametrize("layer", RANK)
def test_a_layer_imports_only_those_before_it(layer):
    for path in (p for p in MODULES if layer_of(p) == layer):
        for top, *rest in imports(path):
            assert top != "flint" or layer == "weights", f"{path} imports flint"
            assert top != "proofs", f"{path} imports proofs"
            if top == "exactprob" and layer != "shell":
                used = rest[0] if rest else "the whole package"
                assert used == layer or RANK.get(used, 99) < RANK[layer], f"{path} imports {used}"


def test_every_module_is_in_a_layer():
    assert {layer_of(path) for path in MODULES} == set(RANK)


def test_proofs_use_public_names_only():
    for path in (ROOT / "proofs").rglob("*.py"):
        for top, *rest in imports(path):
            assert top != "flint"
            if top == "exactprob":
                public = len(rest) <= 1 or (len(rest) == 2 and rest[0] not in ("weights", "core"))
                assert public and not any(name.startswith("_") for name in rest), (path, rest)
