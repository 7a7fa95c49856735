"""Weights on disk, as NumPy's .npz."""

from functools import cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from elf_bots.network.layers import SHAPES, Weights
from elf_process.files import replacing

FORMAT = 2
MOST_BYTES = 256 * 2**20
TRAINED = Path(__file__).parent / "trained"


def save(path: Path, arrays: Weights) -> None:
    """A run that is stopped half way through leaves the file as it was."""
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, format=FORMAT, **arrays)


def load(path: Path) -> Weights:
    """All the arrays of a file that holds the network. Raises OSError or ValueError."""
    size, arrays = 0, {}
    try:
        with ZipFile(path) as archive:
            size = sum(each.file_size for each in archive.infolist())
        if size <= MOST_BYTES:
            with np.load(path) as file:
                arrays = dict(file)
    except (ValueError, TypeError, EOFError, BadZipFile, MemoryError):  # A header can lie.
        pass
    if size > MOST_BYTES:
        raise ValueError(f"{path} unpacks to more than the {MOST_BYTES >> 20} MiB of any weights.")
    if "format" not in arrays:
        raise ValueError(f"{path} is not a file of weights, or it is damaged.")
    if (version := arrays.pop("format")) == 1:  # Its network took no notice of the evening.
        arrays["seat_by_evening"] = np.zeros(SHAPES["seat_by_evening"], np.float32)
    elif version != FORMAT:
        raise ValueError(f"{path} is from another version of Elf Steine.")
    if any(np.shape(arrays.get(name, ())) != shape for name, shape in SHAPES.items()):
        raise ValueError(f"{path} is for a network of another shape than that in layers.py.")
    return arrays


@cache
def trained(name: str) -> Weights:
    """The weights that come with the package."""
    return load(TRAINED / f"{name}.npz")


def named(name: str) -> Weights:
    """Takes a file's path, or the name of weights in the package."""
    is_ours = name in (path.stem for path in TRAINED.glob("*.npz"))
    return trained(name) if is_ours else load(Path(name))
