"""What makes a scenario an exercise. All of it is plain text."""

from dataclasses import dataclass
from typing import Annotated

from estimation.fields import Choice, Text
from estimation.wording.terms import Terms


@dataclass(frozen=True)
class Exercise(Terms):
    title: Annotated[str, Text("The title", longest=120)] = ""
    question: Annotated[str, Text("The question", longest=1000)] = ""
    posterior: Annotated[str, Choice("The posterior", options=("shown", "after_guess"))] = "shown"
