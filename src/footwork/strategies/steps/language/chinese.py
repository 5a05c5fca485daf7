"""Chinese has no spaces and no capitals. What is left between its function words is what a request is about."""

import re

from footwork.strategies.steps.language import mentions, moments, words
from footwork.strategies.steps.language.glossary import glosses

_FUNCTION_WORDS = """
    请问 请 麻烦你? 帮我 帮忙 能不能 可以 我想知道 我[想要们]? 你们? [他她它]们? 大家 告诉 通知 提醒 查一?查
    查[询找看]?(?:一下)? 搜索?(?:一下)? 找(?:一下|找|到)? 看(?:一下|看) 计算 算(?:一下|算) 换算成? 折合 列出 总结
    介绍 一下 现在 目前 当前 最新 最近 然后 接着 并且? 再 先 如果 要是 假如 否则 不然 就行? 查看是否 是否 是不是
    有没有 是?多少[钱件个本人克]? 多[大高长远久重] 是?什么(?:时候)? 怎么样? 如何 在?哪[儿里个些一]? 是?谁
    是?几[点个号天件本]? 还[剩有] 一共 总共 加起来 分别 [少多大小高低]于 不到 超过 乘以 除以 等于 要用 需要 按照?
    根据 关于 [加添]加?[到进入] 保?存[到成进入为] 放[到进入] 发送?[到给] 发一?[条封个]?(?=短信|消息|邮件|信息) 家里
    倍(?:[分份]量)? [里说]$ 说(?!明书) 一[个条封份本张] 这个 那个 以及 直接 还是 [这上下本]个?月 每. 的话?
    [把将给从去到在是和与跟及或都也还没了吗呢吧啊有用做对]
"""
_BETWEEN = re.compile("|".join(_FUNCTION_WORDS.split()) + r"|[^\w@.-]+|(?<=[!-~])(?=[^ -~])")
_NAME = r"[A-Za-z]+|[小老阿]\w|\w(?:经理|老师|医生|先生|女士|总)|\w{2,3}?(?=[发说，。：和、]|$)|\w{2}"
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖"
    "贾夏韦邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱覃戴严莫孔汤温乔赖庞柳倪"
)
_PERSON = re.compile(
    rf"(?:(?<=[给帮把将和跟与、，：是下查找让])|(?<=通知|告诉|提醒)|(?<!\w))(?!周[一二三四五六日天末])"
    rf"(?:[小老阿][{_SURNAMES}]|[{_SURNAMES}](?:经理|老师|医生|先生|女士|阿姨|师傅|[^\W的和订发说转在是今明还有]{{1,2}}))"
)
AND = "、|以及|还是|[和与跟及或]"


def phrases(text: str) -> list[str]:
    """The quotations, then the phrases of two characters or more, in order."""
    plain = moments.without(mentions.QUOTED.sub(" ", text))
    for person in people(plain):  # A name runs straight into its verb.
        plain = re.sub(rf"{person}(?:{words.ACTS_IN_CHINESE.pattern})", f"{person} ", plain)
    unquoted = re.sub(
        r"(?<=[^ -~])(?=[!-~])|预订|取消|删除|创建|新建|安排|设置|[一二两三四五六七八九十]+[晚天次周份位]", " ", plain
    )
    pieces = [piece.strip(".") for piece in _BETWEEN.split(unquoted)]
    worded = [piece for piece in pieces if len(piece) > 1 and not re.fullmatch(r"[\d.-]+", piece)]
    return list(dict.fromkeys([*mentions.quotations(text), *worded]))


def people(text: str) -> list[str]:
    """What looks like a person's name: a common surname where a name may stand."""
    return [name for name in _PERSON.findall(text) if not glosses(name)]


def addressee(order: str) -> str | None:
    """Whom an order is for, as in 给小王发… or 通知李明…."""
    found = re.search(rf"(?:给|通知|告诉|提醒)(?![我他她]) ?({_NAME})", order)
    return found and next((name for name in people(order) if name.startswith(found[1])), found[1])
