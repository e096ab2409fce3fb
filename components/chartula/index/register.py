"""The finished register, from which the tables, the TEI lists and the site are written."""

from dataclasses import dataclass

from chartula.index.charters import Charter, Name
from chartula.index.entries import Entry, make_entries
from chartula.index.grouping import group
from chartula.index.ids import History, give_ids, remember
from chartula.index.merges import Merge, apply_merges
from chartula.index.regests import Regest, make_regest


@dataclass(frozen=True)
class Register:
    entries: list[Entry]  # by kind, then alphabetically
    entry_of: dict[Name, Entry]  # lacks the mentions that the user struck out
    names: set[Name]  # all that the rules took for names
    calendar: list[Regest]
    history: History

    def titles(self, names: list[Name]) -> str:
        return "; ".join(self.entry_of[name].title for name in names)


def make_register(charters: list[Charter], merges: list[Merge], history: History) -> Register:
    suggested = give_ids(group(charters), history)
    entries = make_entries(*apply_merges(merges, suggested, history))
    entry_of = {name: entry for entry in entries for name in entry.names}
    return Register(
        entries=entries,
        entry_of=entry_of,
        names={name for names in suggested.values() for name in names},
        calendar=[make_regest(charter, entry_of) for charter in charters],
        history=remember(suggested, history),
    )
