import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartula import InputError
from chartula.charter import Mention, make_doc, mentions, misaligned
from chartula.text.spelling import normalise

TEXTS = st.text(
    st.sampled_from("ab) (Z-\n\r\t\u00a0'3é\u0301𝔄\u00ad") | st.characters(codec="utf-8")
)


@pytest.mark.parametrize(
    "marked",
    [
        "d|'|Oisy",
        "l|’|abbé",
        "Salem|3",
        "Weruen|a|)|,",
        "Hein|(|ricus|)",
        "(|de Vienne|)",
        "(|B|(|ertoldus|) comes|)",
        "aprilis|Turonis",
        "iiijXX",
        "Pata-\nviensis",
        "Pata¬ \r\nviensis",
        "Saint|-|\n|Denis",
        "Mu\u0308nchen",
    ],
)
def test_borders(marked):
    tokens = [token.text_with_ws for token in make_doc(marked.replace("|", ""))]
    assert "|".join(tokens).replace(" |", " ") == marked


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS.filter(bool), st.data())
def test_any_text_and_any_span_survive(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    span = Mention(start, data.draw(st.integers(start + 1, len(text))), "X", 0.5, {"key": 1})
    doc = make_doc(text, spans=[span])
    assert (make_doc(text).text, doc.text, mentions(doc)) == (text, text, [span])


def test_a_span_inside_a_word_is_reported():
    fused, whole = Mention(0, 4, "PER"), Mention(9, 14, "LOC")
    assert misaligned(make_doc("Hugoa de Ponte", spans=[fused, whole])) == [fused]


def test_a_span_outside_the_text_is_refused():
    with pytest.raises(InputError, match="outside"):
        make_doc("Hugo", spans=[Mention(2, 9, "PER")])


def test_spellings_of_one_word_meet():
    spellings = ["Juvaviæ", "IUUAUIAE", "yvvavię", "Iuua-\nuie", "Iuuauie\u0328"]
    assert set(map(normalise, spellings)) == {"iuuauie"}
