"""Push, chains, composition, the dagger and the three learners, on rationals."""

from math import inf

from benchmarks.contestants import PEERS, EfProb, ExactProb, plain
from benchmarks.inputs import Problem
from benchmarks.timing import (
    OutOfTime,
    best,
    check,
    deadline,
    figure,
    geometric_mean,
    in_turns,
    once,
    row,
    table,
)
from exactprob.weights.numbers.lowest_terms import coprime

WORKLOADS = ["push", "chain", "compose", "dagger", "al", "ml", "bl"]
KINDS = ["counts", "decimals", "sparse counts", "sparse decimals"]
TARGET = 2
PATIENCE = 90  # seconds for the first peer; the later ones get a multiple of the best so far
BRIEF = 0.1  # seconds
HOPELESS = 8  # a peer this many times slower than another is not run on larger inputs


def run(rng, options):
    table("Rationals: times faster than the fastest exact peer", ["input", *WORKLOADS])
    ratios, against_efprob, ceilings = {}, [], {}
    for kind in KINDS:
        hopeless = set()
        for size in options.sizes:
            if size == 2 and "sparse" in kind:
                continue
            problem = Problem.draw(rng, size, kind)
            ours, peers, cells = ExactProb(problem), [peer(problem) for peer in PEERS], []
            for workload in WORKLOADS:
                entered = [p for p in peers if (type(p), workload) not in hopeless]
                own, times = race(ours, entered, workload)
                fastest = min(times, key=times.get)
                hopeless |= {(p, workload) for p in times if times[p] > HOPELESS * times[fastest]}
                ratio = ratios[kind, size, workload] = times[fastest] / own
                if EfProb in times:
                    against_efprob.append(times[EfProb] / own)
                if ratio < TARGET:
                    ceilings[kind, size, workload] = times[fastest] / floor(
                        getattr(ours, workload)()
                    )
                cells.append(f"{figure(ratio)} {fastest.__name__[0]}")
            row(f"{size}×{size} {kind}", *cells)
    print("\nThe fastest peer: E is EfProb, S sympy, I Icepool, L Lea.\n")
    print(f"- Geometric mean of all cases: {figure(geometric_mean(ratios.values()))}x.")
    large = {case: ratio for case, ratio in ratios.items() if case[1] >= 15}
    if large:
        print(f"- Geometric mean from 15×15 up: {figure(geometric_mean(large.values()))}x.")
    print(f"- Against EfProb, where it ran: {figure(geometric_mean(against_efprob))}x.")
    header = ["input", "work", "times faster", "if making the sympy results were all"]
    table(f"The {len(ceilings)} of {len(ratios)} cases under {TARGET}x", header)
    for (kind, size, workload), ceiling in ceilings.items():
        ratio = ratios[kind, size, workload]
        row(f"{size}×{size} {kind}", workload, f"{ratio:.2f}", figure(ceiling))


def floor(answer):
    """The seconds to make an answer's sympy values from integers already in lowest terms."""
    rows = [[(x, w.p, w.q) for x, w in pairs] for pairs in answer]
    return best(lambda: [[(x, coprime(p, q)) for x, p, q in triples] for triples in rows])


def race(ours, peers, workload):
    """Our time and each peer's, once their answers agree. One stopped early gets its deadline."""
    call = getattr(ours, workload)
    first, answer = once(call)
    own, expected, times = best(call, first), plain(answer), {}
    for peer in peers:
        if hasattr(peer, workload):
            allowed = 0.5 + (HOPELESS + 1) * min(times.values()) if times else PATIENCE
            try:
                with deadline(min(allowed, PATIENCE)):
                    first, answer = once(getattr(peer, workload))
            except OutOfTime:
                times[type(peer)] = min(allowed, PATIENCE)
                continue
            check(plain(answer) == expected, f"{type(peer).__name__} on {workload}")
            times[type(peer)] = best(getattr(peer, workload), first)
    fastest = min(peers, key=lambda peer: times.get(type(peer), inf))
    if times[type(fastest)] < BRIEF:  # a machine's speed drifts, so these two are timed in turns
        own, times[type(fastest)] = in_turns(call, getattr(fastest, workload))
    return own, times
