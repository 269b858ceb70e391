"""One line for each feature, printed through Python, the running prompt and the command line.

Each line runs at a usual size ``n`` and at ten times that. The prompt shows its bounded form,
and a command's time includes starting Python.
"""

import io
import shlex
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.timing import best, check, duration, once, row, table
from exactprob.shell.prompt import Console
from exactprob.weights import caches

# This means the same in Python and in the dialect.
SETUP = """\
from exactprob import *
from exactprob.poly import *
from exactprob.prover import *
from sympy.abc import a, b, k, p, q
from io import BytesIO
from random import Random
coins = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
def counts(n, seed=0):
    rng = Random(SEED + seed)
    return Multiset({i: rng.randint(1, 99) for i in range(n)})

def spread(n, seed=0): return flrn(counts(n, seed))

def channel(m, n): return Channel({i: spread(n, i) for i in range(m)})

def formulas(n): return flrn({i: w * p + i * q**2 for i, w in counts(n).items()})

def ruin(n): return Channel.from_function(lambda i: flip("2/5", [i + 1, i - 1]) if i % n else i, range(n + 1))

def path(n): return Network({"v0": spread(2)} | {f"v{i}": (f"v{i - 1}", channel(2, 2)) for i in range(1, n)})

def belief(n): return Dirichlet({0: 1, 1: 1}).update({"H": n, "T": n}, along=coins)

def pushes(n):
    def claim(given):
        X = given.space("X")
        omega, f = given.distribution("w", X), given.predicate("f", X)
        steps, pushed, pulled = [given.channel(f"e{i}", X, X) for i in range(n)], omega, f
        for first, last in zip(steps, steps[::-1]):
            pushed, pulled = first >> pushed, last << pulled
        return pushed.validity(f), omega.validity(pulled)
    return claim

@model
def sixes(n):
    found = 0
    for _ in range(n):
        found += draw(die()) == 6
    return found

def image(value):
    from matplotlib.figure import Figure
    value.plot(Figure().subplots()).figure.savefig(file := BytesIO())
    return file.getvalue()

def table(n):
    rng = Random(SEED)
    with open(FOLDER + "/rows.csv", "w") as file:
        file.write("coin,side\\n" + "".join(f"c{rng.randrange(20)},{rng.choice('HT')}\\n" for _ in range(n)))
    return file.name

def network(n):
    write_network(path(n), FOLDER + "/path.bif")
    return FOLDER + "/path.bif"

"""  # noqa: E501

LINES = [
    ("kets, read and printed", 3_000, "Distribution(str(spread(n)))"),
    ("a channel from a function", 1_000, "ruin(n)"),
    ("LaTeX", 1_000, "spread(n).latex()"),
    ("a textbook's table", 1_000, 'channel(n // 20, 20).text(notation="textbook")'),
    ("closed forms", 100, "formulas(n)"),
    ("a symbolic variance", 40, "binomial(n, p).variance()"),
    ("long fractions", 1_000, 'ml({0: n, 1: n}, channel(10, 2))'),
    ("statistics", 10_000, "(lambda w: [w.variance(), w.median(), w.entropy()])(spread(n))"),
    ("a pool", 20, "highest(die(20), n, keep=n // 2)"),
    ("a symbolic urn", 10, 'polya({"R": a, "B": b}, n)'),
    ("a tail", 10_000, 'binomial(n, "3/10").cdf(n // 3).n(10)'),
    ("a Poisson's median", 10_000, "poisson(n).median()"),
    ("a Poisson's samples", 1_000, "poisson(n).sample(100, seed=1)"),
    ("a waiting time", 20, "ruin(n).hitting_time(n // 2, {0, n}).median()"),
    ("`iterate(n)`", 100, "channel(10, 10).iterate(n)"),
    ("`iterate` by a symbol", 3, "ruin(n).iterate(k)(1)"),
    ("a Dirichlet along a channel", 100, "belief(n).mean"),
    ("its credible interval", 100, '[end.n(10) for end in belief(n).interval("9/10")]'),
    ("a model", 10, "sixes(n)"),
    ("a network's file", 100, 'read_network(network(n)).query("v0", given={f"v{n - 1}": 0})'),
    ("a Bayes machine's trace", 100, 'bayes_machine(coins).trace(None, "HT" * (n // 2))'),
    ("polynomials", 50, "(y**2 + y + 1).substitute((y + 1) ** n).expanded()"),
    ("`compare`", 30, 'compare([{"H": i, "T": n - i} for i in range(n)], coins)'),
    ("`explain`", 10, "explain(bl, counts(4), channel(n, 4))"),
    ("a report", 10, 'Report().add([explain(ml, {"H": i}, coins) for i in range(n)]).latex()'),
    ("`prove`", 2, "prove(pushes(n))"),
    ("a certificate", 2, "prove(pushes(n)).certificate()"),
    ("a plot", 50, "len(image(spread(n)))"),
    ("a loop over integers", 100_000, "sum(i * i % 7 < i % 5 for i in range(n))"),
]  # fmt: skip

# The arguments of a subcommand, what makes its FILE, and the same job as a line.
COINS = "--columns side --channel '0 -> 3/5|H> + 2/5|T>; 1 -> 1/2|H> + 1/2|T>'"
SIDES = 'read_counts(FILE, ["side"])'
COMMANDS = [
    ("flrn FILE", 30_000, "table", "flrn(read_counts(FILE))"),
    ("conditional FILE --given coin", 30_000, "table", "disintegrate(flrn(read_counts(FILE)))"),
    (f"al FILE {COINS}", 30_000, "table", f"al({SIDES}, coins)"),
    (f"ml FILE {COINS}", 30_000, "table", f"ml({SIDES}, coins)"),
    (f"bl FILE {COINS}", 30_000, "table", f"bl({SIDES}, coins)"),
    (f"compare FILE {COINS}", 30_000, "table", f"compare([{SIDES}], coins)"),
    ("query FILE v0 --given v9=0", 100, "network", 'read_network(FILE).query("v0", {"v9": 0})'),
]  # fmt: skip


def timed(call):
    """The seconds of a call, and what it prints."""
    with redirect_stdout(io.StringIO()) as out:
        caches.clear()
        first, text = once(call)[0], out.getvalue()
        return first if first > 0.3 else best(call, first, caches.clear), text


def times(names, console, given, line, arguments):
    """The seconds of a line in each of the three, once their answers are seen to agree."""
    exec(given, names)
    console.push(given)
    python, answer = timed(lambda: exec(f"print({line})", names))
    prompt, _ = timed(lambda: console.push(line))
    command = [sys.executable, "-m", "exactprob", *arguments]
    whole, done = once(lambda: subprocess.run(command, capture_output=True, text=True, check=True))
    shown = str(console.names.pop("_"))
    check(shown == answer[:-1], f"{line}, at the prompt")
    check(done.stdout.startswith(answer), f"{line}, on the command line")  # it adds the conditions
    return [python, prompt, whole]


def run(rng, options):
    ways = ["Python", "prompt", "command"]
    table("Interfaces", ["work", "n", *ways, *(f"{way} at 10×" for way in ways)])
    with tempfile.TemporaryDirectory() as folder:
        setup = f"SEED, FOLDER = {rng.randrange(10**6)}, {folder!r}\n{SETUP}"
        names, console, script = {}, Console(), Path(folder, "setup.py")
        script.write_text(setup, encoding="utf-8")  # a model reads its source
        exec(compile(setup, script, "exec"), names)
        for line in setup.splitlines():
            console.push(line)

        def as_code(line, n):
            return times(names, console, f"n = {n}", line, ["-c", f"{setup}n = {n}\n{line}"])

        def as_command(words, make, line, n):
            file = names[make](n)
            arguments = [file if word == "FILE" else word for word in shlex.split(words)]
            return times(names, console, f"FILE = {file!r}", line, arguments)

        for name, n, line in LINES:
            exec(f"n = {n}; {line}", names)  # which imports what the line needs
            row(name, f"{n:,}", *map(duration, as_code(line, n) + as_code(line, 10 * n)))
        for words, n, *job in COMMANDS:
            seconds = as_command(words, *job, n) + as_command(words, *job, 10 * n)
            row(f"`exactprob {words.split()[0]}`", f"{n:,}", *map(duration, seconds))
