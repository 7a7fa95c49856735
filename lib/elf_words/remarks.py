"""The stock phrases of the chat. A bot sends the English, and each viewer reads their own."""

from elf import v1 as pb
from elf_words.language import N_, _

REMARKS = {
    pb.REMARK_I_AM_LOYAL: N_("Stand by me, and I stand by you. My allies get cards."),
    pb.REMARK_I_SWINDLE: N_("I promise a lot. Now and then I even mean it."),
    pb.REMARK_I_BEAR_GRUDGES: N_("I keep my word. Break yours, and I remember it all evening."),
    pb.REMARK_I_HOARD: N_("I keep my cards, and I would gladly have yours."),
    pb.REMARK_NO_TRUST: N_("No. I have seen what your word is worth."),
    pb.REMARK_WRONG_STONE: N_("No. I want that stone elsewhere."),
    pb.REMARK_COSTS_CARDS: N_("No. That would cost me cards."),
    pb.REMARK_TOO_LITTLE: N_("No. There is too little in it for me."),
    pb.REMARK_THANKS: N_("You kept our pact. Thank you."),
    pb.REMARK_BETRAYED: N_("That was not our pact. No more deals in this game."),
    pb.REMARK_FORGIVEN: N_("That was not our pact. I will let it pass, once."),
    pb.REMARK_REVENGE: N_("That was not our pact. You will pay for it."),
    pb.REMARK_FOOLED_YOU: N_("Did I promise that? How careless of me."),
}


def said_text(said: pb.Said) -> str:
    """A phrase from a later version is shown as its speaker wrote it."""
    return _(REMARKS[said.remark]) if said.remark in REMARKS else said.text
