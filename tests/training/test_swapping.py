import random

from chartula.formats.inline import parse
from chartula.training.corpus import labelled
from chartula.training.swapping import Swapper


def test_a_name_is_swapped_for_one_of_its_label_and_ending_and_the_spans_follow():
    others = labelled(parse("{PER Berno} et {PER Petrus} de {LOC Monte} in {LOC Pado}"))
    charter = "§intitulatio Ego {ACTOR {PER %s} de {LOC %s}}, {TITLE miles}. §datatio Datum."
    swapped = Swapper([others], 1.0)(labelled(parse(charter % ("Odo", "Cruce"))), random.Random(0))
    assert swapped == labelled(parse(charter % ("Berno", "Monte")))
