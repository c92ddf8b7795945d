"""A Bot API server. The bot is an admin of its groups, so it is sent everything said there."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web

from tests.fakes.driver import Fake, Message, Refused
from tests.fakes.telegram_rules import check_keyboard, check_menu, check_text, cut_paste

TOKEN = "4242:fake-telegram-token"
BOT = {"id": 4242, "is_bot": True, "first_name": "Tieback", "username": "TiebackBot"}


class Failure(Refused):
    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status, self.parameters = status, parameters


@dataclass
class Queued:
    update: dict
    message: Message | None
    repeat: bool  # served once more, as when a confirmation is lost


class FakeTelegram(Fake):
    platform = "telegram"
    SEND = "sendMessage"

    def __init__(self):
        super().__init__()
        self.menus = {}  # by language; "" is the default
        self.spinning = set()  # presses that the bot has not answered
        self.webhook = False
        self.privacy_mode = False
        self.next_update_id = 500
        self._queue = []
        self._poll = None  # the future that a waiting getUpdates sleeps on
        self._files = {}
        self._moved = {}
        self._topics = {}  # the opening message, by (chat, topic)

    @property
    def env(self):
        return {"TIEBACK_TELEGRAM_TOKEN": TOKEN, "TIEBACK_TELEGRAM_API_URL": self.url}

    def drop_connections(self):
        self.call(self._wake, "drop")

    def poll_elsewhere(self):
        """Another program asks for this bot's updates."""
        self.call(self._wake, "conflict")

    def unacknowledged(self):
        return len(self._queue)

    def push(self, **update):
        """Queue an update that the driver has no word for."""
        self.call(self._enqueue, update)

    def raw_message(self, person, chat, **fields):
        author = self._user(person) if person else BOT
        kind = "supergroup" if chat.startswith("-") else "private"
        head = {"message_id": next(self._numbers), "date": int(time.time())}
        return {**head, "chat": {"id": int(chat), "type": kind}, "from": author, **fields}

    def react(self, message):
        """The first reaction to a message comes as an edit that changes nothing."""
        self.push(edited_message={**message.raw, "edit_date": int(time.time()) + 5})

    def topic(self, group):
        """A forum topic, opened by the bot. Write in it with `reply_to=topic`."""
        raw = self.raw_message(None, group.chat, forum_topic_created={"name": "Level 3", "icon_color": 0})
        topic = str(raw["message_id"])
        self._topics[group.chat, topic] = raw
        return Message(topic, group.chat, thread=topic, raw=raw)

    def upgrade(self, group, announce=True):
        """Make it a supergroup, which has a new id."""
        old, group.chat = group.chat, self._group_id(next(self._numbers))
        self._chats.add(group.chat)
        self._moved[old] = int(group.chat)
        if announce:
            self.push(message=self.raw_message(None, old, migrate_to_chat_id=int(group.chat)))

    def _person_ids(self, number):
        return str(number), str(number)

    def _group_id(self, number):
        return f"-100{number}"

    def _is_listening(self):
        return self._poll is not None

    def _user(self, person):
        return {
            "id": int(person.id),
            "is_bot": False,
            "first_name": person.name,
            "language_code": person.language,
        }

    def _write(self, person, chat, text, uploads, reply_to, mention):
        if mention and text.startswith("/"):
            word, space, rest = text.partition(" ")
            text = f"{word}@{BOT['username']}{space}{rest}"
        elif mention:
            text = f"@{BOT['username']} {text}"
        text = text.strip()
        contents = [self._media(upload) for upload in uploads] or [{"text": part} for part in cut_paste(text)]
        if len(uploads) > 1:
            album = str(next(self._numbers))
            contents = [{**content, "media_group_id": album} for content in contents]
        if uploads and text:
            contents[-1 if uploads[0].kind == "file" else 0]["caption"] = text  # as the apps place it
        if not uploads and not text:  # no app sends an empty message; a blank Braille cell is the nearest
            contents = [{"text": "\u2800"}]
        place = {}
        if reply_to:
            quoted = {key: value for key, value in reply_to.raw.items() if key != "reply_to_message"}
            place = {"reply_to_message": quoted, "message_thread_id": int(reply_to.thread or reply_to.id)}
            place["is_topic_message"] = bool(reply_to.thread)
        sent = []
        for content in contents:
            raw = self.raw_message(person, chat, **content, **place)
            sent.append(
                Message(
                    str(raw["message_id"]), chat, text, thread=reply_to.thread if reply_to else "", raw=raw
                )
            )
            self._messages[chat, sent[-1].id] = sent[-1]
            self._enqueue({"message": raw}, sent[-1])
        return sent[0]

    def _media(self, upload):
        name = f"file{next(self._numbers)}"
        self._files[name] = upload.content
        file = {"file_id": name, "file_unique_id": name, "file_size": len(upload.content)}
        picture = {**file, "width": 1280, "height": 960}
        thumbnail = {"file_id": "thumbnail", "file_unique_id": "thumbnail", "width": 90, "height": 68}
        return {
            "file": {"document": {**file, "file_name": upload.name, "mime_type": upload.media_type}},
            "photo": {"photo": [thumbnail, picture]},
            "voice": {"voice": {**file, "duration": 3, "mime_type": "audio/ogg"}},
            "sticker": {"sticker": {**picture, "type": "regular", "is_animated": False, "is_video": False}},
        }[upload.kind]

    def _press(self, person, message, data):
        press = Message(str(next(self._numbers)), message.chat)
        self.spinning.add(press.id)
        query = {"id": press.id, "from": self._user(person), "chat_instance": "1", "message": message.raw}
        self._enqueue({"callback_query": {**query, "data": data}}, press)
        return press

    def _edit(self, person, message, text):
        edit = Message(message.id, message.chat, text)
        message.raw = {**message.raw, "text": text}
        self._enqueue({"edited_message": {**message.raw, "edit_date": int(time.time())}}, edit)
        return edit

    def _enqueue(self, update, message=None):
        self._queue.append(Queued({"update_id": self.next_update_id, **update}, message, self.deliver_twice))
        self.next_update_id += 1
        self._wake("update")

    def _wake(self, reason):
        if self._poll:
            if not self._poll.done():
                self._poll.set_result(reason)
            self._poll = None

    def _routes(self):
        return [
            web.post("/bot{token}/{method}", self._api),
            web.get("/file/bot{token}/files/{id}", self._file),
        ]

    def _rate_limited(self):
        return _failure(Failure(429, "Too Many Requests: retry after 1", retry_after=1))

    async def _api(self, request):
        method = request.match_info["method"]
        form = await request.post()
        if fault := await self._injected_fault(request, method):
            return fault
        try:
            if request.match_info["token"] != TOKEN or self.revoked:
                raise Failure(401, "Unauthorized")
            if method == "getUpdates":
                result = await self._updates(request, form)
            elif handler := getattr(self, f"_api_{method}", None):
                result = handler(form)
            else:
                raise Failure(404, "Not Found")
        except Refused as error:
            self.refusals.append((method, str(error)))
            return _failure(error if isinstance(error, Failure) else Failure(400, f"Bad Request: {error}"))
        return web.json_response({"ok": True, "result": result})

    async def _file(self, request):
        if fault := await self._injected_fault(request, "download"):
            return fault
        if request.match_info["token"] != TOKEN or request.match_info["id"] not in self._files:
            return _failure(Failure(404, "Not Found"))
        return web.Response(body=self._files[request.match_info["id"]])

    async def _updates(self, request, form):
        if self.webhook:
            raise Failure(409, "Conflict: can't use getUpdates method while webhook is active")
        self._wake("conflict")
        for queued in [q for q in self._queue if q.update["update_id"] < int(form.get("offset", 0))]:
            if queued.message:
                queued.message.acknowledged = True
            if queued.repeat:
                queued.repeat = False
            else:
                self._queue.remove(queued)
        if not self._queue:
            poll = self._poll = self._loop.create_future()
            try:
                with suppress(TimeoutError):
                    reason = await asyncio.wait_for(poll, float(form.get("timeout", 0)))
                    if reason == "conflict":
                        raise Failure(409, "Conflict: terminated by other getUpdates request")
                    if reason == "drop":
                        request.transport.abort()
            finally:
                if self._poll is poll:
                    self._poll = None
        return [queued.update for queued in self._queue[: int(form.get("limit", 100))]]

    def _api_getMe(self, form):
        return {**BOT, "can_join_groups": True, "can_read_all_group_messages": not self.privacy_mode}

    def _api_getWebhookInfo(self, form):
        url = f"{self.url}/hook/{TOKEN}" if self.webhook else ""
        return {"url": url, "has_custom_certificate": False, "pending_update_count": len(self._queue)}

    def _api_setMyCommands(self, form):
        commands = json.loads(form["commands"])
        check_menu(commands)
        self.menus[form.get("language_code", "")] = [(c["command"], c["description"]) for c in commands]
        return True

    def _api_answerCallbackQuery(self, form):
        if form["callback_query_id"] not in self.spinning:
            raise Refused("query is too old and response timeout expired or query ID is invalid")
        self.spinning.remove(form["callback_query_id"])
        return True

    def _api_getFile(self, form):
        name = form.get("file_id")
        if name not in self._files:
            raise Refused("invalid file_id")
        if len(self._files[name]) > 20 * 2**20:
            raise Refused("file is too big")
        size = len(self._files[name])
        return {"file_id": name, "file_unique_id": name, "file_size": size, "file_path": f"files/{name}"}

    def _api_sendMessage(self, form):
        if not form.get("text", "").strip():
            raise Refused("message text is empty")
        return self._post(form, form["text"], form.get("entities", "[]"), 4096)

    def _api_sendDocument(self, form):
        with form["document"].file as file:
            content = file.read()
        if len(content) > 50 * 2**20:
            raise Failure(413, "Request Entity Too Large")
        if not content:
            raise Refused("file must be non-empty")
        file = {"file_name": form["document"].filename, "file_bytes": content}
        return self._post(form, form.get("caption", ""), form.get("caption_entities", "[]"), 1024, **file)

    def _api_editMessageReplyMarkup(self, form):
        message = self._messages.get((self._open_chat(form), form["message_id"]))
        if not message:
            raise Refused("message to edit not found")
        if message.settled or not message.buttons:
            raise Refused("message is not modified")
        message.settled = True
        return message.raw

    def _open_chat(self, form):
        chat = form.get("chat_id")
        if chat in self._moved:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Failure(400, description, migrate_to_chat_id=self._moved[chat])
        if chat in self._closed_chats:
            raise Failure(403, "Forbidden: bot was blocked by the user")
        if chat not in self._chats:
            raise Refused("chat not found")
        return chat

    def _post(self, form, text, entities, limit, **file):
        chat, topic = self._open_chat(form), form.get("message_thread_id", "")
        live = check_text(text, json.loads(entities), limit, form.get("parse_mode"))
        buttons = check_keyboard(json.loads(form.get("reply_markup", "{}")))
        if topic and (chat, topic) not in self._topics:
            raise Refused("message thread not found")
        quote = json.loads(form.get("reply_parameters", "{}"))
        reply_to = str(quote.get("message_id", ""))
        if reply_to and (chat, reply_to) not in self._messages:
            if not quote.get("allow_sending_without_reply"):
                raise Refused("message to be replied not found")
            reply_to = ""
        place = {"message_thread_id": int(topic), "is_topic_message": True} if topic else {}
        raw = self.raw_message(None, chat, text=text, **place)
        shown = {"thread": topic, "reply_to": reply_to, "live": live, "raw": raw, **file}
        self._show(
            Message(str(raw["message_id"]), chat, text, [b[0] for b in buttons], dict(buttons), **shown)
        )
        return raw


def _failure(error):
    body = {"ok": False, "error_code": error.status, "description": str(error)}
    return web.json_response(
        body | ({"parameters": error.parameters} if error.parameters else {}), status=error.status
    )
