"""Where the terminal keeps its files."""

from pathlib import Path

from elf_process import files


def data_folder() -> Path:
    """Raises OSError for an account without a home folder."""
    return files.data_folder("client")
