"""Reads a plan of configs/experiments/ into the systems that a size and a corpus allow."""

import argparse
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import spacy
import srsly

from chartula.errors import InputError


@dataclass(frozen=True, kw_only=True)
class System:
    name: str
    data: Path  # a folder of DocBins: train, dev and the tests
    folder: Path  # for its runs
    config: Path  # no file, for a system that trains nothing of its own
    overrides: dict[str, Any] = field(default_factory=dict)
    seeds: int = 1
    epochs: int = 0  # 0: the config's own length
    trained: bool = True
    weights: str | None = None  # of this system's first run, with the overrides set on loading
    combines: tuple[str, ...] = ()  # these systems' labels, each for its own charters
    peer: bool = False  # its run is made by a script of its own
    key: str = "sc"

    @property
    def runs(self) -> list[Path]:
        return [self.folder / f"seed{seed}" for seed in range(self.seeds)]

    def model(self, run: Path) -> Path:
        owner = self.folder.parent / self.weights / "seed0" if self.weights else run
        return owner / "model-best"


@dataclass(frozen=True, kw_only=True)
class Comparison:
    name: str
    systems: list[str]  # each is compared with the first
    data: Path
    part: str = "test"
    tags: str | None = None  # a BIO mode, for tag-level scores


@dataclass(frozen=True, kw_only=True)
class Plan:
    systems: dict[str, System]
    tables: list[Comparison]
    reference: Path  # the data of the summary
    labels: list[str]  # those with a column of their own there
    sweeps: bool  # whether each run's threshold is chosen on dev

    @property
    def tests(self) -> list[str]:
        return list(dict.fromkeys(table.part for table in self.tables))

    def members(self, system: System) -> list[System]:
        return [self.systems[n] for n in system.combines or [system.name] if n in self.systems]


def add_plan_arguments(parser: argparse.ArgumentParser, configs: Path) -> None:
    parser.set_defaults(configs=configs)
    add = parser.add_argument
    add("plan", type=Path, help="a file of configs/experiments/")
    add("corpus", type=Path, help="the folder of the plan's data folders")
    add("runs", type=Path, help="the folder of the runs")
    add("--size", default="base", help="one of the plan's sizes")
    add("--embeddings", default="", metavar="FOLDER", help="stands for EMBEDDINGS in overrides")
    add("--gpu", type=int, default=-1, metavar="ID")


def read_plan(args: argparse.Namespace) -> Plan:
    plan: Any = srsly.read_yaml(args.plan)
    usual = args.corpus / plan["data"]
    if args.size not in plan["sizes"]:
        raise InputError(f"expected the size {' or '.join(plan['sizes'])}, not {args.size}")
    if not (usual / "train.spacy").is_file():
        raise InputError(f"{usual} has no train.spacy: convert the corpus first")
    if args.gpu >= 0:
        spacy.require_gpu(args.gpu)
    systems = {}
    for name, entry in plan["systems"].items():
        data = args.corpus / entry.pop("data", plan["data"])
        if entry.pop("size", args.size) != args.size:
            continue
        if not data.is_dir():
            logging.getLogger("chartula").warning("%s: left out, as there is no %s", name, data)
            continue
        entry["overrides"] = _overrides(name, entry, plan["sizes"][args.size], args.embeddings)
        entry["config"] = args.configs / f"{entry.get('config')}.cfg"
        systems[name] = System(name=name, data=data, folder=args.runs / name, **entry)
    reference = args.corpus / "charters" if (args.corpus / "charters").is_dir() else usual
    tables = [
        Comparison(name=name, **entry | {"data": args.corpus / entry.get("data", reference.name)})
        for name, entry in plan["tables"].items()
    ]
    return Plan(
        systems=systems,
        tables=[table for table in tables if (table.data / f"{table.part}.spacy").is_file()],
        reference=reference,
        labels=plan.get("labels", []),
        sweeps=plan.get("sweeps", False),
    )


def _overrides(name: str, entry: dict, size: dict, embeddings: str) -> dict[str, Any]:
    """The size's for the config, then the system's own, then the size's for the system."""
    overrides = (
        size.get("configs", {}).get(entry.get("config"), {})
        | entry.get("overrides", {})
        | size.get("systems", {}).get(name, {})
    )
    return {
        key: value.replace("EMBEDDINGS", embeddings) if isinstance(value, str) else value
        for key, value in overrides.items()
    }
