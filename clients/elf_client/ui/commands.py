"""The one table of commands. It feeds the keys, the key bar, help, completion and plain mode."""

from collections.abc import Iterable
from typing import NamedTuple

from elf_words.language import N_, _


class Command(NamedTuple):
    name: str  # Typed after a slash, in English or as translated.
    keys: tuple[str, ...]  # The same in every language. The first is the one to show.
    label: str
    help: str
    argument: str = ""
    answers: bool = False  # It selects a move, so the question must be on screen.
    social: bool = False  # In a pipe it is run as soon as it is read, with or without a question.
    screen_only: bool = False  # Plain mode has no need of it.
    unlisted: bool = False  # The key bar has no room for it. Help names it.

    @property
    def typed(self) -> str:
        return "/" + _(self.name).lower()


# fmt: off
COMMANDS = (
    Command(N_("accept"), ("y", "j"), N_("accept"), N_("Accept an offer that is open to you."),
            N_("NUMBER")),
    Command(N_("decline"), ("n",), N_("decline"), N_("Say no to an offer."), N_("NUMBER")),
    Command(N_("pass"), ("p",), N_("pass"), N_("Play no card now."), answers=True),
    Command(N_("out"), ("s",), N_("stay out"), N_("Pass for the rest of this duel."),
            answers=True),
    Command(N_("in"), ("escape",), N_("join in again"), N_("Stop passing in this duel.")),
    Command(N_("keep"), ("k",), N_("keep all"), N_("Deal all the cards to yourself."),
            answers=True),
    Command(N_("even"), ("e",), N_("share evenly"), N_("Deal the cards evenly."), answers=True),
    Command(N_("offer"), ("o",), N_("offer"),
            N_("Choose among likely offers, or withdraw one."), N_("NUMBER")),
    Command(N_("hint"), ("i",), N_("hint"),
            N_("Against bots: select what the expert bot would do, and say why."), answers=True),
    Command(N_("skip"), ("space",), N_("skip ahead"),
            N_("Show the other players' moves at once."), screen_only=True),
    Command(N_("unready"), ("u",), N_("not ready"), N_("Take back that you are ready.")),
    Command(N_("bot"), ("b", "+"), N_("add bot"), N_("Add a bot to the waiting table.")),
    Command(N_("unbot"), ("x", "-"), N_("remove bot"), N_("Remove the last of your bots.")),
    Command(N_("level"), ("l",), N_("bot level"), N_("Make your bots easy, normal or hard."),
            N_("LEVEL")),
    Command(N_("rules"), ("c",), N_("change rules"),
            N_("Change the house rules of the waiting table.")),
    Command(N_("rematch"), ("r",), N_("rematch"), N_("After the result: join the next game.")),
    Command(N_("review"), ("e",), N_("review"),
            N_("After the result: your chance of winning, and your costliest decisions.")),
    Command(N_("replay"), ("v",), N_("view replay"),
            N_("After the result: go through the game with all hands open.")),
    Command(N_("autoplay"), ("space",), N_("autoplay"), N_("In a replay: let it play by itself.")),
    Command(N_("predictions"), ("p",), N_("predictions"),
            N_("In a replay: show everyone's prediction.")),
    Command(N_("chart"), ("c",), N_("chart"), N_("In a replay: each error, round by round.")),
    Command(N_("say"), ("t",), N_("talk"), N_("Talk to the table."), N_("TEXT"), social=True),
    Command(N_("reply"), ("r",), N_("reply"), N_("Answer the last whisper to you."), N_("TEXT"),
            social=True),
    Command(N_("history"), ("g",), N_("who gave what"),
            N_("Show who gave stones to whom, who robbed whom and who backed whom.")),
    Command(N_("whisper"), ("w",), N_("whisper"),
            N_("Whisper to one player. The others see that you did."), N_("NAME TEXT"),
            social=True),
    Command(N_("hurry"), ("h",), N_("hurry"),
            N_("Start a countdown for whoever the table is waiting for."), social=True),
    Command(N_("vote"), ("v",), N_("vote"),
            N_("Go on without someone who is away, let someone back in, or remove a player."),
            unlisted=True),
    Command(N_("sit"), ("s",), N_("ask for a seat"),
            N_("As a watcher: take a free seat, or one in the next game.")),
    Command(N_("players"), ("tab",), N_("more players"),
            N_("Show more of the players, with their stones and cards.")),
    Command(N_("log"), ("pageup",), N_("log"), N_("Go back in the log.")),
    Command(N_("back"), ("escape",), N_("back"), N_("Go back a page.")),
    Command(N_("help"), ("?", "f1"), N_("help"), N_("Show the keys and the rules.")),
    Command(N_("quit"), ("q",), N_("quit"), N_("Quit. Your seat in a running game is kept.")),
)
# fmt: on

_KEY_NAMES = {"space": N_("Space"), "pageup": N_("PgUp"), "escape": "Esc", "tab": "Tab"}


def key_name(key: str) -> str:
    return _(_KEY_NAMES[key]) if key in _KEY_NAMES else key.upper()


def command_for_key(key: str, among: Iterable[Command] = COMMANDS) -> Command | None:
    return next((command for command in among if key.lower() in command.keys), None)


def read_command(text: str, likely: Iterable[Command] = ()) -> tuple[Command | None, str]:
    """Reads "/whisper ann hi" or "/w ann hi". Some share a key, so the `likely` come first."""
    word, _space, argument = text.strip().removeprefix("/").partition(" ")
    for command in (*likely, *COMMANDS):
        letters = [key for key in command.keys if len(key) == 1]
        if word.casefold() in (command.name, command.typed[1:], *letters):
            return command, argument.strip()
    return None, ""
