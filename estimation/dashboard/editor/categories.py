"""The categories of a draft, which its groups' counts and its priors must follow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from estimation.dashboard.editor.data_draft import DataDraft
from estimation.errors import InputError
from estimation.tables.pasted import heading_remark, read_labels, write_labels

if TYPE_CHECKING:
    from estimation.dashboard.editor.draft import Draft


class Categories:
    """`labels` is empty for a model that has none."""

    def __init__(self, draft: Draft, labels: tuple[str, ...]) -> None:
        self._draft = draft
        self.labels = labels
        self.text, self.problem = write_labels(labels), ""
        self._pasted: set[str] = set()  # those that came in with pasted observations

    @property
    def setting(self) -> dict[str, tuple[str, ...]]:
        return {"labels": self.labels} if self.labels else {}

    def type(self, text: str) -> None:
        self.text, self.problem = text, ""
        try:
            labels = read_labels(text + ",")[0]
            # Added, dropped or reordered names keep their counts; edited ones keep their places.
            old, new = set(self.labels), set(labels)
            self._change(labels, by_name=old <= new or new <= old)
            self._pasted = set()
        except InputError as error:
            self.problem = error.message

    def read_pasted(self, data: DataDraft, text: str) -> tuple[list[float], str]:
        """Each observation's place among the labels, which grow to hold them; and a remark."""
        declared = [label for label in self.labels if label not in self._pasted]
        names, heading = read_labels(text, declared)
        used = {
            label
            for group in self._draft.groups
            for label, count in zip(self.labels, group.data.form.lists[0].value, strict=False)
            if count and group.data is not data
        }
        # Labels that only an earlier, half-typed list brought in do not outlive it.
        kept = [label for label in self.labels if label in used or label not in self._pasted]
        if not used and not set(names) & set(kept):
            kept = []
        labels = list(dict.fromkeys([*kept, *names]))
        if len(labels) < 2:
            raise InputError("There must be at least two different categories.")
        if not kept and all(label.isdecimal() and len(label) < 10 for label in labels):
            labels.sort(key=int)
        self._change(labels, by_name=True)
        self._pasted = (self._pasted | set(labels) - set(kept)) & set(labels)
        self.text, self.problem = write_labels(labels), ""
        places = {label: place for place, label in enumerate(labels)}
        return [places[name] for name in names], heading_remark(heading)

    def _change(self, labels: list[str], *, by_name: bool) -> None:
        draft = self._draft
        draft.model.from_dict({"counts": [0] * len(labels), "labels": labels})  # checks them
        known = {label: place for place, label in enumerate(self.labels)}
        sources = [
            known.get(label) if by_name else place if place < len(known) else None
            for place, label in enumerate(labels)
        ]
        self.labels = tuple(labels)
        for group in draft.groups:
            group.data.rearrange(sources, self.labels)
        for prior in (draft.prior, *(group.prior for group in draft.groups if group.prior)):
            prior.rearrange(sources)
