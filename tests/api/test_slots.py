import threading
import time

import pytest

from sapper.api.slots import HeavySlots, SlotBudget
from sapper.errors import Overloaded


def test_a_stopped_budget_gives_up_its_place_at_once():
    slots = HeavySlots(slots=1, queue=1)
    holder, waiter, latecomer = (SlotBudget(limit, time.monotonic(), slots) for limit in (30, 30, 0.01))
    holder.go_heavy()
    threading.Timer(0.05, waiter.stop).start()
    with pytest.raises(Overloaded, match="whole time limit"):
        waiter.go_heavy()
    assert time.monotonic() < waiter.deadline
    with pytest.raises(Overloaded, match="whole time limit"):  # not "too many": the place was free
        latecomer.go_heavy()


def test_a_step_may_wait_past_its_own_share_of_the_time():
    slots = HeavySlots(1, 1)
    first, second = (SlotBudget(30, time.monotonic(), slots) for _ in range(2))
    first.go_heavy()
    threading.Timer(0.2, slots.release, [first]).start()
    with second.portion(0.005):
        second.go_heavy()
        assert 0 < second.remaining() < 0.15
