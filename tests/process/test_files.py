import pytest

from elf_process.files import replacing, write_whole


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_whole(path := tmp_path / "file", "old\n")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("ne")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old\n")


def test_an_error_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as failed:
        write_whole(path := tmp_path / "missing" / "file", "")
    assert failed.value.filename == str(path)
