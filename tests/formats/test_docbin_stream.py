import zlib

import pytest
import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from chartula.charter import make_doc
from chartula.formats.docbin_stream import write_docbin
from chartula.pipes.annotate import set_flat_view


@pytest.mark.parametrize("count", [0, 1, 30])
def test_the_file_holds_what_spacys_own_writer_puts_there(sample, count, tmp_path):
    docs = [doc.copy() for doc in (sample * 30)[:count]] + [make_doc("")] * (count > 1)
    for doc in docs:
        set_flat_view(doc)
    write_docbin(docs, tmp_path / "a.spacy")
    plain = DocBin(["ORTH", "ENT_IOB", "ENT_TYPE"], store_user_data=True, docs=docs).to_bytes()
    ours = (tmp_path / "a.spacy").read_bytes()
    messages = [srsly.msgpack_loads(zlib.decompress(data)) for data in (ours, plain)]
    assert messages[0] | {"strings": None} == messages[1] | {"strings": None}
    loaded = DocBin().from_bytes(ours).get_docs(Vocab())
    assert [doc.to_json() for doc in loaded] == [doc.to_json() for doc in docs]
