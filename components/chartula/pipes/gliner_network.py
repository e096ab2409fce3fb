"""A GLiNER model with its prompts, read in windows that never overflow its encoder."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from gliner import GLiNER
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import get_torch_default_device

from chartula.errors import InputError
from chartula.labels import SELF_NESTING
from chartula.nn.decoding import Scored, well_formed
from chartula.nn.kernels import bfloat16_where_fast
from chartula.nn.windows import windows

BATCH = 4  # windows; each holds a vector for every span
LONGEST_WORD = 30  # characters; GLiNER reads a word from its first piece
SMALLEST_WINDOW = 64


class Passage(NamedTuple):
    """A window of one Doc. The arrays have an entry for each word."""

    words: list[str]
    tokens: np.ndarray  # index in the Doc
    pieces: np.ndarray  # position of the first piece
    core: tuple[int, int]  # it answers for the spans whose middle piece lies here


@torch.no_grad()
def _start_from_no(model: Any) -> None:
    """Lowers every logit of a new model by 7, through one dimension of the dot product.

    Almost no span is an entity. GLiNER has no bias to say so, and stalls for epochs learning it.
    """
    model.span_rep_layer.span_rep_layer.out_project[-1].bias[0] = 7**0.5
    model.prompt_rep_layer[-1].bias[0] = -(7**0.5)


class Network:
    def __init__(
        self,
        source: str | dict[str, Any],
        prompts: Mapping[str, str],
        *,
        window: int,
        max_width: int | None,
    ) -> None:
        """`source` is a checkpoint's name or folder, or the config of a new model."""
        make = GLiNER.from_pretrained if isinstance(source, str) else GLiNER.from_config
        try:
            self.model = make(source, max_width=max_width).to(get_torch_default_device())
        except OSError as error:
            name = source if isinstance(source, str) else source.get("model_name")
            raise InputError(f"cannot load {name} from a folder or the hub: {error}") from error
        config = self.model.config
        if not config.span_mode.startswith("marker"):
            raise InputError(f"expected a GLiNER with a marker span_mode, not {config.span_mode}")
        if not isinstance(source, str):
            _start_from_no(self.model.model)
        self.max_width: int = config.max_width
        self.prompts = prompts
        self.tokenizer = self.model.data_processor.transformer_tokenizer
        self.collate = self.model.create_collator()
        self.groups, room = self._label_groups()
        self.window = min(window, room, config.max_len)
        if self.window < SMALLEST_WINDOW:
            raise InputError(
                f"GLiNER has room for {self.window} pieces of text, and needs {SMALLEST_WINDOW}: "
                "widen the window or shorten the longest description"
            )

    def _count_pieces(self, words: list[str]) -> list[int]:
        # Each as a word of a split text, which is how GLiNER passes them.
        split = [[word] for word in words]
        encoded = self.tokenizer(split, is_split_into_words=True, add_special_tokens=False)
        return [len(ids) for ids in encoded["input_ids"]]

    def _label_groups(self) -> tuple[list[list[str]], int]:
        """The labels to ask for together, and the pieces that their prompts leave for text.

        A uni-encoder reads prompts and text as one input, and would cut the text silently.
        """
        limit = self.tokenizer.model_max_length - self.tokenizer.num_special_tokens_to_add() - 1
        if getattr(self.model.config, "labels_encoder", None):
            return [list(self.prompts)], limit
        groups: list[list[str]] = [[]]
        lengths = [0]
        counts = self._count_pieces(list(self.prompts.values()))
        for label, count in zip(self.prompts, counts, strict=True):
            if groups[-1] and lengths[-1] + count + 1 > 0.4 * min(limit, 2048):
                groups.append([])
                lengths.append(0)
            groups[-1].append(label)
            lengths[-1] += count + 1  # with its marker
        return groups, limit - max(lengths)

    def passages(self, doc: Doc) -> Iterator[Passage]:
        words = {token.i: token.text[:LONGEST_WORD] for token in doc if not token.is_space}
        counts = np.array(self._count_pieces(list(words.values())) if words else [], dtype=int)
        # A word of no pieces, such as a control character, would shift all the later ones.
        tokens, counts = np.array(list(words), dtype=int)[counts > 0], counts[counts > 0]
        pieces = np.cumsum(counts) - counts
        room = max(self.window - counts.max(initial=0), 4)  # the last word may reach past the end
        context = min(room // 4, self.max_width + 16)
        for window in windows(counts.sum(), size=room - 2 * context, context=context):
            part = slice(*np.searchsorted(pieces, [window.start, window.end]))
            if texts := [words[index] for index in tokens[part].tolist()]:
                yield Passage(texts, tokens[part], pieces[part], window[1:3])

    def logits(
        self, passages: Sequence[Passage], labels: list[str]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits (passage, first word, width - 1, label), and which of those spans exist."""
        inputs = [{"tokenized_text": passage.words, "ner": None} for passage in passages]
        batch = self.collate(inputs, entity_types=[self.prompts[label] for label in labels])
        device = self.model.device
        batch = {k: v.to(device) if torch.is_tensor(v) else v for k, v in batch.items()}
        with bfloat16_where_fast(device):
            logits = self.model(**batch).logits.float()
        return logits, batch["span_mask"].view(logits.shape[:3])

    @torch.no_grad()
    def predict(self, docs: Sequence[Doc], threshold: float) -> list[list[Scored]]:
        self.model.eval()
        found: list[list[Scored]] = [[] for _ in docs]
        work = [(i, passage) for i, doc in enumerate(docs) for passage in self.passages(doc)]
        work.sort(key=lambda item: len(item[1].words))  # less padding
        for batch in minibatch(work, BATCH):
            for labels in self.groups:
                logits, exists = self.logits([passage for _, passage in batch], labels)
                scores = logits.sigmoid()
                hits = (scores >= threshold) & exists[..., None]
                for (row, first, extra, label), score in zip(
                    hits.nonzero().tolist(), scores[hits].tolist(), strict=True
                ):
                    index, (_, tokens, pieces, core) = batch[row]
                    if core[0] <= (pieces[first] + pieces[first + extra]) // 2 < core[1]:
                        start, end = int(tokens[first]), int(tokens[first + extra]) + 1
                        found[index].append(Scored(start, end, labels[label], score))
        return [well_formed(f, len(doc), SELF_NESTING) for f, doc in zip(found, docs, strict=True)]
