"""Train each system of a plan with each seed, and tag dev and the tests with it.

Finished runs are kept unless their settings or data have changed, and an interrupted one resumes.
A system that fails is named at the end, and the rest goes on.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from spacy.util import load_config

from chartula import InputError
from chartula.experiments import runs
from chartula.experiments.plan import Plan, System, add_plan_arguments, read_plan

SCRIPTS = Path(__file__).parent


def command(system: System, seed: int, gpu: int) -> list[Any]:
    config, run = system.config, system.runs[seed]
    train, dev = system.data / "train.spacy", system.data / "dev.spacy"
    settings: dict[str, Any]
    if not system.trained:
        words, settings = ["-m", "spacy", "assemble", config, system.model(run)], {}
    elif "fine_tuning" in load_config(config):
        words = [SCRIPTS / "train_gliner.py", config, train, dev, system.model(run), "--gpu", gpu]
        settings = {"fine_tuning.seed": seed}
    else:
        words = [SCRIPTS / "train.py", config, run, "--epochs", system.epochs, "--gpu", gpu]
        settings = {"system.seed": seed, "paths.train": str(train), "paths.dev": str(dev)}
    for name, value in (settings | system.overrides).items():
        words += [f"--{name}", json.dumps(value)]
    return [sys.executable, *map(str, words)]


def complete(system: System, seed: int, plan: Plan, gpu: int) -> None:
    run = system.runs[seed]
    if not runs.is_current(system, seed):
        print(f"\n{system.name}, seed {seed}", flush=True)
        with runs.recorded(run, runs.expected_fingerprint(system, seed)):
            if not system.weights:
                subprocess.run(command(system, seed, gpu), check=True)
        shutil.rmtree(run / "model-last", ignore_errors=True)
    runs.tag(system, run, plan.tests + ["dev"] * plan.sweeps, low_scores=plan.sweeps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_plan_arguments(parser, SCRIPTS.parent / "configs")
    parser.add_argument("--only", default="all", metavar="A,B", help="these systems alone")
    args = parser.parse_args()
    plan, failed = read_plan(args), []
    names = plan.systems.keys() if args.only == "all" else args.only.split(",")
    if unknown := [name for name in names if name not in plan.systems]:
        raise InputError(f"no system {', '.join(unknown)}: choose from {', '.join(plan.systems)}")
    for system in (plan.systems[name] for name in names):
        try:
            for seed in range(0 if system.combines or system.peer else system.seeds):
                complete(system, seed, plan, args.gpu)
        except (subprocess.CalledProcessError, OSError) as error:
            print(f"{system.name}: {error}", file=sys.stderr)
            failed.append(system.name)
    if failed:
        sys.exit(f"These systems failed, for the reasons above: {', '.join(failed)}")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
