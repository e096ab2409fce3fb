from itertools import pairwise, product

import pytest
import torch

from chartula.nn import chain


def every_path(emissions, transitions):
    """The plain reference: each sequence of one text, with its probability."""
    paths = list(product(range(3), repeat=len(emissions)))
    scores = [
        sum(transitions[a, b] + emissions[i, b] for i, (a, b) in enumerate(pairwise((0, *path))))
        for path in paths
    ]
    return dict(zip(paths, torch.stack(scores).softmax(0), strict=True))


@pytest.mark.parametrize("lengths", [[1], [5], [2, 1, 4], [3, 3]])
def test_texts_end_to_end_equal_all_paths_of_each(lengths):
    torch.manual_seed(sum(lengths))
    emissions, transitions = torch.randn(sum(lengths), 3), torch.randn(3, 3)
    transitions[0, 2] = chain.FORBIDDEN
    is_first = torch.cat([torch.arange(length) == 0 for length in lengths])
    steps = chain.step_scores(emissions, transitions, is_first)
    tags, probabilities = chain.best_tags(steps)

    texts = [every_path(text, transitions) for text in emissions.split(lengths)]
    best = [max(paths, key=paths.get) for paths in texts]
    assert tags.tolist() == [tag for path in best for tag in path]
    marginals = [
        sum(p for other, p in paths.items() if other[i] == tag).item()
        for paths, path in zip(texts, best, strict=True)
        for i, tag in enumerate(path)
    ]
    assert probabilities.tolist() == pytest.approx(marginals, abs=1e-5)
    loss = -sum(paths[path].log().item() for paths, path in zip(texts, best, strict=True))
    assert chain.negative_log_likelihood(steps, tags).item() == pytest.approx(loss, abs=1e-4)
