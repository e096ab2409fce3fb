"""TEI editions: read the wording, tag it in place, strip the tags, or write a new file."""

from chartula.formats.markup.edition import Editions
from chartula.formats.markup.tei_dialect import Tei

_editions = Editions(Tei())

read = _editions.read
annotate = _editions.annotate
strip = _editions.strip
write = _editions.write
