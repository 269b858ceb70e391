"""Check that the answers agree with the peers', then print ratios from the same run."""

import argparse
import os
import platform
import random
from importlib import import_module
from importlib.metadata import version

SUITES = [
    "rational",
    "symbolic",
    "networks",
    "chains",
    "models",
    "pools",
    "tails",
    "growth",
    "startup",
    "breadth",
    "interfaces",
]
LIBRARIES = ["python-flint", "sympy", "efprob", "lea", "icepool", "problog", "pyagrum", "stormpy"]


def main():
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=SUITES, help="suites to run")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws other inputs")
    parser.add_argument("--sizes", type=int, nargs="+", default=[2, 15, 50, 100, 300])
    parser.add_argument(
        "--data",
        default=os.environ.get("EXACTPROB_DATA"),
        help="a folder with networks/*.bif from the bnlearn repository (default: $EXACTPROB_DATA)",
    )
    parser.add_argument("--bnlearn", help="a folder with the 24 bnlearn networks as *.bif.gz")
    options = parser.parse_args()
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"Seed {options.seed}. Python {platform.python_version()}, {libraries}.")
    for name in options.only:
        import_module(f"benchmarks.{name}").run(random.Random(options.seed), options)


main()
