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
