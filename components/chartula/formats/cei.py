"""CEI editions: read the wording, tag it in place, strip the tags, or write a new file."""

from chartula.formats.markup.cei_dialect import Cei
from chartula.formats.markup.edition import Editions

_editions = Editions(Cei())

read = _editions.read
annotate = _editions.annotate
strip = _editions.strip
write = _editions.write
