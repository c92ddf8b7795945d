"""A Slack workspace: the Web API, Socket Mode and the file server."""

import json
import time
from pathlib import Path
from xml.sax.saxutils import escape

import yaml
from aiohttp import web

from tests.fakes.driver import Fake, Message, Refused
from tests.fakes.slack_rules import render
from tests.fakes.slack_socket import Sockets

BOT_TOKEN, APP_TOKEN = "xoxb-fake-bot-token", "xapp-fake-app-token"
BOT = "UTIEBACK"
MANIFEST = Path(__file__).parents[2] / "docs" / "slack-manifest.yaml"
LOCALES = {"en": "en-US", "it": "it-IT"}
SIGN_IN_PAGE = "<!DOCTYPE html><html><body>Sign in to your workspace</body></html>"


def _page(messages, arguments):
    """Slack may give fewer than were asked for. Its messages do not say which channel they are in."""
    start = int(arguments.get("cursor") or 0)
    end = start + min(int(arguments.get("limit", 100)), 15)
    page = [{k: v for k, v in each.items() if not k.startswith("channel")} for each in messages[start:end]]
    more = end < len(messages)
    return {"messages": page, "has_more": more, "response_metadata": {"next_cursor": str(end) * more}}


class FakeSlack(Fake):
    platform = "slack"
    SEND = "chat.postMessage"

    def __init__(self):
        super().__init__()
        self.sockets = Sockets()
        self.files = {}  # what files.info tells, by id
        self.may_read_files = True
        self.scopes = yaml.safe_load(MANIFEST.read_text())["oauth_config"]["scopes"]["bot"]
        self.outage = False  # so long that Slack has given up retrying
        self._contents = {}
        self._guests = set()
        self._without_bot = set()

    @property
    def env(self):
        return {
            "TIEBACK_SLACK_BOT_TOKEN": BOT_TOKEN,
            "TIEBACK_SLACK_APP_TOKEN": APP_TOKEN,
            "TIEBACK_SLACK_API_URL": f"{self.url}/api/",
        }

    def drop_connections(self):
        self.call(self.sockets.drop)

    def refresh_connections(self):
        """Ask the bot to reconnect, as Slack does every few hours."""
        self._run(self.sockets.refresh())

    def unacknowledged(self):
        return len(self.sockets.deliveries)

    def guest(self, name):
        """Someone from another organisation, through Slack Connect: no profile, and files that are stubs."""
        person = self.person(name)
        self._guests.add(person.id)
        return person

    def remove_bot(self, group):
        self._without_bot.add(group.chat)

    def push(self, **event):
        """Deliver an event that the driver has no word for."""
        event = {"type": "message", "ts": self._ts(), **event}
        message = Message(event["ts"], event.get("channel", ""), raw=event)
        self.call(self._event, event, message)
        return message

    def paste(self, person, rows, text=""):
        cells = [[{"type": "raw_text", "text": cell} if cell else None for cell in row] for row in rows]
        table = {"id": 1, "fallback": "[no preview available]", "blocks": [{"type": "table", "rows": cells}]}
        return self.push(channel=person.chat, user=person.id, text=text, attachments=[table])

    def forward(self, person, text, written):
        shared = {
            "is_share": True,
            "is_msg_unfurl": True,
            "text": escape(text),
            "ts": str(written.timestamp()),
        }
        return self.push(channel=person.chat, user=person.id, text="", attachments=[shared])

    def _person_ids(self, number):
        return f"U{number}", f"D{number}"

    def _group_id(self, number):
        return f"C{number}"

    def _is_listening(self):
        return bool(self.sockets.open)

    def _ts(self):
        return f"{int(time.time())}.{next(self._numbers):06}"

    def _write(self, person, chat, text, uploads, reply_to, mention):
        message = Message(self._ts(), chat, text, thread=(reply_to.thread or reply_to.id) if reply_to else "")
        if text.startswith("/") and not uploads and not reply_to:  # threads have no commands
            command = {
                "command": "/tieback",
                "text": escape(text[1:]),
                "trigger_id": message.id,
                "team_id": "T1",
            }
            self._deliver("slash_commands", {**command, "user_id": person.id, "channel_id": chat}, message)
            return message
        if uploads and uploads[0].kind == "sticker":  # Slack's nearest thing
            text, uploads = ":+1:", []
        event = {"type": "message", "channel": chat, "user": person.id, "ts": message.id}
        event["text"] = (f"<@{BOT}> " if mention else "") + escape(text)
        event["channel_type"] = "im" if chat.startswith("D") else "channel"
        if reply_to:
            parent = self._messages[chat, message.thread].raw
            event |= {"thread_ts": message.thread, "parent_user_id": parent["user"]}
        if uploads:
            event |= {"subtype": "file_share", "files": [self._share(person, upload) for upload in uploads]}
        message.raw = event
        self._messages[chat, message.id] = message
        self._event(event, message)
        if mention and not chat.startswith("D"):
            self._event({**event, "type": "app_mention"}, message)
        return message

    def _share(self, person, upload):
        name = f"F{next(self._numbers)}"
        file = {"id": name, "name": upload.name, "mimetype": upload.media_type, "size": len(upload.content)}
        if upload.kind == "voice":
            file |= {"subtype": "slack_audio", "mimetype": "video/mp4"}
        self.files[name] = {**file, "url_private_download": f"{self.url}/files/{name}"}
        self._contents[name] = upload.content
        return (
            {"id": name, "file_access": "check_file_info"} if person.id in self._guests else self.files[name]
        )

    def _press(self, person, message, data):
        press = Message(self._ts(), message.chat)
        action = {"type": "button", "action_id": "button-0", "value": data, "action_ts": press.id}
        body = {"type": "block_actions", "user": {"id": person.id}, "team": {"id": "T1"}, "actions": [action]}
        self._deliver("interactive", {**body, "channel": {"id": message.chat}, "message": message.raw}, press)
        return press

    def _edit(self, person, message, text):
        edit = Message(message.id, message.chat, text)
        changed = {**message.raw, "text": escape(text), "edited": {"user": person.id, "ts": self._ts()}}
        event = {"type": "message", "subtype": "message_changed", "channel": message.chat, "ts": self._ts()}
        self._event({**event, "message": changed, "previous_message": message.raw}, edit)
        message.raw = changed
        return edit

    def _event(self, event, message):
        self._deliver("events_api", {"type": "event_callback", "team_id": "T1", "event": event}, message)

    def _deliver(self, kind, payload, message):
        for _ in range(0 if self.outage else 2 if self.deliver_twice else 1):
            self.sockets.deliver(kind, payload, message)

    def _routes(self):
        return [
            web.route("*", "/api/{method}", self._api),
            web.get("/socket", self.sockets.serve),
            web.get("/files/{id}", self._download),
            web.post("/upload/{id}", self._upload),
        ]

    def _rate_limited(self):
        return web.json_response(
            {"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": "1"}
        )

    async def _api(self, request):
        method = request.match_info["method"]
        body = await (request.json() if request.content_type == "application/json" else request.post())
        if fault := await self._injected_fault(request, method):
            return fault
        try:
            self._check_token(request, APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN)
            if not (handler := getattr(self, "_api_" + method.replace(".", "_"), None)):
                raise Refused("unknown_method")
            granted = {"x-oauth-scopes": ",".join(self.scopes)}
            return web.json_response({"ok": True, **handler({**request.query, **body})}, headers=granted)
        except Refused as error:
            self.refusals.append((method, str(error)))
            return web.json_response({"ok": False, "error": str(error)})

    def _check_token(self, request, expected):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token != expected:
            raise Refused("not_allowed_token_type" if token in (BOT_TOKEN, APP_TOKEN) else "invalid_auth")
        if self.revoked:
            raise Refused("token_revoked")

    async def _download(self, request):
        if fault := await self._injected_fault(request, "download"):
            return fault
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or not self.may_read_files:
            return web.Response(text=SIGN_IN_PAGE, content_type="text/html")
        return web.Response(body=self._contents[request.match_info["id"]])

    async def _upload(self, request):
        name, content = request.match_info["id"], await request.read()
        if len(content) != self.files[name]["size"]:
            raise web.HTTPBadRequest
        self._contents[name] = content
        return web.Response(text=f"OK - {len(content)}")

    def _api_auth_test(self, arguments):
        return {"user_id": BOT, "bot_id": "B1", "user": "tieback", "team": "Site office", "team_id": "T1"}

    def _api_apps_connections_open(self, arguments):
        return {"url": f"{self.url.replace('http', 'ws')}/socket?ticket={self.sockets.ticket()}"}

    def _api_users_info(self, arguments):
        person = self.people.get(arguments["user"])
        if not person or person.id in self._guests:
            raise Refused("user_not_found")
        locale = (
            {"locale": LOCALES.get(person.language, person.language)} if "include_locale" in arguments else {}
        )
        return {"user": {"id": person.id, "real_name": person.name, "tz": "America/Chicago", **locale}}

    def _api_conversations_open(self, arguments):
        if arguments["users"] not in self.people:
            raise Refused("user_not_found")
        return {"channel": {"id": self.people[arguments["users"]].chat}}

    def _api_conversations_history(self, arguments):
        """Newest first, and without the replies in threads."""
        oldest, found = float(arguments.get("oldest", 0)), []
        for message in reversed(self._readable(arguments["channel"])):
            replies = [each.id for each in self._readable(message.chat) if each.thread == message.id]
            about = {"reply_count": len(replies), "latest_reply": replies[-1]} if replies else {}
            if not message.thread and float(message.id) > oldest:
                found.append(message.raw | about)
        return _page(found, arguments)

    def _api_conversations_replies(self, arguments):
        thread = [m.raw for m in self._readable(arguments["channel"]) if arguments["ts"] in (m.id, m.thread)]
        return _page(thread, arguments)

    def _readable(self, chat):
        if chat not in self._chats or chat in self._without_bot:
            raise Refused("not_in_channel" if chat in self._chats else "channel_not_found")
        return sorted((m for m in self._messages.values() if m.chat == chat), key=lambda m: float(m.id))

    def _api_chat_postMessage(self, arguments):
        text, buttons, live = render(arguments)
        message = self._bot_message(arguments["channel"], arguments.get("thread_ts"))
        message.text, message.live = text, live
        message.buttons, message.data = [label for label, _ in buttons], dict(buttons)
        message.raw |= {"text": arguments.get("text", ""), "blocks": arguments.get("blocks", [])}
        self._show(message)
        self._event(message.raw, Message(message.id, message.chat))  # the bot hears itself
        return {"channel": message.chat, "ts": message.id, "message": message.raw}

    def _api_chat_update(self, arguments):
        message = self._messages.get((arguments["channel"], arguments["ts"]))
        if not message or message.raw["user"] != BOT:
            raise Refused("cant_update_message" if message else "message_not_found")
        message.text, buttons, message.live = render(arguments)
        message.settled = not buttons
        return {"channel": message.chat, "ts": message.id}

    def _api_files_info(self, arguments):
        if arguments["file"] not in self.files:
            raise Refused("file_not_found")
        return {"file": self.files[arguments["file"]]}

    def _api_files_getUploadURLExternal(self, arguments):
        if not arguments.get("filename") or not int(arguments["length"]):
            raise Refused("invalid_arguments")
        name = f"F{next(self._numbers)}"
        self.files[name] = {"id": name, "name": arguments["filename"], "size": int(arguments["length"])}
        return {"file_id": name, "upload_url": f"{self.url}/upload/{name}"}

    def _api_files_completeUploadExternal(self, arguments):
        (name,) = (file["id"] for file in json.loads(arguments["files"]))
        if name not in self._contents:
            raise Refused("file_not_found")
        message = self._bot_message(arguments["channel_id"], arguments.get("thread_ts"))
        message.file_name, message.file_bytes = self.files[name]["name"], self._contents[name]
        self._show(message)
        return {"files": [{"id": name}]}

    def _bot_message(self, chat, thread):
        if chat not in self._chats:
            raise Refused("channel_not_found")
        if chat in self._closed_chats:
            raise Refused("is_archived")
        if chat in self._without_bot:
            raise Refused("not_in_channel")
        if thread and ((chat, thread) not in self._messages or self._messages[chat, thread].thread):
            raise Refused("invalid_thread_ts")
        raw = {"type": "message", "channel": chat, "user": BOT, "bot_id": "B1", "ts": self._ts()}
        raw |= {"thread_ts": thread} if thread else {}
        return Message(raw["ts"], chat, thread=thread or "", reply_to=thread or "", raw=raw)
