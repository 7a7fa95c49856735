"""The rules in short, for a player at the table."""

from elf_words.language import _
from elf_words.text import Span, Text


def rules() -> list[Text]:
    return [
        Span(_("The rules"), "strong"),
        _(
            "Stones lie in the middle, usually eleven. Everyone secretly predicts how many each "
            "player will hold at the end. The closest prediction wins, with or without stones. "
            "Each round has four steps:"
        ),
        _("1. Deal. The challenger shares out as many cards as there are stones, fairly or not."),
        _("2. Challenge. The challenger names a stone, from the middle or from any player."),
        _(
            "3. Duel. The challenger opens with a card. In turn, each player plays a card for or "
            "against the challenger, or passes, until nobody answers the last card. The first to "
            "play against is the defender. Cards count their number; all others count ten."
        ),
        _(
            "4. Award. If the sum for is higher, the challenger gives the stone to any player. "
            "If not, the defender does. Played cards go under the deck; the rest stay in hand."
        ),
        _(
            "The game ends when the middle is empty, when the deck is too short for another deal, "
            "or at the round limit. Your error is the sum of all that your prediction is off by."
        ),
        _(
            "Offers: during a round anyone may say “I do this, if you do that”. Accepted, that is "
            "a pact. Words bind nobody, but everyone sees who keeps them, and bots remember."
        ),
    ]


def tips() -> str:
    return _(
        "Tips: You can win without a stone. Whoever looks strong attracts allies, and so becomes "
        "strong. Predict well, steer the game, or best both. Hoarding cards keeps options open, "
        "but can end the game early."
    )
