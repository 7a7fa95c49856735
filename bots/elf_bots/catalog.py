"""Finds a strategy by the name that a user typed."""

import importlib
import os
import sys

from elf_bots.fault import describe_error
from elf_bots.strategy import Strategy

BUILT_IN = {
    "random": "elf_bots.strategies.random_play:RandomPlay",
    "steady": "elf_bots.strategies.steady:Steady",
    "easy": "elf_bots.strategies.easy:Easy",
    "expert": "elf_bots.strategies.expert:Expert",
}
STRONGEST = "expert"


def load_strategy(name: str) -> type[Strategy]:
    """Takes a built-in name or `module:Class`. Raises ValueError with a sentence for the user."""
    module_name, _, class_name = BUILT_IN.get(name, name).partition(":")
    module_name = module_name.removesuffix(".py")
    if not class_name or not all(part.isidentifier() for part in module_name.split(".")):
        raise ValueError(
            f"There is no strategy {name!r}. Use {', '.join(BUILT_IN)}, or module:Class for the "
            "class Class in module.py, in the current folder or installed."
        )
    if name not in BUILT_IN and os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())  # Where `python module.py` would look.
    try:
        module = importlib.import_module(module_name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            raise ValueError(
                f"There is no module {module_name}, in the current folder or installed."
            ) from None
        raise ValueError(f"Importing {module_name} raised {describe_error(error)}") from None
    kind = getattr(module, class_name, None)
    if kind is None:
        where = getattr(module, "__file__", None) or module_name
        raise ValueError(f"There is no class {class_name!r} in {where}.")
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise ValueError(f"{name} is not a strategy. Make it a subclass of elf_bots.Strategy.")
    return kind
