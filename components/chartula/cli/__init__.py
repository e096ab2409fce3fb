"""Find people, places, property, clauses, sums and dates in medieval charters."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from chartula.errors import InputError

# Only the chosen verb's module is imported.
VERBS = {
    "tag": "find the entities and zones of charters",
    "convert": "change the format of charters, keeping their annotations",
    "evaluate": "score a pipeline or its predictions against corrected charters",
    "adapt": "fine-tune a pipeline on your corrected charters",
    "index": "make a register of persons and places, and a calendar of charters",
}


def _parser(verb: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="chartula", description=__doc__)
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    for name, summary in VERBS.items():
        subparser = verbs.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name == verb:
            module = import_module(f"chartula.cli.{name}")
            subparser.description = module.__doc__
            subparser.set_defaults(run=module.run)
            module.add_arguments(subparser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    # By default torch's threads spin for long, which stalls it when another program is busy.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    argv = sys.argv[1:] if argv is None else argv
    args = _parser(argv[0] if argv else None).parse_args(argv or ["--help"])
    logger = logging.getLogger("chartula")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("chartula: %(message)s"))
    logger.addHandler(handler)
    try:
        status = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InputError as error:
        logger.error(error)
        return 1
    except OSError as error:
        logger.error(f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except KeyboardInterrupt:
        logger.error("interrupted")
        return 130
    finally:
        logger.removeHandler(handler)
