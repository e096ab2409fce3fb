"""Fine-tune GLiNER, and save the epoch that does best on dev as a spaCy pipeline.

python scripts/train_gliner.py configs/gliner.cfg train.spacy dev.spacy training/gliner

Any other option overrides the config, as in `--fine_tuning.seed 1`.
"""

import argparse
import sys
from pathlib import Path

import spacy
from spacy.cli._util import parse_config_overrides

from chartula import InputError, formats
from chartula.pipes.gliner_training import Settings, fine_tune


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    for name in ("config", "train", "dev", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--gpu", type=int, default=-1, metavar="ID")
    args, overrides = parser.parse_known_args()
    if args.gpu >= 0:
        spacy.require_gpu(args.gpu)
    config = spacy.util.load_config(args.config, parse_config_overrides(overrides))
    settings = Settings(**config.interpolate().get("fine_tuning", {}))
    train, dev = list(formats.read(args.train)), list(formats.read(args.dev))
    spacy.util.fix_random_seed(settings.seed)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize()
    args.output.mkdir(parents=True, exist_ok=True)
    for epoch in fine_tune(nlp, train, dev, settings):
        scores = f"dev exact F1 {100 * epoch.exact:.1f}, overlap F1 {100 * epoch.overlap:.1f}"
        print(f"epoch {epoch.number}: loss {epoch.loss:.1f}, {scores}", flush=True)
        if epoch.is_best:
            nlp.to_disk(args.output)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
