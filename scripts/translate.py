"""Brings the catalogues up to date with the source of all clients, and compiles them.

Run it, translate the empty entries in the .po file, and run it again. Both files are committed, so
that installing needs no tools.
"""

from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

from elf_sdk.errors import ADVICE
from elf_words.language import CATALOGUES, DOMAIN, LANGUAGES

ROOT = Path(__file__).parent.parent


def texts_in_source() -> Catalog:
    template = Catalog()
    readers = [("**.py", "python"), ("**.html", "jinja2")]
    for folder in (ROOT / "clients", ROOT / "lib"):
        found = extract.extract_from_dir(folder, readers, {"**.html": {"silent": "false"}})
        for _file, _line, text, _comments, context in found:
            template.add(text, context=context)
    for advice in ADVICE.values():  # The SDK says these in English, and the clients translate.
        template.add(advice)
    return template


def main() -> None:
    for language in sorted(set(LANGUAGES) - {"en"}):
        source = CATALOGUES / language / "LC_MESSAGES" / f"{DOMAIN}.po"
        catalogue = Catalog(language)
        if source.exists():
            with source.open("rb") as file:
                catalogue = pofile.read_po(file)
        catalogue.update(texts_in_source(), no_fuzzy_matching=True, update_creation_date=False)
        source.parent.mkdir(parents=True, exist_ok=True)
        with source.open("wb") as file:
            pofile.write_po(file, catalogue, width=100, ignore_obsolete=True)
        with source.with_suffix(".mo").open("wb") as file:
            mofile.write_mo(file, catalogue)
        missing = [message.id for message in catalogue if not message.string]
        print(f"{source}: {len(missing)} of {len(catalogue)} texts are not translated")


if __name__ == "__main__":
    main()
