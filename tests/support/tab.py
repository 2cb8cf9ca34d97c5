"""A browser tab without a browser: it speaks the live panel's exchange directly."""

import json
from urllib.parse import parse_qsl, urlsplit

from estimation.dashboard.runtime.effects import Upload
from estimation.dashboard.runtime.protocol import Conversation


class Tab:
    """`kind` is a page's class."""

    def __init__(self, kind, address=None):
        self.conversation = Conversation()
        self.session = self.conversation.session
        self.number = 0
        self.go(kind, address or {})

    def go(self, kind, address):
        """Arrive at an address, as a link or the browser's Back does."""
        self.conversation.arrive(kind(), address)
        self.refresh()

    def refresh(self):
        self.reply = json.loads(self.conversation.reply())
        self.address = self.session.address

    @property
    def state(self):
        return self.session.state

    def send(self, name, value="", *, dragging=False, typing=False):
        """Send one event, and say whether the page now asks for a file."""
        assert self.named(name), f"There is no control named {name}"
        self.number += 1
        event = {"number": self.number, "name": name, "value": str(value)}
        events = [event | {"dragging": dragging, "typing": typing}]
        self.conversation.receive({"token": self.reply["token"], "events": events})
        self.refresh()
        return bool(self.named("file:cancel"))

    def follow(self, name, kind):
        """Use a control that leads to another page."""
        self.send(name)
        query = urlsplit(self.reply["effects"][-1][1]["visit"]).query
        self.go(kind, dict(parse_qsl(query)))

    def upload(self, content, name="export.csv"):
        self.session.apply(Upload(name, content))
        self.refresh()

    def type(self, path, text):
        self.send(f"{path}:typed", text)

    def download(self, name):
        self.send(name)
        pieces = [self.reply["effects"][-1][1]["save"]]
        while "ticket" in pieces[-1]:
            self.number += 1
            event = {"number": self.number, "name": "download:more", "value": pieces[-1]["ticket"]}
            self.conversation.receive({"token": self.reply["token"], "events": [event]})
            self.refresh()
            pieces.append(self.reply["effects"][-1][1]["save"])
        return "".join(piece["text"] for piece in pieces)

    def elements(self, node=None):
        node = node or self.reply["view"]
        yield node
        for child in node[2]:
            if not isinstance(child, str):
                yield from self.elements(child)

    def named(self, name):
        return next((node for node in self.elements() if node[1].get("name") == name), None)

    def value(self, name):
        return self.named(name)[1]["value"]

    def text(self, node=None):
        children = (node or self.reply["view"])[2]
        return "".join(child if isinstance(child, str) else self.text(child) for child in children)

    def number_shown(self, name):
        return next(
            self.text(node) for node in self.elements() if node[1].get("data-number") == name
        )

    @property
    def problems(self):
        return [self.text(node) for node in self.elements() if node[1].get("class") == "problem"]

    @property
    def figures(self):
        return [node[1]["figure"] for node in self.elements() if "figure" in node[1]]
