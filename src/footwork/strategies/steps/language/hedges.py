"""Wordings that hold an order's words and give no order: it is denied, reported, supposed, put off or taken back."""

import re

from footwork.strategies.steps.language import words
from footwork.strategies.steps.language.mentions import masked
from footwork.strategies.steps.language.parts import SENTENCE_END, Part, apart

_SPEAKER = r"(?:(?:the|my|our)_)?\w+"
_FRAME = words.any_of(
    rf"""under_no_circumstances on_no_account avoid refrain no(?:body|_one)_(?:should|must|may|is_to)
    \w+_(?:nothing|nobody|no_one) imagine pretend hypothetically in_theory (?:i|we)_(?:may|might)(?=,)
    wait_(?:to|until|before) (?:ask|check_with)_me_(?:before|first)
    (?:how_(?:do|can|would)_(?:i|we|you)|should_(?:i|we)|(?:explain|show_me|tell_me)_how_to)(?!.*,)
    {_SPEAKER}_(?:said|says|wrote|writes)(?=[,:]|_please) {_SPEAKER}_(?:told|asked)_(?:me|us)_to""",
    start=True,
)
_FRESH_REQUEST = re.compile(r"(?i), (?:so|but|(?:can|could|would) you)\b")
_ALL_BUT = re.compile(r"(?i)\b(?:each|every\w*|all)\b.*\b(?:except|apart from|other than)\b|除了.*(?:都|所有|其[他余])")
_TO_TRANSLATE = re.compile(r"(?i)(?:translate|翻译)[^.。:：]*[:：](?![^□]*□)")
_TAKES_BACK = re.compile(
    r"(?i)\W*(?:(?:no|oh|wait|actually|sorry|but)\W+)*"
    r"(?:don['’]t|do not|never mind|no way|not yet|(?:forget|scratch) (?:it|that)|算了|不[用要]了)\s*(?:[.!。！，]|$)"
)
_AWAITS_THE_USER = re.compile(
    r"(?i)^later\b|\bnot (?:just )?yet\W*$|\b(?:when|once|after) (?:I|we) (?:say|confirm|approve|agree|tell you)\b"
)
_AWAITS_A_TIME = re.compile(
    r"(?i)(?<!for )(?<!s )(?<!hour )\blater\W*$|\b(?:when|once|as soon as) the \w+ (?!\w+ (?:found|done|ready))\w+s\b"
)

_VERB = f"(?:{words.ACTS_IN_CHINESE.pattern})"
_FRAME_IN_CHINESE = re.compile(
    rf"(?:(?<![特分区性类级识])别|勿|禁止|不[许准得想]|(?<!能)不能|暂时?不)(?:再|去|[把给].{{1,12}}?)?{_VERB}"
    rf"|要不要|该不该|了[吗没]|已经{_VERB}.*了|^[他她]们?{_VERB}.?了|^假设|^我(?:打算|可能)|(?:以后|改天|等我.{{1,8}})再"
)
_LATER_IN_CHINESE = re.compile("(?:[明后]天|下周)再|^(?:稍后|待会)")
_REPORTED_IN_CHINESE = re.compile(r"(?:[他她]们?|[小老]\w|\w(?:经理|老师|总))(?:说|[让叫]我)(?!.*(?:帮我|请|麻烦))")
_REQUESTS_IN_CHINESE = re.compile(f"^(?:帮|请|麻烦)|{_VERB}")


def withholds(task: str, part: Part, *, takes_a_time: bool) -> bool:
    """Whether `task` stops short of ordering `part` now. With `takes_a_time`, a "later" may be the tool's to keep."""
    before, after = _around(part.core, task)
    sentence = SENTENCE_END.split(before)[-1] + part.undictated
    head = words.bare(_FRESH_REQUEST.split(sentence)[-1])
    if _TO_TRANSLATE.search(before) or _TAKES_BACK.match(after) or _REPORTED_IN_CHINESE.match(part.core):
        return True
    if _FRAME.match(head) or _ALL_BUT.search(sentence) or _AWAITS_THE_USER.search(words.bare(sentence)):
        return True
    if not takes_a_time and _AWAITS_A_TIME.search(sentence):
        return True
    # A Chinese verb may stand in any clause, and one plain clause is an order.
    clauses = [clause for clause in re.split("[，,]", part.undictated) if _REQUESTS_IN_CHINESE.search(clause)]
    return bool(clauses) and all(
        _FRAME_IN_CHINESE.search(clause) or (not takes_a_time and _LATER_IN_CHINESE.search(clause))
        for clause in clauses
    )


def _around(core: str, task: str) -> tuple[str, str]:
    """The request's words on either side of `core`, which cutting it into lines has lost."""
    request = apart(task)[0]
    if (at := request.find(core)) < 0:
        return "", ""
    hidden = masked(request)
    return hidden[:at], hidden[at + len(core) :]
