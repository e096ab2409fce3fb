"""How a torch module lives in a thinc model: built late, trained and stored."""

from collections.abc import Callable
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import PyTorchShim, get_torch_default_device

from chartula.errors import InputError

FORMAT_VERSION = 1


class TorchShim(PyTorchShim):
    """Holds `make(**cfg)`, where `cfg` is what only the training data or a download can tell.

    Weights are stored as safetensors in half precision: half the size, and no pickle.
    """

    def __init__(self, make: Callable[..., torch.nn.Module]) -> None:
        super().__init__(None)
        self.make = make

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def module(self) -> Any:
        if self._model is None:
            raise ValueError("This component has no weights: load a trained pipeline, or train it.")
        return self._model

    def build(self, **cfg: Any) -> None:
        self.cfg = cfg
        self._model = self.make(**cfg).to(get_torch_default_device())

    def set_training(self, training: bool) -> Any:
        """The module, in the given mode."""
        return self.module if self.module.training == training else self.module.train(training)

    def to_bytes(self) -> bytes:
        weights = None
        if self.is_built:
            weights = safetensors.torch.save(
                {
                    name: (tensor.half() if tensor.is_floating_point() else tensor).cpu()
                    for name, tensor in self.module.state_dict().items()
                }
            )
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "cfg": self.cfg, "weights": weights})

    def from_bytes(self, bytes_data: bytes) -> "TorchShim":
        stored: Any = srsly.msgpack_loads(bytes_data)
        if stored["format"] > FORMAT_VERSION:
            raise InputError("this pipeline was saved by a later chartula: upgrade chartula")
        if stored["weights"] is not None:
            weights = safetensors.torch.load(stored.pop("weights"))
            self.build(**stored["cfg"])
            # Assigned, not copied, and converted one by one: a transformer is never there twice.
            for name, empty in self.module.state_dict().items():
                weights[name] = weights[name].to(empty)
            self.module.load_state_dict(weights, assign=True)
        return self
