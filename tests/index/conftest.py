import pytest

from chartula.formats import inline
from chartula.index.charters import read_charters
from chartula.index.register import make_register


@pytest.fixture(scope="session")
def charter():
    """A Doc from inline notation, with a date if one is given."""

    def make(markup, issued=None, id=None):
        doc = inline.parse(markup, id=id)
        doc.user_data["issued"] = issued and str(issued)
        return doc

    return make


@pytest.fixture(scope="session")
def register(charter):
    """The register of charters given as markup, or as markup and a date."""

    def make(*charters):
        docs = [charter(*([one] if isinstance(one, str) else one)) for one in charters]
        return make_register(read_charters(docs), [], {})

    return make
