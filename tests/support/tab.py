"""A browser tab without a browser: it speaks the live panel's exchange directly."""

import json

from estimation.dashboard.runtime.protocol import Conversation


class Tab:
    def __init__(self, kind, address=None):
        self.conversation = Conversation()
        self.screen = self.conversation.screen(kind, address or {})
        self.number = 0
        self.refresh()

    def refresh(self):
        self.reply = json.loads(self.conversation.reply(self.screen))
        self.address = self.conversation.address(self.screen)

    def send(self, name, value="", *, dragging=False):
        """Send one event, and return what its handler asked the server to do, if anything."""
        assert self.named(name), f"There is no control named {name}"
        self.number += 1
        event = {"number": self.number, "name": name, "value": str(value), "dragging": dragging}
        outcome = self.conversation.receive(
            self.screen, {"token": self.reply["token"], "events": [event]}
        )
        self.refresh()
        return outcome

    def type(self, path, text):
        self.send(f"{path}:typed", text)

    def download(self, name):
        self.send(name)
        return self.reply["effects"][-1][1]["save"]["text"]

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
