"""Random Python programs that draw, and their distributions by plain enumeration in Fractions."""

import linecache
from collections import Counter
from fractions import Fraction
from math import prod

SOURCES = {
    "COIN": {True: Fraction(1, 3), False: Fraction(2, 3)},
    "THREE": {0: Fraction(1, 2), 1: Fraction(1, 3), 2: Fraction(1, 6)},
}

HELPERS = """
class Box:
    def __init__(self, n): self.n = n
    def bump(self):
        self.n += draw(COIN)
        return self.n
def push(items, k=1):
    for _ in range(k):
        items.append(draw(THREE))
    return len(items)
def down(n):
    return 0 if n <= 0 else draw(COIN) + down(n - 1)
def until(n, items):
    if n <= 0 or draw(COIN):
        return items
    items.append(n)
    return until(n - 1, items)
def risky(n):
    if draw(COIN): raise KeyError(n)
    return n
def rolls():
    yield draw(COIN)
    yield draw(COIN)
"""

START = """
def main(given):
    a, b, c = 0, True, 2
    xs = [1]
    ys = xs if {alias} else [0, 2]
    d, s, box = {{0: 1, 1: 0}}, {{1}}, Box(0)
"""

CLOSURES = """\
    def step():
        nonlocal c
        c += draw(COIN)
        return c
    get = lambda: a
"""

NUMBERS = [
    *[
        "a",
        "b",
        "c",
        "0",
        "1",
        "True",
        "1.0",
        "len(xs)",
        "xs[-1]",
        "ys[0]",
        "d[0]",
        "len(s)",
        "box.n",
    ],
    *["draw(COIN)", "draw(THREE)", "draw(COIN)", "given[-1]", "(xs is ys)", "(type(a) is bool)"],
    *["(N + N)", "(N and N)", "(N or N)", "(N if N else N)", "(N < N <= N)", "(not N)", "(b := N)"],
    *["push(L)", "push(L, k=2)", "down(2)", "box.bump()", "len(until(2, L))", "step()", "get()"],
    *["sum(M + i for i in range(2))", "any(M for _ in L[:2])", "all([M for _ in 'ab'])"],
    *["max(M for a in (0, 1))", "len([i for i in L[:2] if M])", "len({M for _ in range(2)})"],
    *["min([i + M for i in (1, 2) for j in range(i - 1)])", "{i: M for i in (0, 1)}[1]"],
    *["sum(rolls())", "sum(map(lambda i: i + draw(COIN), (1, 2)))", "list(d)[0]"],
]
SIMPLE = [
    *["a = N", "b = N", "c = N", "a += N", "a, b = b, N", "a = b = N", "c: int = N", "N", "e = N"],
    *[
        "L.append(N)",
        "L[0] = N",
        "ys = xs",
        "ys = xs[:]",
        "xs = [N]",
        "xs += [N]",
        "xs, ys = ys, xs",
    ],
    *["d[0] = d.pop(0) + N", "d[1] = N", "s.add(int(N) % 4)", "box.n = N", "ys = until(1, L)"],
    *["observe(bool(N) or draw(COIN))", "observe(bool(N), COIN)", "box = Box(N)", "a = e", "del e"],
    *[
        "xs, *_ = [ys, N]",
        "get = lambda k=N: k + b",
        "get = L.__len__",
        "return R",
        "a = N",
        "b = N",
    ],
]
RARE = ["given.append(N)", "TALLY[0] += 1", "a = TALLY[0]"]
BLOCKS = [
    *[["if N:"], ["if N:", "else:"], ["if N:", "elif N:", "else:"]] * 2,
    *[["for a in range(2):"], ["for _ in range(2):", "else:"], ["for b in L[:2]:"]],
    *[["for i, b in enumerate(L):"], ["for b in L:"], ["for i, a in d.items():"]],
    *[
        ["for a, b in zip(L, reversed(L)):"],
        ["while W:"],
        ["while W:", "else:"],
        ["for b in rolls():"],
    ],
    *[["try:", "finally:"], ["try:\n a = risky(N)", "except KeyError:", "else:"]],
    *[["try:", "except Exception:"], ["match N:\n case 1:"]],
]


def random_program(rng):
    """The source of a function ``main``, with its helpers."""
    closures, counters = rng.random() < 0.4, []

    def pick(options):
        return rng.choice([x for x in options if closures or ("step" not in x and "get" not in x)])

    def filled(text, depth=0, inner=False):
        out = ""
        for before, letter, after in zip(" " + text, text, text[1:] + " ", strict=False):
            if before.isalnum() or after.isalnum() or letter not in "NMLWR":
                out += letter
            elif letter in "NM":
                within = inner or letter == "M"
                options = NUMBERS[: 19 if depth > 1 or rng.random() < 0.4 else None]
                number = pick([x for x in options if not (within and ":=" in x)])
                out += filled(number, depth + 1, within)
            elif letter == "L":
                out += rng.choice(["xs", "ys"])
            elif letter == "W":
                counters.append(n := f"n{len(counters)}")
                out += filled(f"({n} := {n} + 1) < 3 and N", depth + 1)
            else:
                parts = ["a", "b", "c", "xs", "ys", "d", "sorted(s)", "box.n", "given", "xs is ys"]
                out += f"repr([{', '.join(rng.sample(parts, rng.randint(1, 4)))}])"
        return out

    def block(indent, looping):
        for _ in range(rng.randint(1, 4 if indent == 1 else 2)):
            if indent < 4 and rng.random() < 0.45:
                for head in rng.choice(BLOCKS):
                    lines = filled(head).replace("\n ", "\n    ").split("\n")
                    yield from ("    " * indent + line for line in lines)
                    loop = head.startswith(("for", "while"))
                    if loop:  # so that a list which grows ends its loop
                        yield "    " * (indent + 1) + "if len(xs) + len(ys) > 6: break"
                    yield from block(indent + 1 + ("case" in head), looping or loop)
            else:
                jumps = ["break", "continue"] * 3 * looping
                yield "    " * indent + filled(
                    pick(RARE if rng.random() < 0.03 else SIMPLE + jumps)
                )

    body = [*block(1, False), "    " + filled("return R")]
    start = START.format(alias=rng.choice(["True", "False", "draw(COIN)"])) + CLOSURES * closures
    start += f"    {' = '.join(['e', *counters])} = 0\n"
    return HELPERS + start + "\n".join(body) + "\n"


def defined(source, names, filename="<random program>"):
    """Run source that can be found again, and give its names."""
    linecache.cache[filename] = len(source), None, source.splitlines(True), filename
    exec(compile(source, filename, "exec"), names)
    return names


def enumerated(source, most=300):
    """The chance of each result, or the types of the errors raised; None past ``most`` paths."""
    found, errors, pending = Counter(), set(), [()]
    code = compile(source, "<plain>", "exec")
    for _ in range(most):
        if not pending:
            whole = sum(found.values())
            return errors or {x: w / whole for x, w in found.items() if w}
        path, weights = list(pending.pop()), [Fraction(1)]

        def draw(omega, path=path, weights=weights, made=[]):  # noqa: B006
            if len(made) == len(path):
                first, *others = omega
                pending.extend((*path, x) for x in others)
                path.append(first)
            made.append(x := path[len(made)])
            weights.append(omega[x])
            return x

        def observe(x, omega=None, weights=weights):
            weights.append(omega[x] if omega else int(x))

        names = {"draw": draw, "observe": observe, "TALLY": [0], **SOURCES}
        exec(code, names)
        try:
            result = names["main"]([1, 2])
            found[result] += prod(weights)
        except Exception as error:
            errors.update([type(error)] if prod(weights) else [])
    return None
