"""News of work: what it lifts, and the tasks that it names."""

from bot.conversation.field import constraints, linking
from bot.conversation.outcome import Outcome
from bot.conversation.turn import Turn
from engine.language.constraints import read_lifting
from engine.language.items import split


def take(turn: Turn, text: str) -> Outcome:
    lifted, rest = [], []
    for line in text.splitlines() if len(text) <= linking.MAX_LINE else ():
        for piece in split(line, turn.today):
            lifting = read_lifting(piece)
            if lifting and (outcome := constraints.lift(turn, piece, lifting)):
                lifted.append(outcome)
            else:
                rest.append(piece)
    if not lifted:
        return linking.take_tasks(turn, text)
    return [*lifted, linking.take_tasks(turn, "; ".join(rest))] if rest else lifted
