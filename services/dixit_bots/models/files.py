"""Finding a model's files, in a folder or on the Hugging Face hub."""

from hashlib import sha256
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from huggingface_hub.utils.tqdm import disable_progress_bars

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_SAMPLES = 256


def fetch(source: str) -> Path:
    """The folder that holds them."""
    folder = Path(source).expanduser()
    if folder.is_dir() or folder.is_absolute() or source.startswith("."):
        for name in _FILES:
            if not (folder / name).is_file():
                raise FileNotFoundError(f"the folder {folder} has no {name}")
        return folder
    disable_progress_bars()
    model, _, revision = source.partition("@")
    for name in _FILES:
        try:
            # A copy that was fetched once is used without asking the hub again.
            found = hf_hub_download(model, name, revision=revision or None, local_files_only=True)
        except EntryNotFoundError:
            found = hf_hub_download(model, name, revision=revision or None)
        folder = Path(found).parent
        revision = folder.name
    return folder


def fingerprint(folder: Path) -> str:
    """The same for copies of one model. It samples the weights, which may be gigabytes."""
    path, digest = folder / "model.safetensors", sha256()
    size = path.stat().st_size
    with path.open("rb") as weights:
        for sample in range(_SAMPLES):
            weights.seek(sample * size // _SAMPLES)
            digest.update(weights.read(1024))
    return digest.hexdigest()[:16]
