"""The jobs that need no code: learn from a table, and query a network."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from exactprob import (
    Channel,
    Kernel,
    Multiset,
    Network,
    al,
    bl,
    compare,
    disintegrate,
    flrn,
    load,
    ml,
    read_channel,
    read_counts,
    read_network,
    read_table,
)
from exactprob.display.text import label_text
from exactprob.errors import ParseError, UsageError
from exactprob.files.tables.cells import cell_label, find_column
from exactprob.spaces.outcomes import Outcome, bare, components, key_of
from exactprob.spaces.space import Space

_ROW_END = re.compile(r"(?<=[>⟩])\s*;")


class Command(NamedTuple):
    """A subcommand: what it does, an example, its arguments, and the job itself."""

    summary: str
    example: str
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], Any]


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _table_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a CSV, TSV or .xlsx file, or - for stdin")
    add = parser.add_argument_group("reading the table").add_argument
    add("--columns", type=_names, action="extend", metavar="A,B", help="those to use (default all)")
    add("--count", metavar="COLUMN", help="the column of counts (default: a row counts once)")
    add("--two-way", action="store_true", help="labels down and across; --columns names the axes")
    add(
        "--header",
        choices=["yes", "no"],
        help="with no, the columns are numbered from 0",
    )
    add("--skip", type=int, default=0, metavar="N", help="pass over the first N lines")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--totals", choices=["yes", "no"], help="whether the table ends in totals")
    add("--missing", metavar="LABEL", help="count blank cells as this category")
    add("--skip-blank-lines", action="store_true", help="leave them out of a single column")
    add("--text-labels", action="store_true", help="keep labels such as 1.10 as text")
    add("--decimal-mark", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--delimiter", metavar="CHARACTER", help="(default: comma, semicolon or tab, as found)")
    add("--encoding", default="utf-8", help="(default utf-8)")


def _counts(options: Namespace, columns: Any, as_text: bool = False) -> Multiset:
    source = sys.stdin.buffer if options.table == "-" else options.table
    reading: dict[str, Any] = {
        "labels": str if as_text or options.text_labels else None,
        "decimal": options.decimal_mark,
        "delimiter": "\t" if options.delimiter == r"\t" else options.delimiter,
        "encoding": options.encoding,
        "header": options.header and options.header == "yes",
        "skip": options.skip,
        "sheet": options.sheet,
    }
    if options.totals:
        reading["totals"] = options.totals == "yes"
    if not options.two_way:
        missing = ... if options.missing is None else options.missing
        reading |= {"missing": missing, "skip_blank_lines": options.skip_blank_lines}
        return read_counts(source, columns, options.count, **reading)
    if options.count or options.missing:
        raise UsageError("--count and --missing do not apply to a two-way table: leave them out")
    return read_table(source, columns, **reading)


def _conditional_arguments(parser: ArgumentParser) -> None:
    _table_arguments(parser)
    about = "the columns to condition on (default: the first)"
    parser.add_argument("--given", type=_names, action="extend", metavar="A,B", help=about)


def _conditional(options: Namespace) -> Any:
    columns, given = options.columns, options.given or []
    if columns and not options.two_way:
        listed = {name.casefold() for name in columns}
        columns = [name for name in given if name.casefold() not in listed] + columns
    counts = _counts(options, columns)
    axes = list(counts.axes or ("row", "column"))
    if not (counts.axes or options.two_way):  # the file's own column numbers
        count = [] if options.count is None else [options.count.strip()]
        numbers = map(str, range(counts.outcomes.width() + len(count)))
        axes = columns or [number for number in numbers if number not in count]
    return flrn(disintegrate(counts, [find_column(name, axes) for name in given] or 0))


def _learner_arguments(parser: ArgumentParser) -> None:
    _table_arguments(parser)
    about = "a two-way table, a saved .json file, or rows such as '0 -> 1|H>; 1 -> 1|T>'"
    parser.add_argument("--channel", required=True, help=about)
    about = "whether the first row of the channel's table is a header"
    parser.add_argument("--channel-header", choices=["yes", "no"], help=about)
    parser.add_argument("--prior", help="ket text or a saved .json file (default: uniform)")


def _learn(learner: Callable[..., Any], options: Namespace) -> Any:
    if "->" in options.channel or "↦" in options.channel:
        e = Channel(_ROW_END.sub("\n", options.channel))
    elif _is_saved(options.channel):
        e = _saved(options.channel, Kernel)
    else:
        e = _channel_table(options)
    prior = _saved(options.prior, Multiset) if _is_saved(options.prior or "") else options.prior
    axes = None if options.header == "no" else e.codomain.axes
    data = _counts(options, options.columns or axes, as_text=True)
    arguments = _on_codomain(data, e.codomain), e, prior
    if learner is compare and options.json:
        return {f.__name__: f(*arguments) for f in (al, ml, bl)}
    return learner(*arguments)


def _channel_table(options: Namespace) -> Channel:
    try:
        return read_channel(
            options.channel,
            header=options.channel_header and options.channel_header == "yes",
            labels=str if options.text_labels else None,
            decimal=options.decimal_mark,
            encoding=options.encoding,
        )
    except ParseError as error:  # --header, --skip and --sheet are for the table of data
        text = str(error).replace("header=True", "--channel-header yes")
        text = text.replace("header=False", "--channel-header no")
        text = re.sub(r"(?:say )?skip=([0-9]+)", r"delete the lines up to \1", text)
        text = re.sub(r'choose one, as with sheet=".*', "save the channel's by itself", text)
        raise ParseError(text) from None


def _is_saved(path: str) -> bool:
    return path.lower().endswith(".json")


def _saved(path: str, kind: type) -> Any:
    value = load(path)
    if not isinstance(value, kind):
        raise UsageError(f"{path} holds a {type(value).__name__}, which does not serve here")
    return value


def _on_codomain(data: Multiset, codomain: Space) -> Any:
    """Data whose cells are still text, with the channel's own labels in their place."""
    width = codomain.width()
    if data.outcomes and data.outcomes.width() != width:
        raise UsageError(
            f"the channel's outcomes need {width} of the table's columns "
            f"{list(data.axes or ('row', 'column'))}: choose with --columns, or name the --count"
        )
    ours, theirs = ([name.casefold() for name in x.axes or ()] for x in (data, codomain))
    order = (
        list(map(ours.index, theirs)) if ours and sorted(ours) == sorted(theirs) else range(width)
    )
    match = [_matcher(components(y)[k] for y in codomain) for k in range(width)]
    return data.map(
        lambda x: bare(tuple(f(components(x)[i]) for f, i in zip(match, order, strict=True)))
    )


def _matcher(labels: Iterable[Outcome]) -> Callable[[str], Outcome]:
    """From text to the label that is spelled so, or else to the one that means the same."""
    spelled: dict[str, Outcome] = {}
    for label in labels:
        text = label if isinstance(label, str) else label_text(label).strip("'")
        if key_of(spelled.setdefault(text, label)) != key_of(label):
            raise UsageError(f"two labels are both written {text}: rename one")
    meant = {key_of(cell_label(text)): label for text, label in spelled.items()}
    return lambda text: (
        spelled[text] if text in spelled else meant.get(key_of(cell_label(text)), text)
    )


def _query_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "network", metavar="NETWORK", help="a BIF, XMLBIF, .net, .xdsl or saved .json file"
    )
    about = "the variables to ask about; with none, the probability of the evidence is printed"
    parser.add_argument("targets", metavar="TARGET", nargs="*", help=about)
    about = "evidence: a state, or likelihoods as in xray='4/5|yes> + 1/5|no>'"
    parser.add_argument(
        "--given", nargs="+", action="extend", default=[], metavar="NAME=STATE", help=about
    )
    parser.add_argument("--tolerance", help="how far a row of the file may miss 1, such as 0.001")


def _query(options: Namespace) -> Any:
    path = options.network
    network = _saved(path, Network) if _is_saved(path) else read_network(path, options.tolerance)
    given: dict[str, Outcome] = {}
    for fact in options.given:
        name, equals, state = (part.strip() for part in fact.partition("="))
        if not equals or name in given:
            raise UsageError(f"--given takes NAME=STATE, once for each variable, not {fact!r}")
        given[name] = _matcher(network.states(name))(state)
    if not (options.targets or given):
        raise UsageError(f"name a target among {', '.join(network.variables):.1000}")
    if network.rescaled:
        print(f"note: rows rescaled to total 1: {len(network.rescaled)}", file=sys.stderr)
    return network.query(options.targets, given) if options.targets else network.probability(given)


def _learner(learner: Callable[..., Any], summary: str) -> Command:
    example = "tosses.csv --columns side --channel '0 -> 3/5|H> + 2/5|T>; 1 -> 1/2|H> + 1/2|T>'"
    return Command(summary, example, _learner_arguments, partial(_learn, learner))


COMMANDS = {
    "flrn": Command(
        "learn a distribution from a table, by counting",
        "Titanic.csv --columns Class,Survived --count Freq",
        _table_arguments,
        lambda options: flrn(_counts(options, options.columns)),
    ),
    "conditional": Command(
        "learn a conditional table",
        "Titanic.csv --columns Survived --given Class --count Freq",
        _conditional_arguments,
        _conditional,
    ),
    "al": _learner(al, "learn along a channel additively (Pearl's rule)"),
    "ml": _learner(ml, "learn along a channel multiplicatively (Bayes' rule on all the data)"),
    "bl": _learner(bl, "learn along a channel by backtracking (Jeffrey's rule)"),
    "compare": _learner(compare, "show the three learners side by side, to four places"),
    "query": Command(
        "query a Bayesian network",
        "asia.bif lung --given dysp=yes xray=yes",
        _query_arguments,
        _query,
    ),
}
