"""Votes and claims, in words."""

from elf import v1 as pb
from elf_words.language import N_, _, listing

PROPOSALS = {
    pb.MOTION_GO_ON: N_("Go on without {name}"),
    pb.MOTION_ADMIT: N_("Let {name} back in"),
    pb.MOTION_REMOVE: N_("Remove {name} from the table"),
}
IS_THAT_YOU = N_("{name} is at this table, but not connected. Is that you?")
THAT_IS_ME = N_("Yes, ask the table to let me back in")
CLAIMED = N_("Someone says they are {name}, and asks for that seat.")


def proposal(motion: pb.Motion.ValueType, name: str) -> str:
    return _(PROPOSALS[motion]).format(name=name)


def vote_words(voted: pb.Voted) -> str:
    text = _("{voter} votes yes: {what}.") if voted.yes else _("{voter} votes no: {what}.")
    return text.format(voter=voted.voter, what=proposal(voted.motion, voted.name))


def decision_words(decided: pb.Decided) -> str:
    text = _("Decided: {what}.") if decided.carried else _("Not decided: {what}.")
    return text.format(what=proposal(decided.motion, decided.name))


def return_words(returned: pb.Returned) -> str:
    text = _("{name} has the seat back. Meanwhile {voters} had let someone else have it.")
    return text.format(name=returned.name, voters=listing(returned.admitted_by))
