"""Has Numba compile the simulator's plain functions, and keeps the result on disk."""

import inspect
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from elf_bots.extras import need_extra
from elf_bots.simulator import actions, memory, observation, position, rules, secrets

need_extra("rl", "The batch simulator", "numba")

from llvmlite import ir  # noqa: E402
from numba import njit, types  # noqa: E402
from numba.extending import intrinsic, register_jitable  # noqa: E402

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing here allocates. Without Numba's runtime, no array's references are counted.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"nnan", "nsz"},
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
_MODULES = actions, memory, observation, rules, secrets


def callable_from_kernels(function: Function) -> Function:
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


def inlined(function: Function) -> Function:
    """For one that returns records, which no compiled function can."""
    return cast(Function, njit(inline="always")(function))


def kernel(function: Function) -> Function:
    """Compiles it at its first call.

    Numba renews its cache only when the function's own file changes. So the simulator's source goes
    into the name under which the function is kept.
    """
    function.__qualname__ += f"_{_SIMULATOR}"
    return cast(Function, njit(cache=True, **_OPTIONS)(function))


@intrinsic  # type: ignore[untyped-decorator]
def fetch_soon(_: Any, record: Any, offset: Any) -> Any:
    """Tells the processor to load that byte of the record into its cache, without waiting."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        byte, number = builder.gep(arguments[0], [ir.IntType(32)(0), arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte.type, number, number, number])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [byte.type], kind)
        builder.call(prefetch, [byte, number(0), number(3), number(1)])  # To read, near, data.

    return types.void(record, offset), write


def _source(module: ModuleType) -> bytes:
    return Path(inspect.getfile(module)).read_bytes()


_SIMULATOR = sha256(b"".join(map(_source, (position, *_MODULES)))).hexdigest()[:12]
for _module in _MODULES:
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            callable_from_kernels(_function)
