"""Single-use codes: the only way in."""

import re
import secrets
from datetime import UTC, datetime, timedelta

from bot.channels.inert import inert
from bot.conversation.display import short
from bot.conversation.outcome import Outcome
from bot.conversation.replies import Reply
from bot.conversation.roles import ADMIN, ROLES
from bot.conversation.turn import Turn
from bot.messages import Incoming
from engine.language.words import language_of, means
from engine.refusal import Refusal
from prompts.catalog import say
from storage.people import Invitation
from storage.store import Store

DAYS_VALID = 7
_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # 16 of these make 80 bits
_CODE = re.compile(rf"\b[{_ALPHABET}]{{4}}(?:-[{_ALPHABET}]{{4}}){{3}}\b")


def issue(store: Store, invitation: Invitation) -> str:
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    store.people.invite(code, invitation, datetime.now(UTC) + timedelta(days=DAYS_VALID))
    return code


def code_in(text: str) -> str | None:
    """A code alone, after /start, or in a forwarded invitation."""
    found = _CODE.search(text) or _CODE.fullmatch(text.upper().strip())
    return found[0] if found else None


def _stands(store: Store, invitation: Invitation) -> bool:
    """Only an admin lets others in, so a code is void once its author is none."""
    author = invitation.created_by
    return author is None or author == invitation.person or store.people.get(author).admin


def _obstacle(store: Store, message: Incoming, invitation: Invitation) -> str | None:
    """`invite me` must neither take over someone's account, nor let a member bring others in."""
    if not message.sender:
        return "access.anonymous"
    if invitation.person and store.people.has_account_on(invitation.person, message.platform):
        return "access.same_platform"
    if invitation.person and store.people.by_account(message.platform, message.sender):
        return "access.account_taken"
    return None


def join(store: Store, message: Incoming) -> Reply | None:
    """Redeems the message's code, if any. A refused one is used up too, as others may have seen it."""
    known = store.people.holder(message.platform, message.sender)
    language = language_of((known and known.language) or message.language)
    if not (code := code_in(message.text)):
        return None
    if not (invitation := store.people.redeem(code)) or not _stands(store, invitation):
        return Reply(say("access.bad_code", language))
    if obstacle := _obstacle(store, message, invitation):
        return Reply(say(obstacle, language))
    name = short(inert(message.sender_name), 80) or message.sender
    person = invitation.person or (known and known.id) or store.people.add(name)
    store.people.add_account(person, message.platform, message.sender)
    if invitation.admin:
        store.people.set_admin(person, True)
        return Reply(say("access.welcome_admin", language), private=True)
    if invitation.project is None:
        return Reply(say("access.account_added", language), private=True)
    for role in invitation.roles:
        store.projects.add_member(invitation.project, person, role)
    store.people.set_project(person, invitation.project)
    project = next(each.name for each in store.projects.all() if each.id == invitation.project)
    roles = ", ".join(say(f"access.role_{role}", language) for role in invitation.roles)
    return Reply(say("access.welcome", language, project=project, roles=roles), private=True)


def _roles_named(argument: str) -> list[str | None]:
    words = argument.replace(",", " ").split()
    return [
        next((role for role in (*ROLES, "admin", "me", "revoke") if means(word, role)), None)
        for word in words
    ]


def names_roles(_: Turn, argument: str) -> bool:
    return all(_roles_named(argument))


def invite(turn: Turn, argument: str) -> Outcome:
    named = _roles_named(argument)
    if named == ["revoke"]:
        return lambda: turn.reply(
            "access.revoked", count=turn.store.people.revoke_invitations(turn.person.id)
        )
    if named == ["me"]:
        invitation, key = Invitation(person=turn.person.id, created_by=turn.person.id), "access.invitation_me"
    elif named == ["admin"]:
        invitation, key = Invitation(admin=True, created_by=turn.person.id), "access.invitation_admin"
    elif named and set(named) <= set(ROLES):
        roles = tuple(role for role in ROLES if role in named)
        invitation, key = Invitation(turn.project.id, roles, created_by=turn.person.id), "access.invitation"
    else:
        raise Refusal("access.invite_how")
    if named != ["me"]:
        turn.require(ADMIN)

    def change() -> Reply:
        roles = ", ".join(turn.say(f"access.role_{role}") for role in invitation.roles)
        about = {"project": turn.chosen.name if turn.chosen else "", "roles": roles, "days": DAYS_VALID}
        return Reply(turn.say(key, code=issue(turn.store, invitation), **about), private=True)

    return change
