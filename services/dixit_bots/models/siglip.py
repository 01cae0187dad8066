"""SigLIP 2, which places pictures and texts in one space. Only this needs the extra `vision`."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from tokenizers import Tokenizer
from transformers import SiglipModel, logging

from dixit_bots.vectors import Vectors, unit


class Siglip:
    def __init__(self, folder: Path) -> None:
        # The other cores belong to the games.
        torch.set_num_threads(1)
        # Its progress bar, and warnings about unused settings, would land in the host's log.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self._model = SiglipModel.from_pretrained(folder).eval()
        # It was trained on texts in lower case, all padded to one length.
        length = self._model.config.text_config.max_position_embeddings
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(length)
        self._tokenizer.enable_padding(length=length, pad_id=self._tokenizer.token_to_id("<pad>"))

    def read(self, texts: Sequence[str]) -> Vectors:
        tokens = torch.tensor([self._tokenizer.encode(text.lower()).ids for text in texts])
        with torch.inference_mode():
            return unit(self._model.text_model(tokens).pooler_output.numpy())

    def look(self, webp: bytes) -> Vectors:
        side = self._model.config.vision_config.image_size
        with Image.open(BytesIO(webp), formats=["WEBP"]) as picture:
            small = picture.convert("RGB").resize((side, side), Image.Resampling.BILINEAR)
        pixels = torch.tensor(np.asarray(small, np.float32) / 127.5 - 1).permute(2, 0, 1)
        with torch.inference_mode():
            return unit(self._model.vision_model(pixels[None]).pooler_output[0].numpy())
