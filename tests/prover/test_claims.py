"""True claims are proved, false ones refuted, and neither kind is known to the prover."""

import pytest
from claiming import claim, lines

from exactprob.prover import prove

TRUE = lines("""
    a.map(f).map(g) ≡ a.map(lambda x: g(f(x)))
    a.map(f).total ≡ a.total
    (a + r * b).map(f) ≡ a.map(f) + r * b.map(f)
    w.map(f).validity(q) ≡ w.validity(lambda x: q(f(x)))
    w.map(f) | q ≡ (w | (lift(f, X) << q)).map(f)
    lift(f, X) >> w ≡ w.map(f)
    lift(f, X, Y) >> w ≡ w.map(f)
    lift(g, Y).after(lift(f, X)) ≡ lift(lambda x: g(f(x)), X)
    (a @ m).map(lambda x, y: (f(x), g(y))) ≡ a.map(f) @ m.map(g)
    (a @ m).map(lambda x, y: (y, x)) ≡ m @ a
    t.map(lambda xy: xy[0]) ≡ t.marginal(0)
    t.map(G).total ≡ t.marginal(1).total
    a.map(H).marginal(1) ≡ a.map(lambda x: H(x)[1])
    a.map(F).map(F).map(f) ≡ a.map(lambda x: f(F(F(x))))
    flrn(a.map(f).map(g)) ≡ flrn(a).map(f).map(g)
    a.map(f) & m ≡ (a & (lambda x: m(f(x)))).map(f)
    d.after(lift(f, X)) ≡ lift(lambda x: d(f(x)), X)
    u.likelihood(a.map(f)) ≡ product_over(X, lambda x: u[f(x)] ** a[x])
    sum_over(a.support, lambda x: a[x] * b[x] / a[x]) ≡ b.validity(a.support)
    product_over(X, lambda x: r) ≡ r ** sum_over(X, lambda x: 1)
    u.likelihood(a.map(f)) ≡ u.likelihood(lift(f, X) >> a)
    w.map(lambda x: (x, x)).marginal(1) ≡ w
    w.map(lambda x: (x, x)).validity(p @ p2) ≡ w.validity(p & p2)
    w.map(lambda x: (x, f(x))) ≡ tupled(identity(X), lift(f, X)) >> w
    bl(m, lift(f, X, Y), w).map(f) ≡ flrn(m)
    bl(m, lift(f, X), w).validity(X) ≡ 1
    lift(f, X).dagger(w) >> w.map(f) ≡ w
    ml(a.map(f), c) ≡ flrn(c ** a.map(f))
    (w @ u).marginal(0) ≡ w
    (a @ m).marginal(1) ≡ a.total * m
    (a @ m) @ k ≡ a @ (m @ k)
    (a + b) @ m ≡ a @ m + b @ m
    (a @ m) & (b @ n) ≡ (a & b) @ (m & n)
    (a @ m) ** r ≡ a**r @ m**r
    t3.marginal(0, 2).marginal(1) ≡ t3.marginal(2)
    t3.marginal(2, 0) ≡ t3.map(lambda x, y, z_: (z_, x))
    (w @ u) | (p @ q) ≡ (w | p) @ (u | q)
    (j | (p @ Predicate(Y))).marginal(0) ≡ j.marginal(0) | p
    (j | (p @ Predicate(Y))).marginal(1) ≡ disintegrate(j) >> (j.marginal(0) | p)
    (j | (Predicate(X) @ q)).marginal(0) ≡ j.marginal(0) | (disintegrate(j) << q)
    (c @ d) >> (w @ u) ≡ (c >> w) @ (d >> u)
    (c @ d) << (q @ o) ≡ (c << q) @ (d << o)
    ((c @ d) >> j).marginal(0) ≡ c >> j.marginal(0)
    (d @ h).after(c @ d) ≡ d.after(c) @ h.after(d)
    identity(X) @ identity(Y) ≡ identity(X @ Y)
    (tupled(c, e) >> w).marginal(1) ≡ e >> w
    tupled(c, e) << (q @ o) ≡ (c << q) & (e << o)
    tupled(c, e) ** mz ≡ (c ** mz.marginal(0)) & (e ** mz.marginal(1))
    ml(mz, tupled(c, e), w) ≡ ml(mz.marginal(1), e, ml(mz.marginal(0), c, w))
    (c @ d) ** mz ≡ (c ** mz.marginal(0)) @ (d ** mz.marginal(1))
    al(m @ k, c @ d) ≡ al(m, c) @ al(k, d)
    bl(m @ k, c @ d, w @ u) ≡ bl(m, c, w) @ bl(k, d, u)
    ml(mz, c @ d) ≡ ml(mz.marginal(0), c) @ ml(mz.marginal(1), d)
    tupled(c, e) ≡ (c @ e).after(lift(lambda x: (x, x), X))
    tupled(tupled(c, e), c2) ≡ tupled(c, e, c2)
    (d @ identity(Z)).after(tupled(c, e)) ≡ tupled(d.after(c), e)
    uniform(X @ Y) ≡ uniform(X) @ uniform(Y)
    uniform(X * Y).marginal(0) ≡ uniform(X)
    tupled(identity(X), disintegrate(j)) >> j.marginal(0) ≡ j
    disintegrate(tupled(identity(X), c) >> w) ≡ c
    disintegrate(tupled(identity(X), c) >> w, given=1) ≡ c.dagger(w)
    disintegrate(j).dagger(j.marginal(0)) ≡ disintegrate(j, given=1)
    disintegrate(j3, given=(0, 1)) >> j3.marginal(0, 1) ≡ j3.marginal(2)
    disintegrate(j3) >> j3.marginal(0) ≡ j3.marginal(1, 2)
    disintegrate(t) << Predicate(Y) ≡ t.marginal(0)
    disintegrate(w @ u) >> v ≡ u
    disintegrate(j)(x0) ≡ (j | (Predicate(point(x0, X)) @ Predicate(Y))).marginal(1)
    c.dagger(w) >> (c >> w) ≡ w
    c.dagger(w | p) >> (c >> (w | p)) ≡ w | p
    c.dagger(flrn(a + b)) >> (c >> flrn(a + b)) ≡ flrn(a + b)
    bl(m, c, flrn(a + b)).validity(X) ≡ 1
    bl(m + n, c, w | (p + p2)).validity(X) ≡ 1
    c.dagger(w | ~p) >> (c >> (w | ~p)) ≡ w | ~p
    d.after(c).dagger(w) ≡ c.dagger(w).after(d.dagger(c >> w))
    h.after(d).after(c).dagger(w) ≡ c.dagger(w) >> d.dagger(c >> w) >> h.dagger(d >> c >> w)
    (c @ d).dagger(w @ u) ≡ c.dagger(w) @ d.dagger(u)
    identity(X).dagger(w) ≡ identity(X)
    c.dagger(w).dagger(c >> w).dagger(w) ≡ c.dagger(w)
    (c >> w).validity(q & (c.dagger(w) << p)) ≡ w.validity(p & (c << q))
    c.dagger(w) >> ((c >> w) | q) ≡ w | (c << q)
    c.dagger(w)(y0) ≡ w | (c << {y0})
    tupled(c, e).dagger(w) >> (tupled(c, e) >> w) ≡ w
    bl(k, d.after(c), w) ≡ bl(bl(k, d, c >> w), c, w)
    bl(a, identity(X), w) ≡ flrn(a)
    bl(c >> w, c, w) ≡ w
    bl(r * m, c) ≡ bl(m, c)
    (m + n).total * bl(m + n, c, w) ≡ m.total * bl(m, c, w) + n.total * bl(n, c, w)
    bl(m, c, w) ≡ flrn(c.dagger(w) >> m)
    bl((c >> w) & m, c, w) ≡ al(m, c, w)
    al(m, c, al(k, e, w)) ≡ al(k, e, al(m, c, w))
    al(m, c, w).validity(p) ≡ w.validity(p & (c << m)) / (c >> w).validity(m)
    al(c >> w, c, v) ≡ v | (c << (c >> w))
    al(Predicate(Y), c, w) ≡ w
    ml(r * m, c) ≡ flrn((c**m) ** r)
    ml(2 * m, c) ≡ ml(m, c) | c**m
    ml(m + n + m, c, w) ≡ ml(n, c, ml(2 * m, c, w))
    ml(m + n, c) ≡ flrn(ml(m, c) & ml(n, c))
    ml(0 * m, c, w) ≡ w
    ml(flrn(m), c) ≡ flrn(ml(m, c) ** (1 / m.total))
    c ** (r * m + s * n) ≡ (c**m) ** r & (c**n) ** s
    c ** (r * m + (1 - r) * n) ≡ (c**m) ** r & (c**n) ** (1 - r)
    c ** (m / 2) & c ** (m / 2) ≡ c**m
    c ** point(y0) ≡ c << {y0}
    (c**m)[x0] ≡ c(x0).likelihood(m)
    c.dagger(w) ** (a + b) ≡ c.dagger(w) ** a & c.dagger(w) ** b
    w.likelihood(a + b) ≡ w.likelihood(a) * w.likelihood(b)
    w.likelihood(r * a) ≡ w.likelihood(a) ** r
    (w @ u).likelihood(t) ≡ w.likelihood(t.marginal(0)) * u.likelihood(t.marginal(1))
    (w | p).likelihood(a) * w.validity(p) ** a.total ≡ (w & p).likelihood(a)
    (a**r) ** s ≡ a ** (r * s)
    a**r & a**s ≡ a ** (r + s)
    a**r & a ** (1 - r) ≡ a
    (a**half) ** 2 ≡ a
    (4 * a) ** "1/2" ≡ 2 * a**0.5
    (r * a) ** s ≡ r**s * a**s
    (6 * a) ** r ≡ 2**r * (3 * a) ** r
    (a + b) ** 2 ≡ a**2 + 2 * (a & b) + b**2
    (a + b) ** 3 ≡ a**3 + 3 * (a & a & b) + 3 * (a & b**2) + b**3
    (a**2 + 2 * (a & b) + b**2) ** r ≡ (a + b) ** (2 * r)
    a**0 ≡ Predicate(X)
    flrn(flrn(a) ** r) ≡ flrn(a**r)
    flrn(flrn(a)) ≡ flrn(a)
    flrn(a + a) ≡ flrn(a)
    flrn(a + b) ≡ (a.total * flrn(a) + b.total * flrn(b)) / (a.total + b.total)
    flrn(c >> a) ≡ c >> flrn(a)
    uniform(a.support) | a ≡ flrn(a)
    w | w.support ≡ w
    w | p | p ≡ w | p**2
    w | (r * p) ≡ w | p
    (w | p).validity(p2) * w.validity(p) ≡ (w | p2).validity(p) * w.validity(p2)
    w.validity(p) * (w | p) + w.validity(~p) * (w | ~p) ≡ w
    w.validity(p + p2) * (w | (p + p2)) ≡ w.validity(p) * (w | p) + w.validity(p2) * (w | p2)
    w.validity(~p) ≡ 1 - w.validity(p)
    w.validity(~(~p & ~p2)) ≡ w.validity(p) + w.validity(p2) - w.validity(p & p2)
    ~~p ≡ p
    c << ~q ≡ ~(c << q)
    (~p) ** half & (~p) ** half ≡ ~p
    (~p & p2) ** r ≡ (~p) ** r & p2**r
    (w | p).validity(p2) / (w | p).validity(~p2) ≡ w.validity(p & p2) / w.validity(p & ~p2)
    w.validity(p**2) - w.validity(p) ** 2 ≡ w.validity(lambda x: (p(x) - w.validity(p)) ** 2)
    (w @ u).validity(p @ q) ≡ w.validity(p) * u.validity(q)
    (w @ w).validity(lambda x, y: x == y) ≡ w.validity(w)
    (w @ v).validity(lambda x, y: x != y) ≡ 1 - v.validity(w)
    w.validity(p) / w.validity(p + p2) + w.validity(p2) / w.validity(p + p2) ≡ 1
    sympy.Rational(1, 3) * w.validity(3 * p) ≡ w.validity(p)
    sympy.Symbol("θ") * (c >> a) ≡ c >> (sympy.Symbol("θ") * a)
    (w.validity(p) ** 2) ** half ≡ w.validity(p)
    ((r - s) ** 2) ** half ≡ abs(s - r)
    2 ** (r - s) * 2**s ≡ 2**r
    c >> Distribution(r * w + (1 - r) * v) ≡ r * (c >> w) + (1 - r) * (c >> v)
    al(m, c, half * w + half * v) ≡ flrn(w + v) | (c << m)
    (d >> c >> w).validity(o) ≡ w.validity(c << d << o)
    (c >> w) | q ≡ lift(lambda x: c(x) | q, X) >> (w | (c << q))
    (L >> K) >> a ≡ L >> (K >> a)
    flrn(K)(x0) ≡ flrn(K(x0))
    flrn(c) ≡ c
    T.iterate(3) ≡ T.after(T).after(T)
    cz.after(tupled(identity(X), c)) >> w ≡ cz >> (tupled(identity(X), c) >> w)
    c >> point(x0) ≡ c(x0)
    point(x0).map(f) ≡ point(f(x0))
    point(x0) | p ≡ point(x0)
    w | {x0} ≡ point(x0)
    (point(x0) @ u).marginal(0) ≡ point(x0)
    point(x0).validity(p) ≡ p[x0]
    point(x0, X)[x1] ≡ point(x1, X)[x0]
    sum([a, b, a]) ≡ 2 * a + b + Multiset()
    [a + b, (c >> w).total] ≡ [b + a, 1]
    (1 - p) ≡ ~p
    (c << m) + (c << n) ≡ c << (m + n)
    identity(X) ** (a + b) ≡ identity(X) ** a & identity(X) ** b
    al(m + n, c) ≡ flrn((c << m) + (c << n))
    bl(m + n, c) ≡ flrn(m.total * bl(m, c) + n.total * bl(n, c))
    disintegrate(j3.marginal(0, 1)) >> w ≡ (disintegrate(j3) >> w).marginal(0)
    disintegrate(j3, given=1) >> j3.marginal(1) ≡ j3.marginal(0, 2)
    disintegrate(j3, given=(2, 0)) >> j3.marginal(2, 0) ≡ j3.marginal(1)
    (T @ T) >> (w @ w) ≡ (T >> w) @ (T >> w)
    ((T @ T) >> jj).marginal(1, 0) ≡ (T @ T) >> jj.marginal(1, 0)
    (T @ T @ T @ T >> (w @ w @ w @ w)).validity(p @ p @ p @ p) ≡ w.validity(T << p) ** 4
    c.dagger(flrn(a + b)).dagger(c >> flrn(a + b)) ≡ c
    bl(m, c, w | ~p).validity(X) ≡ 1
    c.dagger(w | ~p).dagger(c >> (w | ~p)) ≡ c
    lift(f, X).dagger(w).dagger(w.map(f)) ≡ lift(f, X)
    lift(f, X).after(lift(f, X).dagger(w)) >> w.map(f) ≡ w.map(f)
    lift(f, X, Y).after(lift(f, X, Y).dagger(w)) ≡ identity(Y)
    al(m, lift(f, X)) ≡ flrn(lift(f, X) << m)
    al(m, lift(f, X, Y), w).map(f) ≡ w.map(f) | m
    (d >> a.map(f)) ≡ d.after(lift(f, X)) >> a
    (c >> a).map(g) ≡ lift(g, Y).after(c) >> a
    (c >> a).map(g).validity(o) ≡ a.validity(c << (lift(g, Y) << o))
    (a.map(f) + b.map(f)) ** r ≡ (a + b).map(f) ** r
    ml((a + b).map(f), c, w) ≡ ml(a.map(f), c, ml(b.map(f), c, w))
    d ** (m + n).map(g) ≡ d ** m.map(g) & d ** n.map(g)
    c ** (c >> (a + b)) ≡ c ** (c >> a) & c ** (c >> b)
    w.map(f).likelihood(m + n) ≡ w.map(f).likelihood(m) * w.map(f).likelihood(n)
    w.validity(c ** (m + n)) ≡ w.validity(c ** m) * ml(m, c, w).validity(c ** n)
    w.validity(p2) ≡ (w | p).validity(p2) * w.validity(p) + (w | ~p).validity(p2) * w.validity(~p)
    1 / (1 + w.validity(~p) / w.validity(p)) ≡ w.validity(p)
    flrn(r * w + s * v) ≡ r / (r + s) * w + s / (r + s) * v
    a ** (r / (r + s)) & a ** (s / (r + s)) ≡ a
    (a ** (r + s)) ** (1 / (r + s)) ≡ a
    c ** flrn(m + n) ≡ (c ** (m + n)) ** (1 / (m.total + n.total))
    c ** ((m + n).total * flrn(m + n)) ≡ c ** m & c ** n
    (a ** half + b ** half) ** 2 ≡ a + b + 2 * (a & b) ** half
    (a + b) ** half & (a + b) ** half ≡ a + b
    (a + b) ** (r + 1) ≡ (a & (a + b) ** r) + (b & (a + b) ** r)
    ((a + b) @ (m + n)) ** r ≡ (a @ m + a @ n + b @ m + b @ n) ** r
    ~(r * p + (1 - r) * p2) ≡ r * ~p + (1 - r) * ~p2
    ~(p @ q) ≡ ~p @ q + Predicate(X) @ ~q
    (~p) ** r & (~p) ** s ≡ (~p) ** (r + s)
    c ** ~q & c ** q ≡ c ** Predicate(Y)
    w | p ** r | p ** s ≡ w | p ** (r + s)
    uniform((a & b).support) | a | b ≡ flrn(a & b)
    uniform((a + b).support) | (a + b) ≡ flrn(a + b)
    uniform((c << m).support) | (c << m) ≡ al(m, c)
    uniform((c ** m).support) | (c ** m) ≡ ml(m, c)
    uniform(a.support) ≡ uniform((2 * a).support)
    uniform(a.support) ≡ uniform(flrn(a ** 2).support)
    bl(m, c, bl(n**r, lift(f, X), al(n, lift(f, X), v))).validity(X) ≡ 1
    AtMost(w.validity(p), w.validity(p + p2))
    AtMost(u.likelihood(m + n), flrn(m + n).likelihood(m + n))
    AtMost(w.validity(a.support), 1)
""")

FALSE = lines("""
    flrn(a + b) ≡ flrn(flrn(a) + flrn(b))
    w | (p + p2) ≡ w | p | p2
    w | p | p ≡ w | p
    w.validity(p & p2) ≡ w.validity(p) * w.validity(p2)
    j ≡ j.marginal(0) @ j.marginal(1)
    jj.marginal(0) ≡ jj.marginal(1)
    (a @ m).marginal(0) ≡ a
    (a & b).map(f) ≡ a.map(f) & b.map(f)
    (a**2).map(f) ≡ a.map(f) ** 2
    a.map(f) ≡ a.map(f2)
    a.map(F).map(F).map(F) ≡ a.map(F)
    a.map(f) ** 0 ≡ Predicate(Y)
    uniform(X).map(f) ≡ uniform(Y)
    lift(f, X).dagger(w) >> uniform(lift(f, X).codomain) ≡ w
    c << (q & q2) ≡ (c << q) & (c << q2)
    c >> (w | (c << q)) ≡ (c >> w) | q
    tupled(c, e) >> w ≡ (c >> w) @ (e >> w)
    c.after(c.dagger(w)) ≡ identity(Y)
    c.dagger(w).dagger(u) ≡ c
    c >> bl(m, c, w) ≡ flrn(m)
    ml(r * m, c) ≡ ml(m, c)
    bl(k, d.after(c)) ≡ bl(bl(k, d), c)
    T.after(T) ≡ T
    K >> flrn(a) ≡ flrn(K >> a)
    (a + b) ** r ≡ a**r + b**r
    ((r - s) ** 2) ** half ≡ r - s
    w[x0] ≡ w[x1]
    (-1) ** r ≡ 1
    (r - 1) ** sympy.Symbol("i", integer=True, positive=True) ≡ abs(r - 1) ** 2
    ml(a, identity(X)) ≡ flrn(a)
    AtMost(w.likelihood(a), flrn(b).likelihood(a))
    AtMost(w.validity(p), 1)
    AtMost(flrn(a).likelihood(a), w.likelihood(a))
""")

FALSE_ONLY_WITH_ZEROS = lines("""
    uniform(a.support) ≡ uniform(X)
    a**0 ≡ Predicate(a.support)
    w.validity(a.support) ≡ 1
    sum_over(a.support, lambda x: a[x] * b[x] / a[x]) ≡ b.total
    (0 * a) ** r ≡ 0 * a
    (a.map(f) & m) ** r ≡ a.map(f) ** r & m**r
    (0 * w).likelihood(a) ≡ 0
    w.validity(lambda x: 0 ** a(x)) ≡ 0
    identity(a.support) ≡ identity(X)
    len(a) ≡ len(X)
    len(c.dagger(w).undefined) ≡ 0
    (a if a.total != 0 else b) ≡ a
    (a if r else b) ≡ a
""")

FALSE_ONLY_ON_LARGER_SETS = lines("""
    2 * (w**3).total + 1 ≡ 3 * (w**2).total
    1 + 3 * (w**2).total ** 2 + 8 * (w**3).total ≡ 6 * (w**4).total + 6 * (w**2).total
    a.map(F).map(F).map(F).map(F) ≡ a.map(F).map(F)
    (a if len(X) < 4 else b) ≡ a
    (a if len(X) + len(Y) < 7 else b) @ m ≡ a @ m
    (a if len(X) < 6 else b) ≡ a
""")

ONLY_CHECKED = lines("""
    sum(w[x] for x in X) ≡ 1
    uniform(X)[x0] ≡ sympy.Rational(1, len(X))
    (a if len(X) < 100 else b) ≡ a
    len({x0, x1}) ≡ 1 + (x0 != x1)
    a + b == b + a ≡ True
    (1234 if r == 1234 else r) ≡ r
""")


@pytest.mark.parametrize("text", TRUE)
def test_a_true_claim_is_proved(text):
    verdict = prove(claim(text))
    assert (verdict.status, verdict.sizes) == ("proved", None), str(verdict)


@pytest.mark.parametrize("text", FALSE + FALSE_ONLY_WITH_ZEROS + FALSE_ONLY_ON_LARGER_SETS)
def test_a_false_claim_is_refuted(text):
    verdict = prove(claim(text))
    assert verdict.status == "refuted", str(verdict)
    assert verdict.counterexample.left != verdict.counterexample.right


@pytest.mark.parametrize("text", ONLY_CHECKED)
def test_a_claim_that_looks_inside_a_value_is_never_proved(text):
    verdict = prove(claim(text))
    assert verdict.status == "checked", str(verdict)
    assert verdict.sizes
