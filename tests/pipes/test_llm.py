import json
import random
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import spacy

from chartula import InputError
from chartula.charter import Mention, make_doc, mentions

pytest.importorskip("spacy_llm")
from chartula.pipes.llm_markup import mark_up, read_reply

CONFIG = Path(__file__).parents[2] / "configs" / "llm.cfg"


class Handler(BaseHTTPRequestHandler):
    """Plays its server's `script` of replies and statuses, and then tags every Otto."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append(body | {"path": self.path, "key": self.headers["Authorization"]})
        tagged = body["messages"][-1]["content"].replace("Otto", "<PER>Otto</PER>")
        reply = self.server.script.pop(0) if self.server.script else tagged
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        completion = json.dumps({"choices": [{"message": {"content": reply}}]}).encode()
        self.wfile.write(reply if isinstance(reply, bytes) else completion)

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.script = [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def make(server, tmp_path):
    def make(**settings):
        config = spacy.util.load_config(CONFIG)
        url = f"http://127.0.0.1:{server.server_port}/v1/"
        config["components"]["llm"] |= {"url": url, "model": "m", "cache": str(tmp_path / "cache")}
        config["components"]["llm"] |= settings
        return spacy.util.load_model_from_config(config, auto_fill=True)

    return make


def found(doc, key="sc"):
    return [(span.text, span.label_) for span in doc.spans[key]]


def test_nested_spans_keep_the_texts_own_white_space(server, make):
    server.script = ["```xml\n<ACTOR><PER>Otto</PER> <de> <LOC> Ponte</LOC></ACTOR> {et} Otto\n```"]
    doc = make()(" Otto  <de>\r\nPonte {et} Otto")
    assert found(doc) == [("Otto  <de>\r\nPonte", "ACTOR"), ("Otto", "PER"), ("Ponte", "LOC")]
    assert doc.spans["sc"].attrs["failures"] == []
    (request,) = server.seen
    assert (request["path"], request["model"], request["key"]) == (
        "/v1/chat/completions",
        "m",
        None,
    )
    assert "RELIC: relics" in request["messages"][0]["content"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("<PER>Otto</PER> dedit", "departs from the text at 'd'"),
        ("Here: <PER>Otto</PER> dedid", "departs from the text at 'Otto dedid'"),
        ("<PER>Otto</PER> dedid. Done", "its end"),
        ("<NAME>Otto</NAME> dedid", "unknown tag"),
        ("<PER>Otto dedid", "never closed"),
        ("<PER><LOC>Otto</PER> dedid</LOC>", "does not close"),
        ("<PER></PER>Otto dedid", "holds no words"),
        ("<PER>Ott</PER>o dedid", "inside a word"),
        (None, "departs"),
    ],
)
def test_a_bad_reply_is_reported_and_gives_no_spans(server, make, caplog, reply, cause):
    server.script = [reply]
    bad, good = make(corrections=0).pipe(["Otto dedid", "et Otto"])
    assert (found(bad), found(good)) == ([], [("Otto", "PER")])
    assert cause in bad.spans["sc"].attrs["failures"][0]["cause"]
    assert cause in caplog.text


def test_retries_corrections_and_cache(server, make):
    server.script = [503, "Ottho", "<PER>Otto</PER>"]
    assert found(make()("Otto")) == [("Otto", "PER")]
    assert "cannot be used" in server.seen[-1]["messages"][-1]["content"]
    again = make()(make_doc("Otto", id="second"))
    assert (found(again), again.user_data["id"], len(server.seen)) == (
        [("Otto", "PER")],
        "second",
        3,
    )
    make(rules="Another prompt.")("Otto")
    assert len(server.seen) == 4


def test_bad_replies_are_not_cached(server, make):
    server.script = ["no", "no"]
    assert (found(make()("Otto")), found(make()("Otto"))) == ([], [("Otto", "PER")])


def test_long_charters_are_cut_between_sentences(server, make):
    text = "".join(f"Ego Otto dedi H. militi {n} mansos. " for n in range(30))
    long, empty = make(max_tokens=24, workers=3).pipe([text, " "])
    assert [span.start for span in mentions(long)] == [m.start() for m in re.finditer("Otto", text)]
    assert all(request["messages"][-1]["content"].endswith("mansos.") for request in server.seen)
    assert (len(server.seen), found(empty)) == (15, [])


def test_a_users_scheme_and_key_survive_saving(server, make, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "not-a-real-key")
    scheme = {"labels": {"SAINT": "a saint"}, "examples": ["festo {SAINT Galli}"]}
    make(spans_key="mine", key_variable="MY_KEY", **scheme).to_disk(tmp_path / "saved")
    server.script = ["<SAINT>Blasii</SAINT>"]
    assert found(spacy.load(tmp_path / "saved")("Blasii"), "mine") == [("Blasii", "SAINT")]
    system, _, example, _ = (message["content"] for message in server.seen[0]["messages"])
    assert "ACTOR" not in system and example == "festo <SAINT>Galli</SAINT>"
    assert server.seen[0]["key"] == "Bearer not-a-real-key"
    assert "not-a-real-key" not in (tmp_path / "saved/config.cfg").read_text()


def test_proxy_variables_are_ignored(server, make, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    make()("Otto")
    assert server.seen[0]["path"] == "/v1/chat/completions"  # a proxy is sent the whole URL


@pytest.mark.parametrize(
    ("reply", "message"), [(307, "answered 307"), (401, "answered 401"), (b"<p>", "no chat")]
)
def test_a_failing_server_stops_the_run(server, make, reply, message):
    server.script = [reply]
    with pytest.raises(InputError, match=message):
        make()("Otto")
    assert len(server.seen) == 1


def test_there_is_no_default_endpoint(make):
    with pytest.raises(InputError, match="no endpoint of its own"):
        make(url=None)


def test_markup_round_trips():
    rng = random.Random(0)

    def nest(start, end):
        if start < end:
            first, last = sorted(rng.choices(range(start, end), k=2))
            yield Mention(3 * first, 3 * last + 2, rng.choice(["A", "AB"]))
            yield from (*nest(start, first), *nest(first, last), *nest(last + 1, end))

    for _ in range(50):
        text = "".join(rng.choice(["<a", "𝔍>", "é{"]) + rng.choice(" \n") for _ in range(12))
        spans = list(nest(0, 12))
        assert sorted(read_reply(mark_up(text, spans), text, ["A", "AB"])) == sorted(spans)
