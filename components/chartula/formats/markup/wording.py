"""Turn text as it lies in a file into running text, and keep the way back."""

import re
import unicodedata
from bisect import bisect_right

# Readers mark breaks with characters that XML cannot hold.
LINE, PAGE, BLOCK, JOIN = "\x01", "\x02", "\x03", "\x04"
BLANKS = " \t\r\n" + LINE + PAGE + BLOCK + JOIN

# Any white space but a single space between two words.
_GAP = re.compile(f"[{BLANKS}](?:[{BLANKS}]+|(?<=[^ ])|(?<!..)|$)", re.DOTALL)
_INK = re.compile(f"[^{BLANKS}]")
_ANYTHING = re.compile(".", re.DOTALL)
_HYPHENS = "-\u2010="
_WORD_BREAKS = "¬\u2e17\u00ad"  # unlike a hyphen, never part of a name

# The kinds of region and paragraph that stand beside a charter's wording, as Transkribus,
# PAGE, SegmOnto and editors name them.
PARATEXT = re.compile(
    r"margin(?!\s*:|-left|-right|-top|-bottom)"  # but no indentation, as in `margin-left`
    r"|dors(?:al|ual|e\b)|endorse|paratext|header|footer|footnote|page.?num|numbering"
    r"|running.?title|catch.?word|signature.mark|quiremark|stampzone|sealzone|digitization",
    re.IGNORECASE,
)


class Wording:
    """`text` is `raw` with white space collapsed and broken words joined, unless `verbatim`."""

    def __init__(self, raw: str, *, verbatim: bool = False) -> None:
        self.raw = raw
        self.blanks = "" if verbatim else BLANKS
        self.find_ink = (_ANYTHING if verbatim else _INK).search
        # Where each unchanged stretch begins.
        self._raw_starts, self._starts = [0], [0]
        pieces = []
        position = length = 0
        for gap in () if verbatim else _GAP.finditer(raw):
            start, end = gap.span()
            cut, filler = _close_gap(raw, start, end)
            piece = raw[position:cut] + filler
            pieces.append(piece)
            position = end
            length += len(piece)
            self._raw_starts.append(position)
            self._starts.append(length)
        self.text = "".join(pieces) + raw[position:]

    def trim(self, start: int, end: int) -> tuple[int, int]:
        """A range of `text` without the blanks at its edges."""
        text, blanks = self.text, self.blanks
        while start < end and text[start] in blanks:
            start += 1
        while start < end and text[end - 1] in blanks:
            end -= 1
        return start, end

    def to_raw(self, start: int, end: int) -> tuple[int, int]:
        """Where a trimmed range of `text` lies in `raw`."""
        starts, raw_starts = self._starts, self._raw_starts
        first = bisect_right(starts, start) - 1
        last = bisect_right(starts, end - 1, first) - 1
        return start + raw_starts[first] - starts[first], end + raw_starts[last] - starts[last]

    def from_raw(self, start: int, end: int) -> tuple[int, int]:
        """What a range of `raw` became in `text`, trimmed; it may be empty."""
        return self.trim(self._offset(start), self._offset(end))

    def _offset(self, position: int) -> int:
        index = bisect_right(self._raw_starts, position)
        limit = self._starts[index] if index < len(self._starts) else len(self.text)
        return min(self._starts[index - 1] + position - self._raw_starts[index - 1], limit)


def _close_gap(raw: str, start: int, end: int) -> tuple[int, str]:
    """Where the text before a gap is cut, and what stands for the gap."""
    if start == 0 or end == len(raw):
        return start, ""
    gap, before, after = raw[start:end], raw[start - 1], raw[end]
    if before in _HYPHENS + _WORD_BREAKS and start > 1 and after.isalpha() and gap.strip(" \t"):
        letter = raw[start - 2]
        if before in _WORD_BREAKS and letter not in BLANKS:
            return start - 1, ""
        if unicodedata.category(letter) in ("Ll", "Lu", "Lo", "Lm", "Mn", "Co"):
            if not after.isupper():
                return start - 1, ""
            if BLOCK not in gap:  # HEN-RICUS, but Saint-Denis
                return start - letter.isupper(), ""
    if BLOCK in gap:
        return start, "\n"
    # Editors put a page break in mid-word without saying so.
    in_word = (
        not gap.strip(PAGE) and before.isalpha() and not (before.islower() and after.isupper())
    )
    return start, "" if in_word or JOIN in gap else " "
