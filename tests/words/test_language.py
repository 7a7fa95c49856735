import ast
import asyncio
import re

from elf import v1 as pb
from elf_words.cards import card_text
from elf_words.language import CATALOGUES, symbols, use_language

QUEEN = pb.Card(rank=pb.RANK_QUEEN, suit=pb.SUIT_CLUBS, value=10)


async def test_readers_of_different_languages_are_served_at_once():
    all_have_chosen = asyncio.Barrier(3)

    async def reader(language, with_symbols):
        use_language(language)
        symbols.set(with_symbols)
        await all_have_chosen.wait()
        return card_text(QUEEN)

    texts = await asyncio.gather(reader("de", True), reader("en", False), reader("en", True))
    assert texts == ["D♣", "QC", "Q♣"]


def test_no_text_names_a_key_or_a_typed_command():
    trees = [ast.parse(path.read_text("utf-8")) for path in CATALOGUES.parent.glob("*.py")]
    texts = [n.value for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Constant)]
    assert "The game begins." in texts
    keys = re.compile(r"\b(Enter|Esc|Tab|PgUp|[Pp]ress)\b|[←→↑↓]| /[a-z]")
    assert [text for text in texts if isinstance(text, str) and keys.search(text)] == []
