"""Finding and running a sentence-embedding model. Only this and `meaning` need the extra."""

import os
from pathlib import Path

# Read as ONNX Runtime starts. Otherwise it reports to Microsoft, under an id for the device.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from huggingface_hub.utils.tqdm import disable_progress_bars
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vector = NDArray[np.float32]

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 128


def _find(source: str, *names: str) -> Path:
    folder = Path(source).expanduser()
    if folder.is_dir() or folder.is_absolute() or source.startswith("."):
        for name in names:
            if (folder / name).is_file():
                return folder / name
        raise FileNotFoundError(f"the folder {folder} has no {names[-1]}")
    disable_progress_bars()
    model, _, revision = source.partition("@")
    # A copy that was fetched once is used without asking the hub again.
    for cached in (True, False):
        for name in names:
            try:
                found = hf_hub_download(
                    model, name, revision=revision or None, local_files_only=cached
                )
                return Path(found)
            except EntryNotFoundError as error:
                missing = error
    raise FileNotFoundError(f"cannot fetch {names[-1]} of {source}: {missing}")


class Model:
    @staticmethod
    def fetch(source: str) -> tuple[Path, Path]:
        """The weights and the tokenizer, from a folder or by a name on the Hugging Face hub."""
        return _find(source, *_WEIGHTS), _find(source, _TOKENIZER)

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        # The other cores belong to the games.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def embed(self, text: str) -> Vector:
        """One text at a time: in a batch, a quantised model's answer depends on the others."""
        tokens = self._tokenizer.encode(text)
        given = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        inputs = {name: np.array([given[name]], np.int64) for name in self._inputs}
        mean: Vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
