"""Queries drawn afresh on the 24 networks of the bnlearn repository, beside pyAgrum's floats."""

import multiprocessing
import signal
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from time import process_time, thread_time

import pyagrum

from benchmarks.timing import check, duration, figure, geometric_mean, row, table
from exactprob import TooLargeError, read_network
from exactprob.networks.internal import variables_of

ENGINES = pyagrum.LazyPropagation, pyagrum.VariableElimination, pyagrum.ShaferShenoyInference
QUERIES = 5  # on each network
PATIENCE = 1  # seconds for an engine of pyAgrum's


def floats(net):
    """The same tables, built in memory, since pyAgrum cannot read every file's state names."""
    bn = pyagrum.BayesNet()
    for name in net:
        bn.add(name, len(net.states(name)))
    for variable in variables_of(net):
        for parent in reversed(variable.parents):
            bn.addArc(parent, variable.name)
        wholes, scale = variable.scaled
        bn.cpt(variable.name).fillWith([int(w) / int(scale) for w in wholes.flat])
    return bn


def drawn(rng, net):
    """A target, and 5 to 20 other leaves, or all there are, in the states of a sampled world."""
    world, variables = {}, {variable.name: variable for variable in variables_of(net)}
    for name in TopologicalSorter(net.structure).static_order():
        weights = variables[name].scaled[0][tuple(world[parent] for parent in net.parents(name))]
        [world[name]] = rng.choices(range(len(weights)), list(map(float, weights)))
    parents = {parent for name in net for parent in net.parents(name)}
    leaves = [name for name in net if name not in parents]
    seen = rng.sample(leaves, min(len(leaves), rng.randint(5, 20)))
    return rng.choice([name for name in net if name not in seen]), {v: world[v] for v in seen}


def least(call):
    """The least processor time over a few calls, and the result. Both sides use one thread."""
    times = []
    while sum(times) < 0.05 and len(times) < 10:
        start, result = thread_time(), call()
        times.append(thread_time() - start)
    return min(times), result


def posterior(engine, bn, target, seen):
    inference = engine(bn)
    inference.setNumberOfThreads(1)
    inference.addTarget(target)
    inference.setEvidence(seen)
    return inference.posterior(target).tolist()


def within(seconds, call):
    """``least(call)``, or None. A child process makes the call, since C++ cannot be interrupted."""

    def child():
        signal.setitimer(signal.ITIMER_PROF, seconds)
        sender.send(least(call))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    return None if process.exitcode else receiver.recv()


def theirs(bn, target, seen):
    """The time and the answer of pyAgrum's best engine, or None."""
    runs = []
    for engine in ENGINES:
        seconds = min(runs)[0] + 0.1 if runs else PATIENCE
        call = partial(posterior, engine, bn, target, seen)
        if within(seconds, call):  # a child pays for the pages that it copies, so time it here
            runs.append(min(least(call), least(call)))
    return min(runs, default=None)


def ours(net, target, seen):
    given = {name: net.states(name)[i] for name, i in seen.items()}
    return [w for _, w in net.query(target, given).items(zeros=True)]


def race(rng, file):
    """Print a network's row, and give our time over pyAgrum's for each query."""
    start, net = process_time(), read_network(file)
    reading, bn = process_time() - start, floats(net)
    times, ratios, digits, refused = [], [], 0, 0
    queries = [drawn(rng, net) for _ in range(QUERIES)]
    peers = [theirs(bn, *query) for query in queries]  # first, since a fork slows the next call
    for (target, seen), peer in zip(queries, peers, strict=True):
        if peer is None:
            continue
        try:
            own, answer = least(partial(ours, net, target, seen))
        except TooLargeError:
            refused += 1
            continue
        pairs = zip(answer, peer[1], strict=True)
        check(all(abs(a - b) < 1e-9 for a, b in pairs), f"pyAgrum, {file.name}")
        times.append(own)
        ratios.append(own / peer[0])
        digits = max(digits, *(w.q.bit_length() * 0.30103 for w in answer))
    cells = ["", "", ""]
    if ratios:
        cells = duration(geometric_mean(times)), figure(geometric_mean(ratios)), figure(max(ratios))
    name, answered = file.name.partition(".")[0], f"{len(ratios)} of {len(ratios) + refused}"
    row(name, f"{len(net):,}", duration(reading), answered, *cells, f"{digits:,.0f}")
    return ratios


def run(rng, options):
    if options.bnlearn is None:
        print("\nThe 24 networks need --bnlearn: a folder with NAME.bif.gz for each")
        return
    header = ["network", "variables", "reading", "answered, of pyAgrum's", "a query"]
    table("The bnlearn networks", [*header, "times pyAgrum's time", "at worst", "most digits"])
    ratios = [r for file in sorted(Path(options.bnlearn).glob("*.bif*")) for r in race(rng, file)]
    print(f"\nTimes pyAgrum's time, on the geometric mean: {figure(geometric_mean(ratios))}")
