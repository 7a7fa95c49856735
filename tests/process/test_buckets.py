import pytest

from elf_process.buckets import MOST_KEYS, Bucket, Buckets


@pytest.mark.parametrize("now", [0, 0.1, 1e7 + 0.3])
def test_a_burst_goes_at_once_and_the_rest_at_the_rate(now):
    bucket = Bucket(3, per_second=5)
    for _ in range(3):
        assert not bucket.is_spent(now)
        bucket.spend(now)
    assert bucket.wait(now) == pytest.approx(0.2)
    assert bucket.is_spent(now + 0.19) and not bucket.is_spent(now + 0.2)


def test_keys_spend_apart_and_the_oldest_gives_way_to_a_flood():
    buckets = Buckets(1, per_second=1)
    buckets.spend("ann", 0)
    assert buckets.is_spent("ann", 0) and not buckets.is_spent("ben", 0)
    for number in range(MOST_KEYS):
        buckets.spend(str(number), 0)
    assert buckets.is_spent("0", 0) and not buckets.is_spent("ann", 0)
