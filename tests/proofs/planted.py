"""`tieback`, with faults planted where a task is taken: certain words crash it, or hold it until told."""

import os
import signal
from pathlib import Path

from bot.cli import main
from bot.conversation.field import linking, voice
from bot.conversation.planner import schedules


def planted(function, fault):
    def with_fault(turn, *arguments, **more):
        fault(turn)
        return function(turn, *arguments, **more)

    return with_fault


def crash(turn):
    if "poison" in turn.message.text:
        raise ZeroDivisionError
    if "panic" in turn.message.text:
        raise BaseException
    if "fatal" in turn.message.text:
        os.kill(os.getpid(), signal.SIGKILL)


def hold(_turn):
    import torch

    while (gate := Path(os.environ["TIEBACK_HOME"], "hold")).exists():
        gate.with_name("held").touch()
        torch.ones(300, 300).matrix_power(2)  # busy inside torch, as real work is


if __name__ == "__main__":
    linking.take_reports = planted(linking.take_reports, crash)
    voice._transcribed = planted(voice._transcribed, hold)
    schedules.take = planted(schedules.take, hold)
    main()
