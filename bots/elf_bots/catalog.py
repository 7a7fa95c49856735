"""Finds a strategy by the name that a user typed."""

import importlib
import importlib.machinery
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType

from elf_bots.fault import describe_error
from elf_bots.strategy import Strategy

BUILT_IN = {
    "random": "elf_bots.strategies.random_play:RandomPlay",
    "steady": "elf_bots.strategies.steady:Steady",
    "easy": "elf_bots.strategies.easy:Easy",
    "expert": "elf_bots.strategies.expert:Expert",
}
STRONGEST = "expert"
COMMAND_PREFIX = "cmd:"
FORMS = f"{', '.join(BUILT_IN)}, module:Class, FILE.py, FILE.py:Class or a folder with bot.py"


def load_strategy(name: str) -> type[Strategy]:
    """Takes any of `FORMS`, a folder after `enter_folder`. Raises ValueError with a sentence."""
    path, class_name = as_file(name)
    module_name = path.name if path else ""
    if not path:
        module_name, _, class_name = BUILT_IN.get(name, name).partition(":")
        module_name = module_name.removesuffix(".py")
        if not class_name or not all(part.isidentifier() for part in module_name.split(".")):
            raise ValueError(f"There is no strategy {name!r}. Use {FORMS}.")
    home = str(path.parent.absolute()) if path else os.getcwd()  # Where `python FILE` would look.
    if name not in BUILT_IN and home not in sys.path:
        sys.path.insert(0, home)
    try:
        module = _import_file(path) if path else importlib.import_module(module_name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        missing = isinstance(error, ModuleNotFoundError) and f"{error.name}."
        if not path and missing and f"{module_name}.".startswith(missing):
            raise ValueError(
                f"There is no module {module_name}, in the current folder or installed."
            ) from None
        advice = " Save it as UTF-8." if path and not _is_utf_8(path) else ""
        raise ValueError(
            f"Importing {module_name} raised {describe_error(error)}{advice}"
        ) from None
    kind = getattr(module, class_name, None) if class_name else _only_strategy(module, module_name)
    if kind is None:
        where = getattr(module, "__file__", None) or module_name
        raise ValueError(f"There is no class {class_name!r} in {where}.")
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise ValueError(f"{name} is not a strategy. Make it a subclass of elf_bots.Strategy.")
    return kind


def as_file(name: str) -> tuple[Path | None, str]:
    """The file and the class of FILE.py or FILE.py:Class, if there is such a file."""
    for file, class_name in ((name, ""), name.rpartition(":")[::2]):
        if file.lower().endswith(".py") and os.path.isfile(file := os.path.expanduser(file)):
            return Path(file), class_name
    return None, ""


def bot_in(folder: Path) -> Path:
    """Its bot.py or its run. An archive often unpacks into a folder more, so it looks there too."""
    for pattern in ("*", "[!._]*/*"):
        found = [path for path in folder.glob(pattern) if path.name.lower() in ("bot.py", "run")]
        found = sorted(filter(Path.is_file, found), key=lambda path: path.name.lower())
        for path in found:
            if not path.resolve().is_relative_to(folder.resolve()):
                raise ValueError(f"{path} is a link that leads out of the folder.")
        if len({path.parent for path in found}) == 1:
            # A starter has both, and its bot.py is a program.
            return found[0] if _mentions_elf_bots(found[0]) else found[-1]
    raise ValueError(f"{folder} has no bot.py and no executable called run.")


def enter_folder(name: str) -> str:
    """If `name` is a bot's folder, this process works there. Gives the strategy or the command."""
    if name in BUILT_IN or not os.path.isdir(folder := os.path.expanduser(name)):
        return name
    os.chdir((bot := bot_in(Path(folder))).parent)
    return as_player(bot)


def as_player(bot: Path) -> str:
    """How that file of `bot_in` is run, in its own folder."""
    return bot.name if bot.suffix else f"{COMMAND_PREFIX}./{bot.name}"


def _import_file(path: Path) -> ModuleType:
    path = path.absolute()
    name = path.stem.replace(".", "_")
    if (earlier := sys.modules.get(name)) and getattr(earlier, "__file__", "") == str(path):
        return earlier
    if earlier or name in sys.stdlib_module_names:
        name = f"strategy_{name}"
    # As a package, so that `from . import helper` works as `import helper` does.
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(
        name, path, loader=loader, submodule_search_locations=[str(path.parent)]
    )
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _mentions_elf_bots(path: Path) -> bool:
    with path.open("rb") as file:
        return b"elf_bots" in file.read(2**24)


def _is_utf_8(path: Path) -> bool:
    return "\ufffd" not in path.read_text("utf-8", "replace")


def _only_strategy(module: ModuleType, file: str) -> type[Strategy]:
    """Its own come before those that it imports, and a base class of another does not count."""
    kinds = {
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Strategy)
        if not kind.__module__.startswith("elf_bots.") or kind.__module__ == module.__name__
    }
    kinds = {kind for kind in kinds if kind.__module__ == module.__name__} or kinds
    kinds -= {base for kind in kinds for base in kind.__mro__[1:]}
    if not kinds:
        raise ValueError(f"{file} has no subclass of elf_bots.Strategy.")
    if len(kinds) > 1:
        names = sorted(kind.__name__ for kind in kinds)
        raise ValueError(
            f"{file} has several strategies: {', '.join(names)}. Name one, as in {file}:{names[0]}."
        )
    return kinds.pop()
