def line(register, markup):
    found = register(markup)
    [regest] = found.calendar
    place = regest.place and regest.place.text
    return found.titles(regest.issuers), found.titles(regest.recipients), regest.transaction, place


def test_a_gift_has_an_issuer_a_recipient_an_object_and_a_place(register):
    assert line(
        register,
        "§intitulatio {ACTOR {PER Otto}, Dei gratia {TITLE comes} de {LOC Perge}} §dispositio "
        "{LEG de consensu {PER Agnetis}} {TRANS damus} {INS monasterio de {LOC Salem}} "
        "{EST {NUM tres} mansos}. §datatio Datum {LOC Wienne}.",
    ) == ("Otto, comes de Perge", "Monasterio de Salem", "damus: tres mansos", "Wienne")


def test_without_an_intitulatio_the_speaker_is_the_issuer(register):
    assert line(
        register,
        "§dispositio Yo {PER Pero Ruiz} {TRANS vendo} a vos {PER Mayor Gil} una {EST vinna}",
    ) == ("Pero Ruiz", "Mayor Gil", "vendo: vinna", None)


def test_a_seller_is_no_recipient(register):
    markup = "§dispositio {TRANS emimus} ab {PER Hugone} {EST vineam}"
    assert line(register, markup) == ("", "", "emimus: vineam", None)


def test_the_calendar_runs_by_date_with_the_undated_last(register):
    found = register(("a", None, "10"), ("b", None, "9"), ("c", "1263-03"), ("d", "0988"))
    assert [regest.charter.text for regest in found.calendar] == ["d", "c", "b", "a"]


def test_the_recipient_may_precede_the_verb_but_not_leave_its_sentence(register):
    markup = "curiam in {LOC Welsa} {INS Sancto Floriano} {TRANS dedi}. Testes sunt {PER Otto}"
    assert line(register, markup)[1] == "Sancto Floriano"
