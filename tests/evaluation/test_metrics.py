import random
import re

import pytest

from chartula.charter import Mention, make_doc
from chartula.evaluation.metrics import score
from chartula.formats.inline import parse

TEXT = "Ego H. de Ponte, (miles) et -- Agnes uxor eius; dedi III mansos Sancte Marie. Amen"


def random_spans(rng, labels, most):
    starts = [rng.randrange(len(TEXT) - 1) for _ in range(rng.randrange(most))]
    return [Mention(s, min(s + rng.randint(1, 14), len(TEXT)), rng.choice(labels)) for s in starts]


def trimmed(spans):
    cores = ((re.search(r"\w(.*\w)?", TEXT[s:e]), s, label) for s, e, label, *_ in spans)
    return {(s + core.start(), s + core.end(), label) for core, s, label in cores if core}


def touching(span, others, labels):
    return any(o[2] in labels and set(range(*span[:2])) & set(range(*o[:2])) for o in others)


def plain_prf(right, found):
    p, r = (sum(hits) / max(len(hits), 1) for hits in (right, found))
    return pytest.approx({"p": p, "r": r, "f": 2 * p * r / (p + r) if p + r else 0})


def scored(charters, key="spans"):
    return score([make_doc(TEXT, **{key: side}) for side in pair] for pair in charters)


@pytest.mark.parametrize("seed", range(20))
def test_labels_agree_with_a_plain_reference(seed):
    rng = random.Random(seed)
    charters = []
    for _ in range(4):
        gold = random_spans(rng, "ABC", 12)
        charters.append((gold, gold[::2] + random_spans(rng, "ABD", 8)))
    scores, pairs = scored(charters), [tuple(map(trimmed, pair)) for pair in charters]
    tests = {"exact": lambda s, o: s in o, "overlap": lambda s, o: touching(s, o, s[2])}
    for labels, row in [("ABCD", scores), *scores["per_label"].items()]:
        for match, test in tests.items():
            right = [test(s, gold) for gold, ours in pairs for s in ours if s[2] in labels]
            found = [test(s, ours) for gold, ours in pairs for s in gold if s[2] in labels]
            assert row[match] == plain_prf(right, found)
        assert row["support"] == len(found)
    used = [scores["per_label"][x]["exact"]["f"] for x in {s[2] for g, _ in pairs for s in g}]
    assert scores["macro_exact"] == pytest.approx(sum(used) / len(used))
    assert scores["names"] is scores["zones"] is None


@pytest.mark.parametrize("seed", range(10))
def test_name_finding_agrees_with_a_plain_reference(seed):
    rng = random.Random(seed)
    gold = random_spans(rng, ["person", "place", "person-phrase", "place-phrase"], 14)
    gold += [Mention(4, 5, "person"), Mention(10, 15, "place")]
    ours = random_spans(rng, ["PER", "LOC", "NAT", "INS", "ACTOR"], 20)
    names, gold, ours = scored([(gold, ours)])["names"], trimmed(gold), trimmed(ours)
    for kind, claiming, also in [("person", ["PER"], []), ("place", ["LOC", "NAT"], ["INS"])]:
        right = [touching(s, gold, [kind, f"{kind}-phrase"]) for s in ours if s[2] in claiming]
        found = [touching(s, ours, claiming + also) for s in gold if s[2] == kind]
        assert names[kind].pop("support") == len(found)
        assert names[kind] == plain_prf(right, found)


@pytest.mark.parametrize("seed", range(10))
def test_zones_agree_with_a_plain_reference(seed):
    rng = random.Random(seed)
    pair = [[Mention(0, 60, "a"), *random_spans(rng, "abc", 9)] for _ in range(2)]

    def innermost(zones, at):
        return min(((e - s, z) for s, e, z in trimmed(zones) if s <= at < e), default=[0, None])[1]

    words = [[innermost(side, w.start()) for side in pair] for w in re.finditer(r"\w+", TEXT)]
    hits = [expected == got for expected, got in words if expected]
    assert scored([pair], "zones")["zones"] == pytest.approx(sum(hits) / len(hits))


def test_predictions_may_stand_under_another_key():
    predicted = parse("{PER Otto} de {LOC Ponte}")
    predicted.spans["other"] = list(predicted.spans["sc"])[:1]
    scores = score([(parse("{PER Otto} de {LOC Ponte}"), predicted)], key="other")
    assert scores["exact"] == pytest.approx({"p": 1, "r": 0.5, "f": 2 / 3})


def test_nothing_scores_zero():
    assert score([])["exact"]["f"] == score([])["macro_exact"] == 0
