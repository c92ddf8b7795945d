from tests.proofs.kills import STORED, prove


def test_nothing_is_lost_or_doubled_by_a_kill(home):
    stored, _, faults = prove(home, kills=3, seed=0)
    assert set(stored) == set(STORED)
    assert not any(faults.values()), faults
