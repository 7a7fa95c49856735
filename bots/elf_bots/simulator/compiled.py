"""Has Numba compile the simulator's plain functions, and keeps the result on disk."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, register_jitable

from elf_bots.simulator import actions, memory, observation, rules, secrets

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing here allocates. Without Numba's runtime, no array's references are counted.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"nnan", "nsz"},
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_SIMULATOR = sha256(b"".join(map(Path.read_bytes, _SOURCES))).hexdigest()[:12]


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
    compiled = njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder can be written, so each process compiles for itself.
        compiled.enable_caching()
    return cast(Function, compiled)


@intrinsic  # type: ignore[untyped-decorator]
def fetch_soon(_: Any, record: Any, offset: Any) -> Any:
    """Tells the processor to load that byte of the record into its cache, without waiting."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        byte, number = builder.gep(arguments[0], [ir.IntType(32)(0), arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte.type, number, number, number])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [byte.type], kind)
        builder.call(prefetch, [byte, number(0), number(3), number(1)])  # To read, near, data.

    return types.void(record, offset), write


for _module in actions, memory, observation, rules, secrets:
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            callable_from_kernels(_function)
