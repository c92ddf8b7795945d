import threading

import torch

from bot.runtime import right_of_way as way


def slow_work():
    def run():
        way.give_way_from_now_on()
        torch.nn.Linear(2, 2)(torch.ones(2))

    way.give_way_between_layers()
    (thread := threading.Thread(target=run)).start()
    return thread


def test_a_model_on_a_slow_thread_waits_until_the_messages_are_answered(monkeypatch):
    monkeypatch.setattr(way, "_LONGEST_WAIT", 60)
    with way.right_of_way(True):
        thread = slow_work()
        assert torch.nn.Linear(2, 3)(torch.ones(2)).shape == (3,)  # The message thread's own models run.
        thread.join(0.2)
        assert thread.is_alive()
    thread.join(30)
    assert not thread.is_alive()


def test_slow_work_ends_even_if_messages_never_do(monkeypatch):
    monkeypatch.setattr(way, "_LONGEST_WAIT", 0.01)
    with way.right_of_way(True):
        (thread := slow_work()).join(30)
        assert not thread.is_alive()
