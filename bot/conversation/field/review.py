"""`review`: walks through the tasks that have no link yet, or whose activity left the schedule."""

from collections.abc import Sequence

from bot.conversation.field.offers import Offer, judged, present
from bot.conversation.outcome import Job, Outcome
from bot.conversation.replies import Reply
from bot.conversation.turn import Turn
from engine.language.words import means
from engine.matching.model import Example, Query
from engine.matching.outline import outline_of
from storage.tasks import Task


def is_settled(turn: Turn, task: Task) -> bool:
    by_key = turn.opened.by_key
    return task.decision is not None and all(key in by_key for key in task.decision.keys)


def waiting(turn: Turn) -> list[Task]:
    return turn.ledgers.to_review()


def ranked_again(turn: Turn, task: Task, earlier: Offer | None = None, also: Sequence[Example] = ()) -> Offer:
    """Without the task's own link, which would only confirm itself."""
    examples = [
        e for e in turn.workshop.examples(turn.project.id) if e.text != task.text or e.context != task.context
    ]
    cited = "" if task.decision else task.cited
    [match] = turn.workshop.match(
        turn.opened, [Query(task.text, task.context, turn.today, cited=cited)], [*also, *examples]
    )
    text = " › ".join((*task.context, task.text))
    offer = judged(turn, Offer.of(match, task.id, text, task.percent), task.text, task.context)
    if not earlier:
        return offer
    return offer.but(reviewing=earlier.reviewing, skipped=earlier.skipped, position=earlier.position)


def ask_again(turn: Turn, task: int) -> Reply:
    return present(turn, ranked_again(turn, turn.store.tasks.get(turn.project.id, task)).as_list())


def remaining(turn: Turn) -> str:
    count = len(waiting(turn))
    return turn.say("linking.waiting", count=count) if count else turn.say("linking.all_reviewed")


def review(turn: Turn, argument: str) -> Outcome:
    if means(argument, "workbook"):
        return Job("review_workbook")
    return next_task(turn)


def next_task(
    turn: Turn, skipped: Sequence[int] = (), just_decided: tuple[Task, Sequence[str]] | None = None
) -> Reply:
    """Ranked with what the last answer taught, although that is stored only with this reply."""
    from engine.matching.teaching import most_telling

    queue = [task for task in waiting(turn) if not just_decided or task.id != just_decided[0].id]
    ahead = [task for task in queue if task.id not in skipped]
    if not ahead:
        return (
            turn.reply("linking.skipped", count=len(queue)) if queue else turn.reply("linking.all_reviewed")
        )
    taught = []
    if just_decided:
        task, keys = just_decided
        taught = [Example(task.text, key, task.context) for key in keys or (None,)]
    linked = [each.text for each in (*taught, *turn.workshop.examples(turn.project.id))]
    _, gazetteer = outline_of(turn.opened.schedule)
    first = ahead[most_telling([task.text for task in ahead], linked, gazetteer)]
    offer = ranked_again(turn, first, also=taught).but(reviewing=True, skipped=skipped)
    return present(turn, offer, lead=turn.say("linking.to_review", count=len(ahead)))
