"""Markov chains beside Storm, which answers in the fastest of its exact or parametric modes.

Storm builds each chain from a PRISM program, and exactprob reads Storm's matrix. That is not timed.
Each side is timed from its built chain to its exact answer for the first state, which for exactprob
is a sympy value. Storm's time includes bisimulation where a mode uses it. Each answer is also
compared with Storm's in floats, since its exact modes may not end.
"""

import gc
import multiprocessing
import re
import signal
import sys
from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import isclose
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import thread_time
from typing import NamedTuple

import stormpy
import sympy
from stormpy.environments import EquationSolverType, exact
from stormpy.examples.files import prism_pdtmc_brp
from sympy.core.cache import clear_cache

from benchmarks.timing import check, duration, figure, geometric_mean, row, table
from exactprob import Channel
from exactprob.weights import caches

PATIENCE = 5  # the seconds that a mode of Storm may take
SOLVERS = "TOPOLOGICAL", "EIGEN", "ELIMINATION"


class Case(NamedTuple):
    name: str
    program: str
    steps: bool = False  # whether it asks for the expected steps to the goal, or for its chance


def walk(variables, moves, inside, goal, symbols=""):
    """A program that makes weighted moves while it is inside, and counts its steps."""
    constants = "".join(f"const double {symbol};\n" for symbol in symbols)
    update = " + ".join(f"{weight} : {move}" for move, weight in moves.items())
    return (
        f"dtmc\n{constants}module walk\n{variables}\n[] {inside} -> {update};\nendmodule\n"
        f'label "goal" = {goal};\nrewards true : 1; endrewards'
    )


def ruin(size, chance):
    moves = {"(x'=x+1)": chance, "(x'=x-1)": f"1-{chance}"}
    variables, symbols = f"x : [0..{size}] init {size // 3};", "p" * (chance == "p")
    program = walk(variables, moves, f"x>0 & x<{size}", f"x={size}", symbols)
    return Case({"p": "ruin, symbolic", "1/2": "fair ruin"}.get(chance, "ruin"), program)


def grid(size, counts):
    ways = "(x'=x+1)", "(x'=x-1)", "(y'=y+1)", "(y'=y-1)"
    moves = {way: f"{n}/{sum(counts)}" for way, n in zip(ways, counts, strict=True)}
    variables = f"x : [0..{size - 1}] init {size // 2}; y : [0..{size - 1}] init {size // 3};"
    program = walk(variables, moves, f"x>0 & y>0 & x<{size - 1} & y<{size - 1}", "x=0")
    return Case(f"{'even' if len(set(counts)) == 1 else 'uneven'} grid, {size}×{size}", program)


def shipped(name, file, goal, **sizes):
    """One of the programs that come with stormpy, in another size and without its rewards."""
    program = Path(prism_pdtmc_brp).with_name(file).read_text()
    program = re.sub(r"(?s)\nrewards.*endrewards|const double TO\w+;", "", program)
    for constant, size in sizes.items():
        program = re.sub(rf"const int {constant} = \d+", f"const int {constant} = {size}", program)
    return Case(f"{name}, two symbols", f'{program}\nlabel "goal" = {goal};')


def herman(size):
    """A bit that equals its left neighbour holds a token and is redrawn. The others copy it."""
    pairs = [(f"x{i}", f"x{(i - 1) % size}") for i in range(size)]
    modules = "".join(
        f"module m{x} {x} : [0..1]; [step] {x}={left} -> p : ({x}'=0) + 1-p : ({x}'=1);\n"
        f"[step] {x}!={left} -> ({x}'={left}); endmodule\n"
        for x, left in pairs
    )
    tokens = "+".join(f"({x}={left}?1:0)" for x, left in pairs)
    ending = f'label "goal" = {tokens}=1;\nrewards true : 1; endrewards'
    return Case(
        f"Herman's ring of {size}, symbolic", f"dtmc\nconst double p;\n{modules}{ending}", True
    )


def cases(rng):
    def near(size):
        return rng.randint(size - size // 20, size + size // 20)

    return [
        ruin(near(1000), f"{rng.randint(35, 49)}/100"),
        ruin(near(1000), "1/2"),
        ruin(near(100), "p"),
        grid(near(30), [1] * 4),
        grid(near(30), rng.sample(range(1, 10), 4)),
        grid(near(60), [1] * 4),
        shipped("retransmission", "brp16_2.pm", "s=5", N=near(16), MAX=2),
        shipped("retransmission", "brp16_2.pm", "s=5", N=near(64), MAX=5),
        shipped("Crowds", "crowds3_5.pm", "observe0>1", CrowdSize=3, TotalRuns=5),
        shipped("Crowds", "crowds3_5.pm", "observe0>1", CrowdSize=5, TotalRuns=rng.randint(5, 6)),
        herman(7),
        herman(9),
    ]


def built(case, kind=None):
    """Storm's chain, which stays put at the goal, and the question."""
    with NamedTemporaryFile("w", suffix=".pm") as file:
        print(case.program, file=file, flush=True)
        program = stormpy.parse_prism_program(file.name)
    [question] = stormpy.parse_properties(f'{"R" if case.steps else "P"}=? [F "goal"]', program)
    kind = kind or (
        stormpy.RationalFunction if "const double" in case.program else stormpy.Rational
    )
    return stormpy.build_model[kind](program, question), question


@cache
def read(text):
    return sympy.sympify(text, rational=True)


def ours(case):
    """A call to time, on a channel that is made afresh."""
    model, _ = built(case)
    matrix, [start] = model.transition_matrix, model.initial_states
    states, goal = range(model.nr_states), set(model.labeling.get_states("goal"))
    e = Channel({i: {x.column: read(str(x.value)) for x in matrix.get_row(i)} for i in states})
    clear_cache()
    caches.clear()
    return lambda: (e.absorption_time() if case.steps else e.hitting(goal))[start]


def storm(case, solver, merging):
    model, question = built(case, merging and stormpy.RationalFunction)  # it merges no other kind
    environment = exact()
    environment.solver().set_linear_equation_solver_type(getattr(EquationSolverType, solver))

    def call():
        chain = stormpy.transformations.perform_bisimulation(model, question) if merging else model
        options = {"only_initial_states": True, "environment": environment}
        return stormpy.model_checking(chain, question, **options).get_value(chain.initial_states[0])

    return call


def floating(case, point):
    """Storm's answer in floats, with numbers for the symbols. It is a direct solve."""
    numbers = case._replace(
        program=re.sub(
            r"const double (\w+);", lambda m: f"{m[0][:-1]} = {point[m[1]]};", case.program
        )
    )
    model, question = built(numbers, float)
    environment = stormpy.environments.Environment()
    environment.solver().set_linear_equation_solver_type(EquationSolverType.ELIMINATION)
    result = stormpy.model_checking(model, question, environment=environment)
    return result.get_value(model.initial_states[0])


def value(answer, point):
    """An answer of either side, with numbers for its symbols."""
    if isinstance(answer, sympy.Expr):
        return Fraction(answer.xreplace({s: point[s.name] for s in answer.free_symbols}))
    if isinstance(answer, stormpy.RationalFunction):
        number = stormpy.RationalFunctionCoefficient
        answer = answer.evaluate({s: number(str(point[s.name])) for s in answer.gather_variables()})
    return Fraction(str(answer))


def timed(prepare, point, patience):
    """The least seconds of a few runs and the answer at a point, or None if one takes too long.

    Storm cannot be interrupted, so the runs are in a process that ends itself.
    """

    def work():
        times = []
        while len(times) < 5 and sum(times) < 0.3:
            call = prepare()
            gc.collect()
            signal.setitimer(signal.ITIMER_PROF, patience)
            start, answer = thread_time(), call()
            times.append(thread_time() - start)
            signal.setitimer(signal.ITIMER_PROF, 0)
        sender.send((min(times), value(answer, point)))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        process.join()
        if process.exitcode != -signal.SIGPROF:
            raise
        return None
    finally:
        process.join()


def run(rng, options):
    sys.set_int_max_str_digits(0)
    stormpy.developer.set_log_level(stormpy.developer.LogLevel.ERR)
    table("Markov chains", ["chain", "states", "exactprob", "Storm", "its mode", "times as fast"])
    ratios = []
    for case in cases(rng):
        point = {s: Fraction(rng.randint(1, 96), 97) for s in ("p", "pK", "pL", "PF", "badC")}
        mine = timed(partial(ours, case), point, 10 * PATIENCE)
        check(mine is not None, f"exactprob has none for {case.name}")
        check(isclose(mine[1], floating(case, point), rel_tol=1e-9), f"{case.name}, in floats")
        theirs, mode = PATIENCE, "none ends"
        for merging, solver in product((True, False), SOLVERS):
            if found := timed(partial(storm, case, solver, merging), point, theirs + 0.01):
                check(found[1] == mine[1], case.name)
                theirs, mode = min(
                    (theirs, mode), (found[0], solver.lower() + ", merged" * merging)
                )
        ratios.append(theirs / mine[0])
        over = "over " * (theirs == PATIENCE)
        times = duration(mine[0]), over + duration(theirs)
        row(case.name, f"{built(case)[0].nr_states:,}", *times, mode, over + figure(ratios[-1]))
    print(f"\nGeometric mean: {figure(geometric_mean(ratios))} times as fast as Storm.")
