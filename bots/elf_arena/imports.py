"""Gives each player's code imports of its own, so that two can each have a `helper.py`.

They share one process, because a process for each seat would cost more than the game.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from types import ModuleType


class Imports:
    """Between `enter` and `leave`, the player's modules, `sys.path` and folder are in force."""

    def __init__(self, folder: str) -> None:
        self.modules: dict[str, ModuleType] = {}
        self._folder = folder and os.path.abspath(folder)
        self._home = os.getcwd()
        self._shared_path, self._path = sys.path, sys.path.copy()
        self._shared = {name.partition(".")[0] for name in sys.modules}
        self._count = 0

    def enter(self) -> None:
        sys.modules.update(self.modules)
        self._count = len(sys.modules)
        sys.path = self._path
        if self._folder:
            os.chdir(self._folder)

    def leave(self) -> None:
        if len(sys.modules) != self._count:
            self._sort_new_modules()
        for name in self.modules:
            sys.modules.pop(name, None)
        self._path, sys.path = sys.path, self._shared_path
        if self._folder:
            os.chdir(self._home)

    def _sort_new_modules(self) -> None:
        """A package is shared if it is installed, or if it is compiled and so loads only once."""
        packages: dict[str, dict[str, ModuleType]] = {}
        for name, module in list(sys.modules.items()):
            if (top := name.partition(".")[0]) not in self._shared:
                packages.setdefault(top, {})[name] = module
        for top, modules in packages.items():
            files = [file_of(module) for module in modules.values()]
            compiled = any(file.endswith(tuple(EXTENSION_SUFFIXES)) for file in files)
            if compiled or self._is_installed(modules.get(top)):
                self._shared.add(top)
            else:
                self.modules |= modules

    def _is_installed(self, module: ModuleType | None) -> bool:
        file = file_of(module)
        if file and os.path.basename(file) != "__init__.py":
            return os.path.dirname(file) in self._shared_path
        places = getattr(module, "__dict__", {}).get("__path__", ())
        return all(os.path.dirname(place) in self._shared_path for place in places)


def file_of(module: ModuleType | None) -> str:
    return getattr(module, "__dict__", {}).get("__file__") or ""  # A module's getattr can import.
