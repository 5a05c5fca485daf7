"""What `steps` knows of English and Chinese: the closed classes of words that show how a request is built."""

import re


def _any(english: str, chinese: str = "", *, start: bool = False) -> re.Pattern[str]:
    """Any of the alternatives, the English ones as whole words. Both are lists split at white space; _ is a space."""
    options = [rf"\b(?:{'|'.join(english.split()).replace('_', ' ')})\b", *chinese.split()]
    return re.compile(f"{'^' * start}(?:{'|'.join(options)})", re.IGNORECASE)


_READING = """look find search get fetch check show list read tell_(?:me|us) give_(?:me|us|both|the(?=_\\w+\\W*$)) see pull_up
    let_me_know count calculate compute work_out figure_out multiply divide subtract sum tot total convert compare use
    go_through add_up add(?=_-?[\\d.,]+_(?:and|to|plus)_(?:-?\\d|it|that|the_(?:result|sum|total))) double halve
    query retrieve report estimate determine solve identify track"""
_WRITING = """write(?!_down) compose draft make_up come_up_with think_of invent explain describe summari[sz]e translate
    answer name say suggest define rewrite"""
_REMOVING = "delete remove cancel erase clear drop discard wipe unsubscribe call_off"
_ACTING = f"""{_REMOVING} save store keep record log jot note write_down file put add export insert append pin print send
    e-?mail mail text message tell notify inform forward let reply post share invite call ring create make open close
    schedule book reserve set raise order buy assign register turn switch change update move rename copy start stop
    play lock unlock mark pay refund transfer remind give upload publish submit renew approve reject archive restart"""

POLITE = _any(
    """please kindly just only also then and now next first(?:ly)? finally lastly afterwards after_that so but ok(?:ay)?
    for_now (?:can|could|would|will)_you(?:_mind)? i(?:_would|'d)_like_(?:you_)?to i_(?:want|need)_you_to go_ahead_and""",
    "请(?!问) 麻烦你? 帮我 帮忙 能不能 然后 接着 之后 最后 先 再 并且? 同时 顺便 另外 就 只",
    start=True,
)
READS = _any(_READING, "查 搜 找 看看 看一下 计算 算 告诉我 列出 换算 乘 除以 减去 加上 请问", start=True)
WRITES = _any(_WRITING, "(?:给我|用.{1,5}?)?(?:写(?!入|进|到|下)|编|起草|解释|总结|翻译|回答|介绍|想一)", start=True)
ACTS = _any(_ACTING, start=True)
ACTS_IN_CHINESE = re.compile(
    "[存发记加建订删设开关调改付退转寄锁放换买约]|通知|告诉(?!我)|提醒|取消|安排|写[入进到下]|导出|提交"
)
NEXT_IN_CHINESE = re.compile("然后|接着|之后|随后|最后|再|并且?|同时|顺便|另外|否则|不然")
REMOVES = _any(_REMOVING, "删 取消 移除 清[除空] 撤销 退订")
ASKS = _any(
    r"""(?:(?:in|on|at|to|from|for|by)_)?(?:what|which|who|whom|whose|when|where|why|how) know
    (?:is|are|was|were|does|did|has|have|should|do(?=_(?:i|you|we|they)\b)) i_(?:only_|just_)?(?:need|want)(?!_to_(?!know))""",
    start=True,
)
ASKS_IN_CHINESE = re.compile("多少|多[大高长远久]|什么|怎么|哪|几[点个号天件]|谁|是否|[吗呢][?？]?$")
FORBIDS = _any(
    "(?:do_not|don['’]t)(?!_(?:let_me_)?forget) never no_need not without i(?:_will|['’]ll) we(?:_will|['’]ll)",
    "不要 不用 不必 无需 别(?!忘) 先别 我(?:会|自己|稍后|待会|等会|回头)",
    start=True,
)
STATES = _any(
    r"""i we you he she it they there the a an my our your his her their this that these those hi hello hey thanks?
    good cheers bye goodbye sorry great quick nice dear yes no \d\S*""",
    start=True,
)
IF = _any("(?:but_)?(?:only_)?if unless provided(?:_that)? as_long_as in_case", "如果 要是 假如 若是?(?!干)")
OTHERWISE = _any("otherwise else if_not if_it_(?:is_not|isn't)(?=,)", "否则 不然的?话? 如果不是(?=，)", start=True)
NEGATES = _any(r"not no never unless \w+n['’]t", "没 不(?![到足少低超])")
ABOVE = _any(
    "(?:more|greater|higher|larger|bigger|longer|warmer|hotter|older)_than above over exceeds?", "超过 [大高多]于"
)
BELOW = _any("(?:less|fewer|lower|smaller|shorter|colder|cheaper)_than below under", "[少小低]于 不到 不足")
AT_LEAST = _any("at_least or_more", "至少 不[少低]于 以上")
AT_MOST = _any("at_most or_(?:less|fewer)", "最多 不超过 以下")
EACH = _any("each every all everyone everything them those", "每 所有 全部 各 分别 逐")
EARLIER = _any(
    """it them this that(?=\\W*$|_(?:to|as|in|into)\\b) what_you_\\w+ the_(?:\\w+_)?(?:result|answer|total|sum|outcome)s?""",
    "结果 答案 它 上面 刚才 查到的",
)
POINTS_BACK = _any("there its their his her that_\\w+ it them", "那里 那边 当地 [它他她该其]")
COMPUTES = _any(
    r"""combined in_total total_(?:of|for) altogether together sum difference average across_all worth double triple twice
    times multipl\w+ divided? subtract minus plus tot_up add_up percent_of""",
    r"加起来 一共 总共 合计 之和 相差 平均 倍 乘 除以 %\sof",
)
JUDGES = _any(
    "which(?=[^?]*(?:er|est|more|most|less|least)\\b) why compare should ^is ^are ^does ^was summari[sz]e first last cheapest",
    "哪个 哪一 为什么 比较 总结",
)
QUOTES_NEXT = re.compile(
    r"\b(?:saying|that says|to say|with the (?:message|text|note))(?: that)?:? |(?<=\w) that (?=\w+ \w+ \w)|(?<!\d): "
    r"|：|告诉(?:[他她]们?|大家)[，,]?|内容[是为]|(?<![小听])说(?!明)[，,]?",
    re.IGNORECASE,
)
CHATS = _any(
    "hi hello hey thanks thank_you good_(?:morning|afternoon|evening|night) bye (?:are|about)_you",
    "你好 谢谢 再见 你是谁 早上好",
)
NOTHING_FOUND = re.compile(
    r"^\W*$|^\W*(?:null|no|none|nothing|unknown|error|sorry)\b(?!\W*$)|not found|(?:could not|couldn't) find|\"error\""
    r"|没有找到|未找到|找不到|不存在|查无",
    re.IGNORECASE,
)
AND = r"\s*(?:,\s*(?:and|or)\b|,(?!\d)|\b(?:and|or)\b|&|、|和|与|跟|以及|及|还是)\s*"

_EMPTY = frozenset(
    """a an the of to in on at for from by with and or but is are was were be been it its this that these those i me my
    we us our you your he she his her they them their what which who whom whose when where why how much many do does
    did has have had can could would will should please tell give find out look up get there if then so as about now
    right currently current one any some also only just need want know like not s got""".split()  # noqa: SIM905
)


def stems(text: str) -> set[str]:
    """The words that carry meaning, cut so that "saved" meets "save". Chinese goes by pairs of characters."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\be)-(?=mail)", lambda found: " " * (not found[0]), text).lower()
    english = {_stem(word) for word in re.findall(r"[a-z]+", spaced) if word not in _EMPTY}
    return english | set(re.findall(r"(?=([\u4e00-\u9fff]{2}))", text))


def _stem(word: str) -> str:
    cut = re.sub(r"(?<=...)(?:ions?|ings?|ors?|ers?|ed|ies|es|(?<!s)s|e|y)$", "", word)
    return re.sub(r"(.)\1$", r"\1", cut)


def bare(sentence: str) -> str:
    """`sentence` from its first word that is not a courtesy or a link."""
    while found := POLITE.match(sentence := sentence.lstrip(" ,，-*•")):
        sentence = sentence[found.end() :]
    return sentence
