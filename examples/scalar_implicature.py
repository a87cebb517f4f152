"""RSA scalar implicature: a listener who hears "some" infers "not all"."""

from lexproof.proofs import Positive, all_of, named, theorem

WORLDS = ["some but not all", "all"]
TRUE_OF = {"some": WORLDS, "all": ["all"]}


def literal_listener(world, word, prior):
    return prior[world] / sum(prior[other] for other in TRUE_OF[word])


def speaker(word, world, prior, alpha):
    """Chooses among the true words, with rationality alpha."""
    utility = {w: literal_listener(world, w, prior) ** alpha for w in TRUE_OF if world in TRUE_OF[w]}
    return utility[word] / sum(utility.values())


def pragmatic_listener(world, word, prior, alpha):
    weight = {other: prior[other] * speaker(word, other, prior, alpha) for other in TRUE_OF[word]}
    return weight[world] / sum(weight.values())


@theorem(source="Rational Speech Acts", scope="two worlds, any positive prior weights, any rationality")
def some_implies_not_all(p_some: Positive, p_all: Positive, alpha: Positive):
    """After "some", the odds of "all" are less than half of what they were."""
    prior = dict(zip(WORLDS, (p_some, p_all), strict=True))
    literal = named("L0(all | some)", literal_listener("all", "some", prior))
    pragmatic = named("L1(all | some)", pragmatic_listener("all", "some", prior, alpha))
    return all_of(pragmatic < literal, pragmatic / (1 - pragmatic) < p_all / p_some / 2)
