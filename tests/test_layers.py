"""Imports run one way, and no package reaches into another's private names."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"errors", "progress"},
    {"weights"},
    {"notation"},
    {"display"},
    {"spaces"},
    {"stats", "chains"},
    {"core"},
    {"counts"},
    {"draws"},
    {"learning"},
    {"reports"},
    {"models", "networks", "poly", "prover"},
    {"files"},
    {"shell"},
]
SYMPYS = {"_print", "_assumptions"}
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in sorted(names)}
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


def private_names(tree):
    """The private names that some code defines, and those that it uses on other objects."""
    defined, used = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            defined.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
        elif isinstance(node, ast.Attribute):
            own = ast.unparse(node.value) in ("self", "cls", "super()")
            if isinstance(node.ctx, ast.Store) and own:
                defined.add(node.attr)
            elif not own:
                used.add(node.attr)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("exactprob"):
            used.update(alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("hasattr", "getattr"):
            used.update(arg.value for arg in node.args[1:2] if isinstance(arg, ast.Constant))
    return [{n for n in names if n[0] == "_" and n[-1] != "_"} for names in (defined, used)]


@pytest.mark.parametrize("layer", RANK)
def test_a_layer_leaves_the_private_names_of_others_alone(layer):
    """Values are taken apart through ``exactprob.core.internal`` and nothing else."""
    found = {p: private_names(ast.parse(p.read_text(encoding="utf-8"))) for p in MODULES}
    mine = {n for p, (defined, _) in found.items() if layer_of(p) == layer for n in defined}
    others = {n for defined, _ in found.values() for n in defined} - mine - SYMPYS
    reached = {p.name: used & others for p, (_, used) in found.items() if layer_of(p) == layer}
    assert not {name: used for name, used in reached.items() if used}


def test_only_one_folder_knows_the_kinds_of_scalar():
    for path in (p for p in MODULES if "scalars" not in p.parent.parts[-2:]):
        names = {name for *module, name in imports(path) if "scalars" in str(module)}
        assert names.isdisjoint({"RationalFunction", "PowerForm", "Node"}), path


def test_every_module_is_in_a_layer():
    assert {layer_of(path) for path in MODULES} == set(RANK)


def test_proofs_use_public_names_only():
    for path in (ROOT / "proofs").rglob("*.py"):
        for top, *rest in imports(path):
            assert top != "flint"
            if top == "exactprob":
                public = len(rest) <= 1 or (len(rest) == 2 and rest[0] not in ("weights", "core"))
                assert public and not any(name.startswith("_") for name in rest), (path, rest)
