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
