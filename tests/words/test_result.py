from elf import v1 as pb
from elf_words.result import rematch_status


def test_a_latecomer_at_the_result_is_told_once_the_table_waits_for_nobody_else():
    view = pb.View(phase=pb.PHASE_WAITING, seat=0, players=[{"name": n} for n in ("cy", "a", "b")])
    view.players[1].ready = True
    assert rematch_status(view).endswith("kept for you. At the rematch: a and b.")
    view.players[2].ready = True
    assert rematch_status(view).endswith("kept for you. The others are ready, and wait for you.")


def test_a_wait_of_days_shows_no_countdown():
    view = pb.View(phase=pb.PHASE_WAITING, players=[{"name": "a"}], awaited=["b", "c"])
    view.expected.add(name="b", time_left={"seconds": 3600})
    view.expected.add(name="c", time_left={"seconds": 10**6})
    assert rematch_status(view).endswith("Still to come: b (away, 3600 s left) and c (away).")
