"""`spacy train`, with the length in epochs, and resuming where it was interrupted.

Further arguments are spaCy's overrides, such as --paths.train.
"""

import argparse
import math
from pathlib import Path
from typing import Any

import srsly
from spacy import require_gpu
from spacy.cli._util import parse_config_overrides
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from chartula.experiments.runs import fingerprint


def _files(path: str) -> list[Path]:
    return sorted(Path(path).glob("*.spacy")) if Path(path).is_dir() else [Path(path)]


def _steps(config: Any, epochs: int | None) -> int:
    training, corpus = config["training"], config["corpora"]["train"]
    if not epochs and training["max_steps"]:
        return training["max_steps"]
    charters = sum(len(DocBin().from_disk(file)) for file in _files(corpus["path"]))
    if corpus.get("silver"):
        charters *= 1 + corpus["silver_ratio"]
    return (epochs or training["max_epochs"]) * math.ceil(charters / training["batcher"]["size"])


def _fingerprint(config: Any, steps: int) -> str:
    """A checkpoint is resumed only by the same settings on the same data."""
    files = [file for path in config["paths"].values() if path for file in _files(path)]
    return fingerprint((config.to_str(), steps), files)[:12]


def main(path: Path, output: Path, epochs: int | None, gpu: int, overrides: dict[str, Any]) -> None:
    config: Any = load_config(path, overrides)
    settings = config.interpolate()
    steps = _steps(settings, epochs)
    checkpoint = output / f"checkpoint-{_fingerprint(settings, steps)}"
    saved: Any = srsly.read_msgpack(checkpoint) if checkpoint.exists() else {"step": 0}
    done, training = saved["step"], config["training"]
    training["max_steps"] = max(steps - done, 1)
    training["eval_frequency"] = min(training["eval_frequency"], training["max_steps"])
    training["max_epochs"] = min(training["max_epochs"], 0)  # the steps alone end the run
    training["seed"] = settings["training"]["seed"] + done  # or the first charters would come again
    if training["optimizer"].get("steps"):
        training["optimizer"] |= {"steps": steps, "first_step": done}
        # The rate falls to the end, so the last step must be among those scored.
        training["eval_frequency"] = max(training["max_steps"] // 8, 1)
        training["max_steps"] -= training["max_steps"] % training["eval_frequency"]
    training["before_update"] = {
        "@callbacks": "chartula.Checkpoints.v1",
        "path": str(checkpoint),
        "every": training["eval_frequency"],
        "first_step": done,
    }
    if gpu >= 0:
        require_gpu(gpu)
    nlp = init_nlp(config, use_gpu=gpu)
    if done:
        print(f"Resuming at step {done} of {steps}")
        for name, weights in saved.pop("weights").items():
            nlp.get_pipe(name).from_bytes(weights, exclude=["vocab"])  # type: ignore[attr-defined]
    output.mkdir(parents=True, exist_ok=True)
    train(nlp, output, use_gpu=gpu)
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("config", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--epochs", type=int, default=0, help="default: the config's own length")
    parser.add_argument("--gpu", type=int, default=-1)
    args, rest = parser.parse_known_args()
    main(args.config, args.output, args.epochs, args.gpu, parse_config_overrides(rest))
