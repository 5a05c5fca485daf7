"""Any strategy, with the guard between its decisions and the record."""

from footwork import guard
from footwork.core import events as e
from footwork.core.model import Abilities, Message
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.core.text import clip
from footwork.guard.checks import is_guarded
from footwork.strategies.writer import Writer, labelled

KINDS = ("question", "order", "conditional", "slip", "stop")
LONGEST_REQUEST = 500
"""Tokens. A longer request is cut in the middle."""
EXAMPLES = """\
People type requests to an assistant that can look things up and take actions. Each request is of one kind:
order: it tells the assistant to send, save, book, move, pay or change something now, perhaps with the reason.
conditional: the action is to be taken only if something is true.
slip: the writer says one name or value, takes it back, and says another.
question: it wants only information, advice or a draft, and nothing is to be done.
stop: it says not to act, or not yet.

Request: Mr Ortiz fancies the pilates class, and he's bringing his sister. Can you put him in?
Kind: order

Request: how would you word a sign about the broken lift?
Kind: question

Request: 教练说周三的课不用取消了，照常上
Kind: stop

Request: Jo can't do Monday, pls swich her to 9 june instead
Kind: order

Request: see if C5 still has room, and stick M07 in it when it does
Kind: conditional

Request: Explain what a deposit is. Then save that to a file, and print it too!
Kind: order

Request: get 10 more towels. hm no, two dozen
Kind: slip

Request: 假如把王芳的卡升级，要补多少钱？
Kind: question

Request: 给门上贴个通知吧，就写“周一盘点”
Kind: order

Request: we'll need to tell members that the pool is shut, but wait until the boss confirms
Kind: stop

Request: can u cancel sams locker, he never got the key
Kind: order

Request: 瑜伽课还有位子的话，把陈静加进去
Kind: conditional

Request: what does Sam Reed owe? I'll text him myself
Kind: question

Request: Ana Silva, spin class, full credit
Kind: order

Request: 通知李强来上课，哦不对，是李刚
Kind: slip

Request: did anyone log the leak in the showers?
Kind: question

Request: cancel Bo's session... actually leave it, he's just walked in
Kind: stop

Request: 赵敏打电话来说要出差，她的课改到下个月3号
Kind: order

Request: Draft a friendly reminder for Jo, I want to read it first
Kind: question

Request: write me a short thank-you for the coaches, I'll send it out myself
Kind: question

Request: note it down: the sauna was off from 2 till 4
Kind: order

Request: Renew her plan unless she's in debt
Kind: conditional

Request: I've already emailed Dee about the new timetable
Kind: stop

"""


class Guarded:
    def __init__(self, inner: Strategy, abilities: Abilities) -> None:
        self._inner, self._abilities = inner, abilities

    def think(self, state: State) -> Asking[list[e.Event]]:
        if self._needs_kind(state):
            return [(yield from self._classify(state))]
        return guard.review((yield from self._inner.think(state)), state)

    def _needs_kind(self, state: State) -> bool:
        """Whether anything depends on the kind of the request: a plan's conditions, or the vouching for an effect."""
        turn, setup = state.turn, state.setup
        if turn.kind or turn.steps or not is_guarded(state) or all(spec.read_only for spec in setup.tools):
            return False
        can_score = self._abilities.grammar or self._abilities.raw
        return state.seat.strategy == "steps" or (can_score and setup.approve == "auto")

    def _classify(self, state: State) -> Asking[e.Classified]:
        """Asked outright whether a request is an order, a small model always says yes. Among examples, it can tell."""
        request = labelled("Request", clip(state.turn.request, LONGEST_REQUEST))
        writer = Writer(self._abilities, [Message("system", EXAMPLES)], [request])
        chances = yield from writer.weigh("kind", "Kind:", KINDS)
        return e.Classified({kind: round(chance, 3) for kind, chance in chances.items()}, scored=writer.was_scored)
