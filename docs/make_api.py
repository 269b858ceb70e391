"""Write docs/api.md from the signatures and docstrings: ``python docs/make_api.py``."""

import builtins
import inspect
import re
from collections import Counter
from enum import Enum
from functools import cached_property
from pathlib import Path
from types import FunctionType

import exactprob as ep
from exactprob import poly, prover

PAGE = Path(__file__).with_name("api.md")
MODULES = [ep, poly, prover]
INTRODUCTION = """# Reference

Every public name of [exactprob](#exactprob), [exactprob.poly](#exactprobpoly) and
[exactprob.prover](#exactprobprover), and the [values that they return](#returned-values).
In an operator, `a` is the value itself, and `Expr` is a sympy expression.
`help(name)` adds examples.

`python docs/make_api.py` writes this page from the docstrings, so make changes there.

## Types

The package has type annotations, which mypy and editors read: `e >> omega` is a `Distribution`,
`e << q` is a `Predicate`, and a misspelt method is an error. Weights and evidence come in many
forms, so most arguments are checked only when the program runs. sympy has no type information,
so mypy takes a number such as `omega[x]` for `Any`. With `--follow-untyped-imports` it is an
`Expr`."""

BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
BINARY |= {"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^"}
BINARY |= {"rshift": ">>", "lshift": "<<"}
COMPARISONS = {"eq": "==", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
OPERATORS = {
    **{f"__{name}__": f"a {sign} b" for name, sign in (BINARY | COMPARISONS).items()},
    **{f"__r{name}__": f"b {sign} a" for name, sign in BINARY.items()},
    **{f"__{name}__": f"{name}(a)" for name in ["len", "iter", "bool", "int", "float", "abs"]},
    "__invert__": "~a",
    "__neg__": "-a",
    "__call__": "a(x)",
    "__getitem__": "a[x]",
    "__contains__": "x in a",
}
DOCUMENTED = (FunctionType, property, cached_property)
STANDARD = {"tuple", "float", "int", "Set", "Sequence", "Mapping"}
SHARED = 5  # a member that so many classes have is described before them all
# These classes also serve the library itself. The members named here are the ones for users.
FOR_USERS = {
    "Space": {"axes", "labels", "named", "position", "product", "union"},
    "Limits": {"set", *re.findall(r"(\w+)=", repr(ep.limits))},
    "ExactFloat": {"rational", "numerator", "denominator"},
    "Expression": {"operation", "operands", "data"},
    "Rewrite": {"relation"},
}


def samples():
    """A value of each kind, under the expression that gives it."""
    e = ep.Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
    phi, omega = ep.Multiset("9|H> + 1|T>"), ep.uniform([0, 1])
    net = ep.Network({"coin": omega, "side": ("coin", e)})
    fit, rounded = ep.em(phi, e), ep.em(phi, e, digits=4)
    fitted = ep.em(phi.named("side"), net, digits=4)
    machine = poly.bayes_machine(e)
    moves = {(h, "wait"): ep.point(h) for h in omega}
    agent = poly.active_inference_machine(dict.fromkeys(omega, "1|wait>"), e, moves)
    proved = prover.prove(lambda given: (given.distribution("ω", given.space("X")).total, 1))
    refuted = prover.prove(lambda given: (given.scalar("r"), 1))
    exported = [phi, omega, e, e << {"H"}, ep.Kernel({0: phi}), net, ep.Report(), ep.Beta(1, 1)]
    exported += [ep.Tex("")]
    exported += [ep.Dirichlet(phi), ep.Dirichlet(omega).update(phi, along=e), machine, agent]
    exported += [agent.step(omega, "H"), agent.run(omega, "H"), machine.trace(omega, "HT")]
    exported += [poly.y + 1, poly.kappa, poly.Lottery([1]), poly.as_lottery(omega), poly.NATURALS]
    exported += [ep.poisson(1)]
    exported += [poly.maybe_monad, proved, refuted.counterexample, prover.AtMost(0, 1)]
    exported += [prover.Independent(omega @ omega), prover.AlmostSurely(e, e, omega)]
    return {type(value).__name__: value for value in [*exported, prover.Given()]} | {
        "phi.outcomes": phi.outcomes,
        "phi.conditions": phi.conditions,
        "point(0.5).mode()": ep.point(0.5).mode(),
        "Channel({0: poisson(1)})": ep.Channel({0: ep.poisson(1)}),
        "Channel({0: poisson(1)}).dagger(prior)": ep.Channel({0: ep.poisson(1)}).dagger({0: 1}),
        "2 * poisson(1)": 2 * ep.poisson(1),
        "limits": ep.limits,
        "compare(datasets, e)": ep.compare([phi], e),
        "compare(datasets, e)[0]": ep.compare([phi], e)[0],
        "explain(ml, psi, e)": ep.explain(ep.ml, phi, e),
        "explain(ml, psi, e).steps[0]": ep.explain(ep.ml, phi, e).steps[0],
        "em(data, e).steps[0]": fit.steps[0],
        "em(data, e)": fit,
        "em(data, e).log_likelihood": fit.log_likelihood,
        "em(data, e, digits=4).log_likelihood": rounded.log_likelihood,
        "em(data, e, digits=4).prior": rounded.prior,
        "em(data, e, digits=4).channel": rounded.channel,
        "em(data, net, digits=4).network": fitted.network,
        "polynomial.positions": poly.y.positions,
        "polynomial.forest()": poly.y.forest(),
        "poly.HELL": poly.HELL,
        "poly.CONTINUE": poly.CONTINUE,
        "verdict.steps[0]": proved.steps[0],
        "verdict.term": proved.term,
        "verdict.term.conclusions[0]": proved.term.conclusions[0],
        "verdict.record[0]": proved.record[0],
        "verdict.givens[0]": proved.givens[0],
    }


def is_ours(item):
    return item.__module__.startswith("exactprob")


def prose(item):
    """The docstring, without its examples, as paragraphs of Markdown."""
    text = inspect.cleandoc(item.__doc__ or "").replace("``", "`")
    text = text.replace("those of `display.style.Style`", "listed in [Reports](reports.md#options)")
    paragraphs = (" ".join(part.split(">>> ")[0].split()) for part in text.split("\n\n"))
    return [re.sub(r"(`.*?`)|([*<])", lambda m: m[1] or rf"\{m[2]}", p) for p in paragraphs if p]


def members(cls):
    """Each public method, property and working operator that is ours, with its names."""
    found, seen = {}, set()
    for base in cls.__mro__:
        for name, member in vars(base).items():
            member = getattr(member, "__func__", member)
            if isinstance(member, FunctionType) and member.__module__ == "functools":
                member = base.__lt__  # from which total_ordering made it
            public = name in OPERATORS or not name.startswith("_")
            if public and name not in seen and is_ours(base) and _works(member):
                found.setdefault(member, []).append(name)
            seen.add(name)
    return found


def _works(member):
    """Operators that only raise an error, and those that a dataclass makes, are left out."""
    if not isinstance(member, FunctionType):
        return isinstance(member, DOCUMENTED)
    generated = inspect.unwrap(member).__code__.co_filename.startswith("<")
    return not generated and member.__annotations__.get("return") != "NoReturn"


def standard_base(cls):
    """The type of Python's own that a class extends, or None."""
    return next((b for b in cls.__mro__ if b.__name__ in STANDARD and not is_ours(b)), None)


def is_for_users(cls, name):
    """Whether a member is part of the public interface."""
    if name in OPERATORS:
        return True
    return not name.startswith("_") and name in FOR_USERS.get(cls.__name__, {name})


def is_standard(cls, name):
    """Whether Python's own documentation says what this member does."""
    base = standard_base(cls)
    return base is not None and name in dir(base)


def member_prose(cls, names):
    """The member's docstring, or else that of the member that it overrides."""
    versions = (vars(base).get(name) for base in cls.__mro__ if is_ours(base) for name in names)
    versions = (getattr(member, "__func__", member) for member in versions)
    return next((prose(m) for m in versions if isinstance(m, DOCUMENTED) and m.__doc__), [])


def parameters(function):
    """The parameters and their defaults, without annotations."""
    listed = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in listed if p.name not in ("self", "cls")]
    text = str(inspect.Signature(bare)).replace("=Ellipsis", "=...")
    return re.sub(r"<(?:function|class) '?(?:[\w.]*\.)?(\w+).*?>", r"\1", text)


class Page:
    def __init__(self):
        self.samples = samples()
        self.exported = {getattr(m, name) for m in MODULES for name in m.__all__}
        self.classes = {c for c in self.exported if inspect.isclass(c)}
        self.classes |= set(map(type, self.samples.values()))
        self.titles, self.listed_under = [], {}

    def text(self):
        parts = [INTRODUCTION, "## Most values", self.shared()]
        for module in MODULES:
            parts += self.module(module)
        parts += ["## Returned values", "These classes are not imported: you get their values."]
        for source, value in self.samples.items():
            if type(value) not in self.exported:
                parts += self.section(type(value), f"Such as `{source}`.")
        return "\n\n".join(filter(None, parts)) + "\n"

    def shared(self):
        classes = sorted(self.classes, key=lambda cls: cls.__name__)
        count, lines = Counter(member for cls in classes for member in members(cls)), []
        for cls in classes:
            for member, names in members(cls).items():
                if count[member] >= SHARED and member not in self.listed_under:
                    self.listed_under[member] = "[most values](#most-values)"
                    lines.append(bullet(self.heading(member, names), member_prose(cls, names)))
        return in_order(lines)

    def module(self, module):
        functions, constants, errors, classes = [], [], [], []
        for name in sorted(module.__all__):
            item = getattr(module, name)
            if inspect.isclass(item) and issubclass(item, Exception):
                bases = [base.__name__ for base in item.__bases__ if not is_ours(base)]
                errors.append(bullet(f"`{name}` ({', '.join(bases)})", prose(item)))
            elif inspect.isclass(item):
                classes.append(item)
            elif inspect.isroutine(item):
                functions.append(bullet(self.heading(item, [name]), prose(item)))
            else:
                constants.append(f"- `{name}`: {link(type(item).__name__)}")
        parts = [f"## {module.__name__}", *prose(module)]
        for title, lines in ("Functions", functions), ("Constants", constants), ("Errors", errors):
            parts += [f"### {title}", "\n".join(lines)] if lines else []
        # A class comes after its bases, and the one with the most members first.
        for cls in sorted(classes, key=lambda c: (self.depth(c), -len(members(c)))):
            made = inspect.isfunction(cls.__init__) or hasattr(cls, "_fields")
            parts += self.section(cls, f"`{cls.__name__}{parameters(cls)}`" if made else "")
        return parts

    def depth(self, cls):
        return len(self.classes.intersection(cls.__mro__))

    def section(self, cls, opening):
        title, own, shared, inner = cls.__name__, [], {}, []
        repeats = self.titles.count(title)
        self.titles.append(title)
        for member, names in members(cls).items():
            if member in self.listed_under:
                shared.setdefault(self.listed_under[member], []).extend(names)
            elif is_standard(cls, names[0]) and not member.__doc__:
                continue  # the last line of the section covers it
            elif not is_for_users(cls, names[0]):
                inner += names
            else:
                self.listed_under[member] = link(title, repeats)
                own.append(bullet(self.heading(member, names), member_prose(cls, names)))
        parts = [f"### {title}", opening, *prose(cls), self.fields(cls), in_order(own)]
        parts += [f"As for {where}: {spelled(names)}." for where, names in shared.items()]
        if inner:
            parts.append(f"For the library's own use: {spelled(inner)}.")
        if base := standard_base(cls):
            parts.append(f"It is also a Python `{base.__name__}`, with that type's operations.")
        return parts

    def fields(self, cls):
        value = next((v for v in self.samples.values() if type(v) is cls), None)
        names = {n for base in cls.__mro__ if is_ours(base) for n in vars(base)}
        names = {*names, *getattr(value, "__dict__", ())}.difference(*members(cls).values())
        methods = {n for n in names if inspect.isroutine(getattr(value, n, None))}
        names = [n for n in names - methods - set(OPERATORS) if is_for_users(cls, n)]
        names = [] if isinstance(value, Enum) else names
        return f"Attributes: {spelled(names)}." if names else ""

    def heading(self, member, names):
        call = parameters(member) if inspect.isroutine(member) else ""
        names = sorted(names, key=OPERATORS.__contains__)
        forms = ", ".join(f"`{OPERATORS.get(name, name + call)}`" for name in names)
        function = getattr(member, "fget", getattr(member, "func", member))
        result = str(getattr(function, "__annotations__", {}).get("return", "None"))
        # A result is shown only if it is spelled in names that a reader of this page knows.
        known = {c.__name__ for c in self.classes} | {"Expr", "Iterator", "Symbol", "Outcome"}
        words = re.findall(r"\w+", result)
        shown = result != "None" and all(w in known or hasattr(builtins, w) for w in words)
        return f"{forms} → `{result}`" if shown else forms


def link(title, repeats=0):
    return f"[{title}](#{title.lower()}{f'-{repeats}' if repeats else ''})"


def spelled(names):
    return ", ".join(sorted(f"`{OPERATORS.get(name, name)}`" for name in names))


def in_order(bullets):
    """Methods and properties by name, and then the operators that have no name."""
    operators = tuple(f"- `{form}`" for form in OPERATORS.values())
    return "\n".join(sorted(bullets, key=lambda line: (line.startswith(operators), line)))


def bullet(heading, paragraphs):
    return f"- {heading}: {' '.join(paragraphs)}" if paragraphs else f"- {heading}"


if __name__ == "__main__":
    PAGE.write_text(Page().text(), encoding="utf-8")
