"""The elements that a user names with `--element`."""

import re

from lxml import etree

from chartula.errors import InputError
from chartula.formats.markup.files import Element, xpath


def select(root: Element, query: str) -> list[Element]:
    """The elements of a name or an XPath. Names match in any namespace, whatever their prefix."""
    if re.match(r"[\w:.-]+(\[|/|$)", query):
        query = f"//{query}"
    # String literals, attributes, functions, axes and operators are matched only to be kept.
    kept = r"""("[^"]*"|'[^']*'|@[\w:.-]+|[\w-]+\s*(?:\(|::)|(?<=\s)(?:and|or|div|mod)(?=\s))"""
    anywhere = re.sub(
        kept + r"|(?:[^\W\d][\w.-]*:)?([^\W\d][\w.-]*)",
        lambda match: match[1] or f"*[local-name()='{match[2]}']",
        query,
    )
    try:
        found = xpath(root, anywhere)
    except etree.XPathError as error:
        raise InputError(f"--element {query} is no element name or XPath: {error}") from error
    if not isinstance(found, list) or not all(isinstance(getattr(e, "tag", 0), str) for e in found):
        raise InputError(f"--element {query} must select elements, not their text or attributes")
    return found
