"""Make a trained pipeline ready for users: add the value rules, its name and a model card."""

import argparse
import json
import shutil
from importlib.metadata import version
from pathlib import Path

import jinja2

import chartula
from chartula import formats
from chartula.evaluation.metrics import score

CARD = Path(__file__).with_name("model_card.md.jinja")
BENCHMARKS = ("ile-de-france", "murcia", "royal-zones")


def finish(
    trained: Path,
    output: Path,
    name: str,
    data: list[Path],
    tests: list[Path],
    benchmarks: Path | None,
) -> None:
    nlp = chartula.load(trained)
    nlp.add_pipe("chartula_values", name="values")
    # Nothing about the machine that trained it goes to the users.
    nlp.config["paths"] = dict.fromkeys(nlp.config["paths"])
    nlp.config["training"]["before_update"] = None
    nlp.meta.update(name=name, version="0.1.0", description="Entities and zones of charters")
    # Named here, or `spacy package` would cap the library at its minor version.
    nlp.meta["requirements"] = [f"chartula>={version('chartula')}"]
    if "chartula.TransformerEncoder" in nlp.config.to_str():
        nlp.meta["requirements"].append("transformers>=5")
    results = {}
    if benchmarks:
        tests += [file for file in sorted(benchmarks.glob("*.jsonl")) if file.stem in BENCHMARKS]
    for test in tests:
        references = list(formats.read(test))
        pairs = list(zip(references, nlp.pipe(doc.text for doc in references), strict=True))
        languages = sorted({gold.user_data["meta"].get("lang") or "" for gold, _ in pairs} - {""})
        results[test.stem] = score(pairs) | {
            "charters": len(pairs),
            "languages": {
                language: score(p for p in pairs if p[0].user_data["meta"].get("lang") == language)
                for language in languages
            },
        }
    shutil.rmtree(output, ignore_errors=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    # A fresh vocabulary: the trained one lists every word of the training texts.
    fresh = nlp.from_config(nlp.config.interpolate(), meta=nlp.meta)
    fresh.from_bytes(nlp.to_bytes(exclude=["vocab"]), exclude=["vocab"]).to_disk(output)
    template = jinja2.Template(
        CARD.read_text(encoding="utf-8"), trim_blocks=True, keep_trailing_newline=True
    )
    card = template.render(
        name=name,
        config=json.loads(json.dumps(nlp.config.interpolate())),
        megabytes=sum(file.stat().st_size for file in output.rglob("*")) / 1e6,
        data="\n".join(file.read_text(encoding="utf-8") for file in data if file.is_file()).strip(),
        results=results,
        percent=lambda fraction: f"{100 * fraction:.1f}",
    )
    (output / "README.md").write_text(card, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path)
    parser.add_argument("output", type=Path, help="is replaced")
    parser.add_argument("--name", required=True)
    parser.add_argument("--data", type=Path, nargs="+", required=True, help="Markdown on the data")
    parser.add_argument("--tests", type=Path, nargs="+", required=True, help="charters to score")
    parser.add_argument("--benchmarks", type=Path, help="a folder of benchmarks to score too")
    finish(**vars(parser.parse_args()))
