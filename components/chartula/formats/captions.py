"""What people are shown of a charter's id and of a mention's value."""

from spacy.tokens import Doc

from chartula.charter import Mention


def charter_id(doc: Doc, number: int) -> str:
    """The charter's id, or else its number in the output."""
    id = doc.user_data.get("id")
    return str(number if id in (None, "") else id)


def value_of(mention: Mention) -> str | float | None:
    """A number as it is, a date as `1263-03-18`, a sum as `32 shilling 6 penny parisis`."""
    match (mention.extra or {}).get("value"):
        case {"date": str(date), "year_in_doubt": True}:
            return f"{date} (year in doubt)"
        case {"date": str(date)}:
            return date
        case {"amounts": list(amounts), **rest}:
            parts = [amount.get(key) for amount in amounts for key in ("amount", "unit")]
            return " ".join(str(part) for part in (*parts, rest.get("coin")) if part is not None)
        case int() | float() | None as number:
            return number
        case other:
            return str(other)
