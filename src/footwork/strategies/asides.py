"""Side questions for a small model, asked with no tool or result in the prompt.

Each is a few-shot completion, because a small model that is asked outright says yes to anything.
"""

from footwork.core import events as e
from footwork.core.model import Abilities, Message
from footwork.core.strategy import Asking
from footwork.core.text import clip
from footwork.strategies.writer import Writer, labelled

KINDS = ("question", "order", "conditional", "slip", "stop")
LONGEST_REQUEST = 500
"""In tokens. A longer request is cut in the middle."""
KIND_EXAMPLES = """\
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

Request: M12 freeze 2 wks thx
Kind: order

Request: did anyone log the leak in the showers?
Kind: question

Request: 空调坏了这事先不用通知会员，等师傅看过再说
Kind: stop

Request: Look up when Bo's plan ends and email him the date.
Kind: order

Request: cancel Bo's session... actually leave it, he's just walked in
Kind: stop

Request: Lee's off to Spain for the summer after all so his locker needs freeing up
Kind: order

Request: 赵敏打电话来说要出差，她的课改到下个月3号
Kind: order

Request: Draft a friendly reminder for Jo, I want to read it first
Kind: question

Request: write me a short thank-you for the coaches, I'll send it out myself
Kind: question

Request: note it down: the sauna was off from 2 till 4
Kind: order

Request: 周婷的柜子钥匙还了，东西都清空了，把柜子退了吧
Kind: order

Request: 会员卡没过期就帮他约明天的课
Kind: conditional

Request: dee left her mat agian, its at the desk, let her no
Kind: order

Request: Renew her plan unless she's in debt
Kind: conditional

Request: I've already emailed Dee about the new timetable
Kind: stop

"""
AMOUNT_EXAMPLES = """\
Each request is followed by the exact amounts that it spells out in words, in digits. A vague amount does not count.

Request: get a dozen more towels and three mats
Amounts: 12, 3

Request: Jo's locker is broken so give her a bit of credit
Amounts: none

Request: 给王芳的卡再加两个月
Amounts: 2

Request: extend Sam's plan, he's been off for a few weeks
Amounts: none

Request: 李强想多请几天假，帮他把卡停一下
Amounts: none

Request: freeze M07 for one month from 2 June 2026
Amounts: 1

Request: order some chalk, the one we had before
Amounts: none

Request: 蛋白粉快没了，订十五箱
Amounts: 15

"""
ENDING_EXAMPLES = """\
An assistant has replied to a request. Each reply is of one kind:
answer: it gives what was wanted, or says that it has been done.
question: it needs something from the user before it can go on.
refusal: it could not or would not do what was wanted.

Request: put Jo in pilates
Reply: Jo is booked for Tuesday at 6. Is there anything else?
Kind: answer

Request: 给王芳的卡续费
Reply: 请问要续几个月？
Kind: question

Request: turn the heating up
Reply: Sorry, I can't control the heating. You could ask the caretaker.
Kind: refusal

Request: is there room in C5? if so add M07
Reply: C5 is full, so I did not add M07.
Kind: answer

Request: cancel Sam's session
Reply: There are two members called Sam. Tell me which one you mean.
Kind: question

Request: 通知李强来上课
Reply: 短信发送失败，没能通知到他。
Kind: refusal

Request: 周三有瑜伽课吗
Reply: 没有，瑜伽课在周二和周四。
Kind: answer

"""
TOTAL_EXAMPLES = """\
Each request is about a table. It wants either a count of the table's rows, or the total of one column.

Request: how many bolts did we ship in May
Choices: number of shipments; sum of pieces
Wanted: sum of pieces

Request: How many shipments went to Leeds?
Choices: number of shipments; sum of pieces
Wanted: number of shipments

Request: 老王上个月来了几次
Choices: number of 到店; sum of 分钟
Wanted: number of 到店

Request: 去年卖了多少瓶酱油
Choices: number of 销售; sum of 数量
Wanted: sum of 数量

Request: number of chairs hired out to schools
Choices: number of hires; sum of quantity
Wanted: sum of quantity

Request: which driver made the most trips
Choices: number of trips; sum of parcels
Wanted: number of trips

Request: 三号仓有多少笔出库
Choices: number of 出库; sum of 件数
Wanted: number of 出库

Request: How many of our rooms face the sea?
Choices: number of rooms; sum of beds
Wanted: number of rooms

Request: what did we sell most of
Choices: number of orders; sum of units
Wanted: sum of units

Request: 周末一共来了多少位客人
Choices: number of bookings; sum of guests
Wanted: sum of guests

"""

OUTCOMES: dict[str, e.Outcome] = {"answer": "completed", "question": "asked", "refusal": "gave_up"}


def classify(request: str, abilities: Abilities) -> Asking[e.Classified]:
    """How likely the request is to be of each kind."""
    writer = _writer(KIND_EXAMPLES, request, abilities)
    chances = yield from writer.score("kind", "Kind:", KINDS)
    return e.Classified({kind: round(chance, 3) for kind, chance in chances.items()}, scored=writer.was_scored)


def amounts_in_words(request: str, abilities: Abilities) -> Asking[tuple[str, ...]]:
    """The amounts that the request spells out, such as "2" for 两天."""
    line = yield from _writer(AMOUNT_EXAMPLES, request, abilities).line("amounts", "Amounts:", 16)
    return tuple(part.strip() for part in line.split(",") if part.strip().isdecimal())


def outcome_of(answer: str, request: str, abilities: Abilities) -> Asking[e.Outcome]:
    """Whether an answer in the model's own chat format completes the task, asks something back or gives up."""
    writer = _writer(ENDING_EXAMPLES, clip(request, 100), abilities)
    writer.add(labelled("Reply", clip(answer, 100)).rstrip())
    return OUTCOMES[(yield from writer.choose("outcome", "Kind:", list(OUTCOMES)))]


def wants_total(request: str, table: str, column: str, abilities: Abilities) -> Asking[bool]:
    """Whether the request asks for the total of a column, rather than for a count of rows."""
    writer = _writer(TOTAL_EXAMPLES, request, abilities)
    writer.add(labelled("Choices", f"number of {table}; sum of {column}").rstrip())
    return (yield from writer.choose("total", "Wanted:", ["number", "sum"])) == "sum"


def _writer(examples: str, request: str, abilities: Abilities) -> Writer:
    record = [labelled("Request", clip(request, LONGEST_REQUEST))]
    return Writer(abilities, [Message("system", examples)], record, aside=True)
