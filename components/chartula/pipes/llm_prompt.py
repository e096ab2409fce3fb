"""What the language model is told: the task, and the labelling guide in brief."""

from collections.abc import Mapping

RULES = """\
- A span starts and ends on a letter or digit. Leave articles, prepositions and words like dictus \
outside its edges. Never split a word, except at an elision.
- Tag every mention, also repeats and those inside longer spans. Modern editorial notes get no tags.
- PER is the given name with an adjacent surname or nickname. A place by-name stays outside it. \
God, and saints as patrons or in feasts, are no PER.
- ACTOR runs from the first title or name to the last identifying word, without pronouns or \
compliments. A bare name is PER alone. Only ACTOR and INS may stand inside their own label.
- TITLE, REL, MEA, COM and TAX are the head word alone. Heirs in general are no REL.
- LOC is the proper name or its adjective, without the generic noun. Named rivers, woods and \
mountains are NAT instead.
- INS is the noun with its dedication and place, or the noun alone when it refers back.
- EST is the noun with its number and measure. PROP is a long account of bounds, neighbours or \
appurtenances, from its introducing word on.
- LEG is one provision from its introducing word to its end, or a formula of legal title. The \
preamble, the grant itself and the announcement of the seal are no LEG.
- TRANS is the verb with its auxiliary. Adjacent coordinated verbs form one span.
- DAT is the longest run of year, month, day and feast, with no tags inside. Indictions, regnal \
years, durations and recurrences are TIM.
- MON is number, unit and coin, with only NUM inside. There is no NUM inside DAT or TIM."""

# Invented.
EXAMPLES = (
    "Nos {ACTOR {PER Wernherus}, {TITLE comes} de {LOC Hohenau}}, {LEG de consensu {ACTOR "
    "{PER Gisle} {REL uxoris}} nostre}, {TRANS dedimus} {INS monasterio Sancte Crucis in "
    "{LOC Walde}} {EST {NUM duos} {MEA mansos}} {PROP sitos inter fluvium {NAT Isaram} et viam "
    "publicam}, {LEG ita quod {TIM singulis annis} {MON {NUM sex} denarios} pro {TAX censu} "
    "persolvant}. Actum {LOC Frisinge} {DAT anno Domini MCCLI}, {TIM indictione IX}.",
    "Je, {ACTOR {PER Jehan le Blont}, {TITLE bourgeois} d'{LOC Arras}}, {TRANS ai vendu} a "
    "{PER Huon} {NUM trois} {MEA setiers} de {COM blé}, et l'ai juré sur les {RELIC reliques}.",
)


def instructions(labels: Mapping[str, str], rules: str | None) -> str:
    example = next(iter(labels))
    task = (
        "You label passages of medieval charters. Repeat the user's passage exactly, character "
        f"for character, and wrap each entity in tags, like <{example}>words</{example}>. Tags "
        "may nest but never cross. Do not correct, translate, shorten or comment on the passage."
    )
    scheme = "Use only these labels:\n" + "\n".join(f"{n}: {text}" for n, text in labels.items())
    return "\n\n".join([task, scheme, *([f"Rules:\n{rules}"] if rules else [])])
