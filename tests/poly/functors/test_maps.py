import pickle
from fractions import Fraction

import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import exactprob
from exactprob import SpaceError, UsageError, ZeroProbabilityError
from exactprob.poly import (
    CONTINUE,
    ERROR,
    Lottery,
    PolyMap,
    Polynomial,
    Tree,
    answer,
    ask,
    condition,
    equation_1,
    isomorphism,
    kappa,
    linear,
    lott,
    lottery_monad,
    match,
    maybe,
    maybe_monad,
    representable,
    stacked,
    swap_symbol,
    transpose,
    y,
)

P, Q, R = y**3 + y**2 + y, y**2 + y + 1, 2 * y**2 + 1


@st.composite
def maps(draw, p, q):
    """A map, and the two tables that it was made from."""
    forward, backward = {}, {}
    for position in p.positions:
        here = list(p.directions(position))
        possible = [image for image in q.positions if here or not q.directions(image)]
        forward[position] = image = draw(st.sampled_from(possible))
        backward[position] = {e: draw(st.sampled_from(here)) for e in q.directions(image)}
    return PolyMap(p, q, forward, backward), forward, backward


def lotteries(most=4):
    weights = st.lists(st.integers(0, 3), min_size=1, max_size=most).filter(any)
    return weights.map(lambda ws: [Fraction(w, sum(ws)) for w in ws])


@given(maps(P, Q), maps(Q, R))
def test_composition_is_forwards_on_positions_and_backwards_on_directions(first, second):
    (f, f1, f_back), (g, g1, g_back) = first, second
    assert PolyMap.identity(P).then(f) == f == f.then(PolyMap.identity(Q))
    assert g.after(f) == pickle.loads(pickle.dumps(f.then(g)))
    for position in P.positions:
        back = {e: f_back[position][d] for e, d in g_back[f1[position]].items()}
        assert f.then(g).at(position) == (g1[f1[position]], back)


@given(maps(P, Q), maps(Q, R))
def test_stacked_maps_follow_the_definition(first, second):
    (f, f1, f_back), (g, g1, g_back) = first, second
    both = stacked(f, g)
    assert both == stacked(P, g).then(stacked(f, R))
    for position in P.substitute(Q).positions:
        root, above = position
        image = Tree(f1[root], tuple(g1[above[d]] for d in f_back[root].values()))
        back = {
            (e, j): (d, i) for e, d in f_back[root].items() for j, i in g_back[above[d]].items()
        }
        assert both.at(position) == (image, back)


def test_maps_that_differ_only_on_directions_are_unequal():
    straight, crossed = (PolyMap(y**2, y**2, {0: 0}, {0: back}) for back in ([0, 1], [1, 0]))
    assert straight != crossed and crossed.then(crossed) == straight
    assert crossed((0, ["l", "r"])) == Tree(0, ("r", "l")) and crossed.on_directions(0, 0) == 1
    with pytest.raises(UsageError, match="agrees_with"):
        assert kappa == stacked(lott, maybe_monad.unit, maybe).then(
            stacked(lott, maybe_monad.multiplication), kappa
        )


def test_a_wrong_composite_names_both_polynomials():
    with pytest.raises(SpaceError, match=r"ends at \(y \+ 1\) ◁ lott.*starts at lott ◁ \(y \+ 1\)"):
        kappa.then(kappa)
    with pytest.raises(SpaceError, match=r"\{a, b\}\*y.*2\*y.*isomorphism"):
        PolyMap.identity(linear("ab")).then(PolyMap.identity(2 * y))
    there, back = isomorphism(Q.substitute(Q), Q * Q + Q + 1), isomorphism(Q * Q + Q + 1, Q(Q))
    assert there.then(back) == PolyMap.identity(Q.substitute(Q))


def test_composition_matches_labels_and_not_their_order():
    first = PolyMap(representable("ba"), y, {0: 0}, {0: ["b"]})
    assert PolyMap.identity(representable("ab")).then(first).on_directions(0) == {0: "b"}
    assert maybe_monad.unit.then(PolyMap.identity(y + 1)).at(0) == (0, {0: 0})


@pytest.mark.parametrize(
    "halves",
    [({0: 5}, {0: [0]}), ({}, {}), ({0: 0}, None), ({0: 0}, {0: [0, 0]}), ({0: 0}, {0: [2]})],
)
def test_a_wrong_table_is_refused_at_once(halves):
    with pytest.raises(SpaceError):
        PolyMap(y**2, y + 1, *halves)


@given(lotteries(), st.data())
def test_multiplication_multiplies_weights_and_pairs_tickets(outer, data):
    inner = [data.draw(lotteries()) for _ in outer]
    paths = [(i, j) for i, row in enumerate(inner) for j in range(len(row))]
    image, back = lottery_monad.multiplication.at(Tree(Lottery(outer), list(map(Lottery, inner))))
    assert image == Lottery([outer[i] * inner[i][j] for i, j in paths])
    assert back == dict(enumerate(paths))


@given(lotteries(6), st.data())
def test_equation_1_renormalises_and_remembers_the_tickets(weights, data):
    symbols = [data.draw(st.sampled_from("abc")) for _ in weights]
    branches, back = [], {}
    for a in "abc":
        kept = {i: w for i, w in enumerate(weights) if symbols[i] == a}
        tokens = [CONTINUE if i in kept else ERROR for i in range(len(weights))]
        expected, sent = Tree(ERROR), {}
        if any(kept.values()):
            expected = Tree(CONTINUE, (Lottery(reference.flrn(kept).values()),))
            sent = {(0, new): (old, 0) for new, old in enumerate(kept)}
        assert kappa.at(Tree(Lottery(weights), tokens)) == (expected, sent)
        branches.append(expected)
        back |= {(a, *path): old for path, old in sent.items()}
    assert equation_1("abc").at(Tree(Lottery(weights), symbols)) == (Tree(0, tuple(branches)), back)


def test_kappa_records_its_divisor_even_where_it_cancels():
    [left] = kappa.on_positions(Tree(Lottery(["p", "1-p"]), [CONTINUE, ERROR])).branches
    assert left == Lottery([1]) == left.subs(p="1/2")
    with pytest.raises(ZeroProbabilityError):
        left.subs(p=0)


def test_no_name_hides_one_of_the_package():
    assert not set(exactprob.__all__) & set(exactprob.poly.__all__)


def test_swap_and_match():
    halves = Lottery(["1/2", "1/2"])
    image = Tree(halves, ("a", "a")), {(0, 0): (0, 0), (1, 0): (0, 1)}
    assert swap_symbol("ab").at(Tree("a", [halves])) == image
    assert match([0.5, 1]).at(Tree(Fraction(1, 2), [0.5])) == (CONTINUE, {0: (0, 0)})
    assert condition("ab").source == linear("ab").substitute(lott, linear("ab"))


@given(maps(linear("ab").substitute(Q), R))
def test_transposition_can_be_undone(drawn):
    f, forward, _ = drawn
    g = transpose(f)
    assert stacked(linear("ab"), g).then(stacked(answer("ab"), R)) == f
    for position in Q.positions:
        images = tuple(forward[Tree(a, (position,))] for a in "ab")
        assert g.on_positions(position) == Tree(0, images)


def test_transposition_takes_any_linear_first_factor():
    assert transpose(PolyMap.identity(linear("ab"))) == ask("ab")
    named = Polynomial({"a": ["go"], "b": ["run"]})
    assert transpose(PolyMap.identity(named)).on_directions(0) == {("a", "go"): 0, ("b", "run"): 0}
    with pytest.raises(UsageError, match="linear"):
        transpose(kappa)
