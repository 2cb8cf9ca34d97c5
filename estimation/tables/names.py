"""What people call columns. A name is a hint: the cells must bear it out."""

import re
from enum import Enum


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})s?\b")


class Hint(Enum):
    IDENTIFIER = re.compile(
        r"^(?!count of).*\b(?:id|uuid|key|index|rownames?|zip|postcode|code|rank|sku|phone)$"
        r"|^id\b|\w no$|^#$|^unnamed 0$"
        r"|^(?:user|row|order|customer|session|visitor|client)id$"
        r"|\w (?:number|num|nr)$|^(?:visitor|session|order|account|member|client|student)$"
        r"|^(?:row|line|batch|lot|run|nr|user|customer|subject|participant|patient|respondent)$"
        r"|^(?:store|shop|site)$"
    )
    CALENDAR = re.compile(r"^(?:year|month|week|day|hour|day index)$|\b(?:date|timestamp)\b| at$")
    PERCENTAGE = re.compile(r"%|\b(?:rate|ratio|percent(?:age)?|pct|share|ctr|cvr|cr)\b")
    GROUP = _words(
        r"group|grupo|gruppe|groupe|variante?|variation|version|arm|treat(?:ment|ed)?|trt"
        "|condition|cohort|segment|bucket"
    )
    SUCCESS = _words(
        r"outcome|result|success(?:e)?|conver\w+|click(?:ed)?|order|purchased?|bought|buyer|goal"
        r"|sign(?:ed)? ?up|retention|retained|hit|win|won|passed|cured|respon(?:se|ded|der)|y"
        "|yes|head|made|open(?:ed)?|survived|defect(?:ive)?|transaction|install|correct|good|ok"
    )
    FAILURE = _words(
        r"fail(?:ure|ed)?|miss(?:e|ed)?|loss(?:e)?|lost|tail|no|non ?\w+|not \w+|wrong|bad"
    )
    TRIALS = _words(
        "(?:trial|visitor|visit|user|session|impression|view|attempt|total|size|inspected|tested"
        "|sent|sample|patient|at bat|shot|game|n|k|count of)(?! (?:hour|day|month|year|time))"
    )
    FREQUENCY = re.compile(r"^(?:count|freq|frequency|n|number|times|votes|tally)s?$")
    EVENTS = _words(
        "event|death|count|case|accident|call|defect|error|failure|arrival|claim|goal|incident"
        "|infection|bug|crash(?:e)?|complaint|ticket"
    )
    EXPOSURE = re.compile(r"\b(?:exposure|person|years|months|hours|days|time|area|population)\b")
    DURATION = _words(
        r"duration|\w*time|dauer|durée|duración|tiempo|temps|zeit|tage|jour|días|hour|day|week|month|years"
        "|minute|second|wait(?:ing)?|tenure|survival|life|cycle|t"
    )
    EVENT = _words(
        r"event|status|fail(?:ed|ure)?|died|dead|death|observed|churn(?:ed)?|relapsed?|delta|cens"
        "|fustat|uncensored|not censored|cancell?ed|ereignis|evento|événement"
    )
    CENSORED = re.compile(
        r"(?<!not )\b(?:[cz]ens(?:or|ur|ier)\w*|cnsr|alive|ongoing|still|active|suspended)\b"
    )
    MEASUREMENT = _words(
        "value|revenue|amount|spen[dt]|price|cost|income|salary|score|age|height|weight|mass"
        r"|length|temp(?:erature)?|mean|average|subtotal|mm|cm|kg|g|ms|usd|eur"
        "|umsatz|betrag|montant|importe|valor|receita"
    )
    CATEGORY = _words("face|roll|die|dice|category|choice|answer|rating|grade|class|type")
    # Names for the columns of a table that has one for each group.
    ARM = re.compile(
        r"^(?:(?:group|variant|arm|version|drug|diet|method) \w"
        r"|[a-d]|control|treat\w+|test|placebo|drug|old|new)$"
    )


# Labels that plainly mean a success or an event, and those that mean that none was seen.
SUCCESS_LABEL = re.compile(
    "(?i)success|pass(ed)?|convert(ed)?|w[io]n|heads?|h|positive|click(ed)?|dead|died|event"
    "|bought|purchased?|cured"
)
EVENT_LABEL = re.compile("(?i)dead|died|death|event|fail(ed|ure)?|churned|relapsed?|observed")
CENSORED_LABEL = re.compile("(?i)censored|alive|ongoing|running|active|suspended")
# Names that are too plain to be anything else, and names that people use either way round.
PLAIN_PERCENTAGE = re.compile(r"(?i)(?<!\d)%|percent|(?:conver|click|success)\w*[ _]?rate")
PLAIN_CENSORING = re.compile("(?i)[cz]ens(?:or|ur|ier)|cnsr")
EITHER_WAY = re.compile("(?i)cens|censor(?:ing)?|status")


def hints(name: str) -> frozenset[Hint]:
    """What a column's name suggests. `userID`, `user_id` and `User ID` are the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w%#]|_", " ", name)
    words = " ".join(spaced.lower().split())
    return frozenset(hint for hint in Hint if hint.value.search(words))
