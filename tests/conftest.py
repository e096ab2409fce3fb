import runpy
from pathlib import Path

import pytest
import torch

ROOT = Path(__file__).parent.parent
browser = runpy.run_path(str(ROOT / "tests" / "browser_fixture.py"))["browser"]

# The tests' networks are tiny, and threads only cost time there.
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def bundled():
    import chartula

    return chartula.load()


@pytest.fixture(scope="session")
def sample():
    from chartula.formats import inline

    return list(inline.read(ROOT / "corpus" / "sample" / "test.charters"))


@pytest.fixture(scope="session")
def run_script():
    """Runs a file of scripts/ in this process, as its command line would."""

    def run(script, *arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(ROOT / "scripts")
            patch.setattr("sys.argv", [script, *map(str, arguments)])
            runpy.run_path(str(ROOT / "scripts" / script), run_name="__main__")

    return run


@pytest.fixture(scope="session")
def tiny_embeddings(tmp_path_factory, run_script):
    pytest.importorskip("floret")
    folder = tmp_path_factory.mktemp("embeddings")
    sizes = ["--character-width", 32, "--vector-width", 8, "--vector-epochs", 1]
    # The time allows a step or so: the character models stay nearly random, and tell words apart.
    charters = ROOT / "corpus" / "sample" / "dev.charters"
    run_script("train_embeddings.py", charters, folder, "--minutes", 1e-6, *sizes)
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("bert")
    letters = "abcdefghijklmnopqrstuvwxyz.,"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    vocab = {piece: index for index, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocab, model_max_length=512).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(vocab), num_hidden_layers=1, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
