"""The closed classes of words that show how a request is built."""

import re


def any_of(english: str, chinese: str = "", *, start: bool = False) -> re.Pattern[str]:
    """Any of the alternatives, the English ones as whole words. Both are lists split at white space; _ is a space."""
    whole_words = rf"(?<![A-Za-z])(?:{'|'.join(english.split()).replace('_', ' ')})(?![A-Za-z])"
    anchor = "^" if start else ""
    return re.compile(f"{anchor}(?:{'|'.join([whole_words, *chinese.split()])})", re.IGNORECASE)


# Verbs with effects, by what they do. An order and a tool may use different verbs of one sense.
_SENSES = {
    "keep": (
        """save store keep record log jot note write put add insert append export file pin remember create make
        open raise submit register mark enter enrol sign_up""",
        "存 记(?!得) 写[入进到下] 加(?![起上]|以) 建 导出 放[进到入] 提交 录入 登记 贴",
    ),
    "send": (
        """send e-?mail mail text message sms fax tweet tell notify inform forward let reply post share invite ping
        alert publish""",
        "发(?![票现生展]) 通知 告诉(?!我) 寄 回复",
    ),
    "remove": (
        "delete remove cancel erase clear discard wipe unsubscribe call_off scrap",
        "删 取消 移除 清[除空] 撤销 退订",
    ),
    "set": (
        "set turn switch change update adjust move rename mark assign reschedule start stop lock unlock close",
        "调 设 改 开(?![会心始]) 关(?![于系]) 锁 标记 分配",
    ),
    "book": ("book reserve order buy sell renew extend", "订(?!单) 预[约定] 买 卖 下单 续"),
    "plan": ("schedule arrange", "安排"),
    "remind": ("remind (?:do_not|don['’]t)_let_me_forget", "提醒 别忘"),
    "pay": (
        "pay refund reimburse transfer give charge settle wire deposit withdraw",
        "付 退(?!订) 转(?![发换]) 交(?![通易]) 缴 汇款 充值",
    ),
    "other": (
        "print call ring copy play upload approve reject archive restart launch deploy run request apply",
        "打印 播放 重启 部署 批准 归档 上传 复制 执行",
    ),
}
SENSES = {name: any_of(english, chinese) for name, (english, chinese) in _SENSES.items()}
ACTS = any_of(" ".join(english for english, _ in _SENSES.values()), start=True)
ACTS_IN_CHINESE = re.compile("|".join(verb for _, chinese in _SENSES.values() for verb in chinese.split()))

READS = any_of(
    r"""look(?:_?up)? find search get fetch check show list read remind_me(?=_(?:what|wh\w+|how)\b)
    (?:tell|give|let)_(?:me|us)(?!_forget) give_both see
    pull_up count calculate compute work_out figure_out multiply divide subtract sum tot total convert compare
    go_through add_up add(?=_-?[\d.,]+%?_(?:and|to|plus)_(?:-?\d|it|that|this|the_(?:result|sum|total|price)))
    add(?=_(?:them|both|the_two|those)(?:_\w+)?(?:_up|_together|\W*$)) double halve triple query retrieve report
    estimate determine solve identify track predict analy[sz]e evaluate provide locate recommend use(?=_.*_to_)""",
    "查 搜 找 看看 看一下 计算 算 告诉我 列出 换算 乘 除以 减去 加上 请问 读",
    start=True,
)
RETELLS = any_of("explain describe summari[sz]e", "解释 总结 概括 介绍", start=True)
WRITES = any_of(
    r"""write(?!_(?:down|it|that|this|them|the_(?:result|answer))\b|_["“\']) compose draft make_up come_up_with think_of
    invent explain describe summari[sz]e translate how_do_(?:you|i)_(?:say|spell) answer name say suggest define rewrite
    what_does_\S+_(?:stand_for|mean) (?:tell|give)_me_(?:an?|one|two|three)(?!_list)""",
    "(?:给我|用.{1,5}?)?(?:写(?![入进到下])|编|起草|解释|总结|概括|翻译|回答|介绍|想一|讲) .{1,20}用.{1,3}怎么说",
    start=True,
)
ASKS = any_of(
    r"""(?:(?:in|on|at|to|from|for|by)_)?(?:what|which|who|whom|whose|when|where|why|how) know
    (?:is|are|was|were|does|did|has|should|(?:do|have)(?=_(?:i|you|we|they|any)\b))
    i_(?:only_|just_)?(?:need|want)(?!_to)""",
    start=True,
)
ASKS_IN_CHINESE = re.compile(
    "多少|多[大高长远久重]|什么|怎[么样]|如何|哪|几[点个号天件本]|谁|是否|有没有|[吗呢][?？]?$"
)
POLITE = any_of(
    """please kindly just only also then and now next first(?:ly)? finally lastly afterwards after_that so but ok(?:ay)?
    for_now (?:can|could|would|will)_you(?:_mind)? i(?:_would|['’]d)_like_you_to i_(?:want|need)_you_to go_ahead_and
    help_me(?:_to)? (?:do_not|don['’]t)_forget_to additionally quickly immediately force""",
    "请(?!问) 麻烦你? 帮我 帮忙 能不能 然后 接着 之后 最后 先(?!别) 再(?!见) 并且? 同时 顺便 另外 就 只",
    start=True,
)
WISHES = any_of("(?:i|we)(?:_would_like|['’]d_like|_want|_need)_to", start=True)
FORBIDS = any_of(
    "(?:do_not|don['’]t)(?!_let_me_forget) never no_need not without (?:i|we)(?:_will|['’]ll)",
    "不要 不用 不必 无需 不需要 别(?!忘) 先[别不] 我(?:会|自己|稍后|待会|等会|回头|已经|刚)",
    start=True,
)
STATES = any_of(
    r"""i we you he she it they there the a an my our your his her their this that these those hi hello hey thanks?
    good cheers bye goodbye sorry great quick nice dear yes no assum\w+ suppose given consider use using round with
    for in on at (?:make|be)_sure note_that""",
    start=True,
)
NEXT = any_of("(?:and_)?(?:then|after_that|also)", "然后 接着 之后 随后 最后 再 并且? 同时 顺便 另外", start=True)
IF = any_of(
    "(?:but_)?(?:only_)?if unless provided(?:_that)? as_long_as in_case ^once ^as_soon_as", "如果 要是 假如 若是?(?!干)"
)
OTHERWISE = any_of(
    "otherwise else if_not if_it(?:'s|_is)?_(?:not|isn't|hasn't|doesn't|more|less)(?=,)",
    "否则 不然(?:的话)? 如果(?:不是|没有)(?=，) [没不].{1,6}的话",
    start=True,
)
NEGATES = any_of(r"not no(?!_(?:more|less|fewer)) never \w+n['’]t", "没 不(?![到足少低超])")

AT_LEAST = any_of("at_least or_more no_(?:less|fewer)_than", "至少 不[少低]于 以上")
AT_MOST = any_of("at_most or_(?:less|fewer) no_more_than", "最多 不超过")
ABOVE = any_of(
    "(?:more|greater|higher|larger|bigger|longer|warmer|hotter|taller|heavier) above over exceeds?", "超过 [大高多]于"
)
BELOW = any_of(
    "(?:less|fewer|lower|smaller|shorter|colder|cooler|cheaper|lighter) below under", "[少小低]于 不到 不足 以下"
)
MOST = any_of(
    r"(?:wett|fast|high|larg|bigg|long|warm|hott|tall|heavi|dear|great)(?:er|est) (?:more|most)(?:_expensive)?",
    "[更最比较][高大长热暖重贵多]",
)
LEAST = any_of(
    r"(?:dri|slow|quiet|near|clos|low|small|short|cold|cool|cheap|light|few)(?:er|est) less least",
    "[更最比较](?:[低小短冷轻少]|便宜)",
)
WANTS_A_FIGURE = any_of(
    r"how_(?:many|much|long|far|high|old) when what_time price costs? number", "多少 几 多[大高长远久重]"
)
OURS_OR_NOW = any_of("my our we today right_now costs? price", "我们 我的 咱 家里 现在 今天")
WANTED = re.compile(
    r"(?i)\b(?:what(?:['’]s| is| are| was)|calculate|compute|find|determine) the ([a-z -]+?)"
    r"(?= (?:of|for|in|on|at|to|from|with|given|between|if|when|that|by)\b|[?.,]|$)"
)
COMPARES = any_of(r"than versus vs compare\w* difference which(?=.*_or_)")
JUDGES = any_of(
    "which why compare should summari[sz]e first last cheapest earliest latest", "哪个 哪一 为什么 比较 总结"
)

EACH = any_of("each every all everyone everything them those both", "每 所有 全部 各 分别 逐")
EARLIER = any_of(
    r"""it(?!_(?:is|was|has|will)\b|['’]s) them (?:this|that)(?=\W*$|_(?:to|as|in|into|by|from)\b) what_(?:you|it)_\w+
    (?:the|that|your)_(?:\w+_)?(?:result|answer|total|sum|outcome|finding|summary)s?""",
    "结果 答案 它 上面 刚才 查到的",
)
POINTS_BACK = any_of(r"(?<!is_)(?<!are_)there its their his her that_\w+ them", "那里 那边 那儿 当地 [它他她该其]")
INDIRECT = any_of(
    r"""the_\w+(?:_\w+)?_(?:of|who|that|which|where|i|we|behind|for) whoever whose her his their \w+['’]s_\w+""",
    "的.+的 所在 的[^，]+[在是]哪",
)
GOES_ON = any_of("and (?:what|how)_about same_for", "那么? .{1,8}呢", start=True)
DICTATES = re.compile(
    r"\b(?:saying|that says|to say|with the (?:message|text|note))(?: that)?:? "
    r"|(?<=\w) that (?!(?:to|as|in|into)\b)(?=\S+ \S+ \S)|(?<!\d): "
    r"|：|告诉(?:[他她]们?|大家)[，,]?|提醒(?:[我他她]们?)|内容[是为]|(?<![小听么])说(?!明(?![天早晚年]))[，,]?",
    re.IGNORECASE,
)
CHATS = any_of(
    "hi hello hey thanks thank_you cheers good_(?:morning|afternoon|evening|night) (?:good)?bye (?:are|about)_you",
    "你好 您好 谢谢 再见 你是谁 早上好 晚安",
)
OFF = any_of("off out disable deactivate stop unlock kill false", "关 停 禁用 解锁")
ON = any_of("on enable activate start lock true", "开 启用 锁上")
NOTHING_FOUND = re.compile(
    r"^\W*$|^\{\"\w+\": \[\]|^\W*(?:null|none|nothing|unknown|error|sorry)\b"
    r"|^no \w|not found|not in (?:the|our) |no such|does not exist|(?:could not|couldn't) find|\"error\""
    r"|没有找到|未找到|找不到|不存在|查无",
    re.IGNORECASE,
)


def bare(sentence: str) -> str:
    """`sentence` from its first word that is not a courtesy or a link."""
    while found := POLITE.match(sentence := sentence.lstrip(" ,，*•")):
        sentence = sentence[found.end() :]
    return sentence


def senses(order: str) -> set[str]:
    """What the verb of an order does. In Chinese it may stand anywhere."""
    starts = (bare(order), re.sub(r"(?i)^(\w+?)(?:ing|s)\b", r"\1", bare(order)))
    return {name for name, verbs in SENSES.items() if any(map(verbs.match, starts)) or verbs.search(_han(order))}


def _han(text: str) -> str:
    return re.sub(r"[\x00-\x7f]+", " ", text)
