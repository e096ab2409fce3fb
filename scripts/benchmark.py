"""Time pipelines beside their peers on the same charters, each in a process of its own.

The peers have their default settings and untrained heads, so this compares speed alone.
"""

import argparse
import gc
import multiprocessing
import random
import resource
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import spacy

import chartula
from chartula import formats
from chartula.labels import LABELS

Tag = Callable[[list[str]], Iterable[Any]]
BASE, LARGE = "FacebookAI/xlm-roberta-base", "FacebookAI/xlm-roberta-large"


def ours(model: str | None) -> Tag:
    return chartula.load(model).pipe


def ours_one_by_one(model: str | None) -> Tag:
    return partial(map, chartula.load(model))


def _with_labels(nlp: spacy.Language, component: Any) -> spacy.Language:
    for label in LABELS:
        component.add_label(label)
    nlp.initialize()
    return nlp


def stock_ner() -> Tag:
    nlp = spacy.blank("xx")
    return _with_labels(nlp, nlp.add_pipe("ner")).pipe


def stock_spancat(encoder: str) -> Tag:
    nlp = spacy.blank("xx")
    nlp.add_pipe("transformer", config={"model": {"name": encoder}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    config = {
        "suggester": {"@misc": "spacy.ngram_range_suggester.v1", "min_size": 1, "max_size": 80},
        "model": {"tok2vec": listener},
        "threshold": 1.0,  # or the untrained head would spend its time storing every span
    }
    # A larger batch would not fit in memory.
    return partial(_with_labels(nlp, nlp.add_pipe("spancat", config=config)).pipe, batch_size=1)


def hugging_face(encoder: str) -> Tag:
    import transformers

    transformers.logging.set_verbosity_error()
    return transformers.pipeline(  # type: ignore[call-overload]
        "token-classification", model=encoder, aggregation_strategy="simple", stride=48
    )


def _measure(make: Callable[[], Tag], texts: list[str]) -> tuple[float, float]:
    """Words a second on texts that the system has not seen, and peak gigabytes."""
    tag = make()
    list(tag(["In nomine Domini. Ego Hugo dedi ecclesie vineam unam."]))
    gc.collect()  # the first pass over all that was imported belongs to start-up
    start = time.perf_counter()
    for _ in tag(texts):
        pass
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return sum(len(text.split()) for text in texts) / seconds, peak


def compare(systems: dict[str, Callable[[], Tag]], texts: list[str], runs: int) -> None:
    """Prints each system's median run. Runs take turns, so that a slow spell hits all alike."""
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in systems}
    context = multiprocessing.get_context("forkserver")
    for _ in range(runs):
        for name, make in systems.items():
            with ProcessPoolExecutor(1, context) as process:
                results[name].append(process.submit(_measure, make, texts).result())
    medians = {name: sorted(rows)[runs // 2] for name, rows in results.items()}
    first = next(iter(medians.values()))[0]
    print(f"\n{len(texts)} charters, {sum(len(text.split()) for text in texts):,} words\n")
    print("| system | words/s | the first is faster by | peak memory, GB |\n|---|---|---|---|")
    for name, (speed, peak) in medians.items():
        print(f"| {name} | {speed:,.0f} | {first / speed:.3g}× | {peak:.2f} |", flush=True)


def main(charters: str, model: str | None, transformer: str | None, slow_charters: int) -> None:
    texts = [doc.text for doc in formats.read(charters)]
    light = model or "bundled"
    compare(
        {
            f"{light}, nlp.pipe": partial(ours, model),
            f"{light}, nlp(text)": partial(ours_one_by_one, model),
            "stock CNN ner": stock_ner,
        },
        texts,
        runs=5,
    )
    if not transformer:
        return
    compare(
        {
            light: partial(ours, model),
            transformer: partial(ours, transformer),
            "Hugging Face pipeline, xlm-roberta-base": partial(hugging_face, BASE),
            "Hugging Face pipeline, xlm-roberta-large": partial(hugging_face, LARGE),
        },
        texts,
        runs=1,
    )
    compare(
        {
            transformer: partial(ours, transformer),
            "stock spancat, width 80, xlm-roberta-base": partial(stock_spancat, BASE),
        },
        random.Random(0).sample(texts, min(slow_charters, len(texts))),
        runs=1,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charters")
    parser.add_argument("--model", help="a light pipeline (default: the bundled one)")
    parser.add_argument("--transformer", help="a pipeline on xlm-roberta-base: adds its peers")
    parser.add_argument("--slow-charters", type=int, default=16, help="how many spancat gets")
    main(**vars(parser.parse_args()))
