"""Libraries that the base install leaves out."""

import sys
from importlib.util import find_spec

_MODULES = {
    "cluster": ("distributed",),
    "plot": ("matplotlib",),
    "rl": ("gymnasium", "numba", "pettingzoo"),
    "train": ("numba", "jax", "optax", "threadpoolctl"),
}


def need_extra(extra: str, purpose: str) -> None:
    """Raises ImportError with the install command if the extra is missing."""
    if not all(map(find_spec, _MODULES[extra])):
        # This Python's pip knows the project. Another would look for its name in a registry.
        command = f'{sys.executable} -m pip install "elf-steine[{extra}]"'
        raise ImportError(f'{purpose} needs the extra "{extra}". Install it: {command}')
