"""A BERT sentence encoder on NumPy alone, so that understanding clues needs no PyTorch."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from dixit_bots.vectors import Vectors, unit

_MOST_TOKENS = 128
_ATTENTION = ("query", "key", "value")


class Bert:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
            raise ValueError(f"{folder} does not hold a BERT model")
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._weights = _mapped(folder / "model.safetensors")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def read(self, texts: Sequence[str]) -> Vectors:
        """A row for each. They go through end to end, each attending only to itself."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        starts = np.cumsum([len(ids) for ids in tokens])[:-1].tolist()
        places = np.concatenate([np.arange(len(ids)) for ids in tokens])
        x = self._weights["embeddings.word_embeddings.weight"][np.concatenate(tokens)]
        x += self._weights["embeddings.position_embeddings.weight"][places]
        x += self._weights["embeddings.token_type_embeddings.weight"][0]
        x = self._norm("embeddings", x)
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            parts = [self._linear(f"{layer}.attention.self.{part}", x) for part in _ATTENTION]
            mixed = np.concatenate([*map(self._attend, np.split(np.stack(parts), starts, axis=1))])
            x = self._add(f"{layer}.attention.output", x, mixed)
            wide = _gelu(self._linear(f"{layer}.intermediate.dense", x))
            x = self._add(f"{layer}.output", x, wide)
        return unit(np.stack([text.mean(axis=0) for text in np.split(x, starts)]))

    def _attend(self, parts: Vectors) -> Vectors:
        length = parts.shape[1]
        query, key, value = parts.reshape(3, length, self._heads, -1).swapaxes(1, 2)
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Vectors = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(0, 1).reshape(length, -1)

    def _add(self, name: str, x: Vectors, change: Vectors) -> Vectors:
        return self._norm(name, x + self._linear(f"{name}.dense", change))

    def _linear(self, name: str, x: Vectors) -> Vectors:
        product: Vectors = (self._weights[f"{name}.weight"] @ x.T).T
        return product + self._weights[f"{name}.bias"]

    def _norm(self, name: str, x: Vectors) -> Vectors:
        x = x - x.mean(axis=-1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=-1, keepdims=True) + self._epsilon)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normed: Vectors = x * scale + shift
        return normed


def _gelu(x: Vectors) -> Vectors:
    """NumPy has no erf, so this is the usual approximation."""
    result: Vectors = 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return result


def _mapped(path: Path) -> dict[str, Vectors]:
    """A safetensors file, left on the disk: most of it is rows for words that nobody will say."""
    data = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name: data[start:][slice(*entry["data_offsets"])].view(np.float32).reshape(entry["shape"])
        for name, entry in json.loads(data[8:start].tobytes()).items()
        if entry.get("dtype") == "F32"
    }
