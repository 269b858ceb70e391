"""Distributions of counts as their trees of generating functions, and channels of those."""

from __future__ import annotations

from typing import Any

from exactprob.core import internal
from exactprob.core.reading import Reader
from exactprob.counts.channels import CountChannel
from exactprob.counts.combinations import Convolution, Mixture
from exactprob.counts.distributions import CountDistribution
from exactprob.counts.families import Binomial, NegativeBinomial, Poisson
from exactprob.counts.internal import law_of
from exactprob.counts.laws import Finite, Law
from exactprob.counts.ratios import Ratio
from exactprob.counts.waiting import Wait
from exactprob.files.codecs import Record, register, register_parts
from exactprob.files.records import Decoder, Encoder
from exactprob.files.saved_expressions import expect
from exactprob.files.saved_weights import SavedWeights, conditions_record, weight_json
from exactprob.weights.conditions.ledger import Conditions, Premise
from exactprob.weights.limits import limits

_LAWS: dict[str, type[Law]] = {
    kind.__name__: kind
    for kind in (Finite, Poisson, NegativeBinomial, Binomial, Mixture, Convolution, Ratio, Wait)
}


def _encode(omega: CountDistribution, encoder: Encoder) -> Record:
    def written(part: Any) -> Any:
        if isinstance(part, Law):
            name = next(name for name, kind in _LAWS.items() if isinstance(part, kind))
            return {"law": name, "parts": written(part.parts())}
        if type(part) is tuple:
            return list(map(written, part))
        return (
            encoder.value(part)
            if type(part) is int
            else {"weight": weight_json(part, encoder.trees)}
        )

    assumed = internal.conditions(omega)
    required = [i for i, fact in enumerate(assumed.facts()) if type(fact) is Premise]
    stated = conditions_record(assumed, encoder.trees)
    return {**written(law_of(omega)), **stated, **({"required": required} if required else {})}


def _decode(record: Record, decoder: Decoder) -> CountDistribution:
    saved = SavedWeights(record, decoder.trees)

    def read(part: Any, depth: int) -> Any:
        limits.check("nesting", depth, "this file")
        if type(part) is list:
            return tuple(read(inner, depth + 1) for inner in part)
        if type(part) is not dict or not part.keys() & {"law", "weight"}:
            return expect(decoder.value(part), int)
        if "weight" in part:
            return saved.weight(part["weight"])
        law = _LAWS[part["law"]](*read(part["parts"], depth + 1))
        law.check(Reader())
        return law.of(*law.parts())

    law, stated = read(record, 0), saved.conditions()
    required = expect(record.get("required", []), list)
    facts = [Premise(*fact) if i in required else fact for i, fact in enumerate(stated.facts())]
    return CountDistribution(law, Conditions(facts, stated.symbols) if required else stated)


register("CountDistribution", CountDistribution, _encode, _decode)
register_parts(
    "CountChannel",
    CountChannel,
    lambda e: {"domain": e.domain, "rows": tuple(e[x] for x in e)},
    lambda domain, rows: CountChannel(dict(zip(domain, rows, strict=True))).named(domain.axes),
)
