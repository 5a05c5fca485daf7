"""All that `steps` itself says to the user, in English and in Chinese."""

_SAYINGS = {
    "question": (
        "What is {wanted}? I need it before I can do this: {part}",
        "还缺少信息（{wanted}），能告诉我吗？之后才能执行：{part}",
    ),
    "left out": (
        "Where does {detail} belong? Until I know, I will not do this: {part}",
        "{detail} 指的是什么？弄清之前不会执行：{part}",
    ),
    "no tool": (
        "I have no tool that I am sure is meant, so I did not do this: {part}",
        "没有确定合适的工具，所以没有执行：{part}",
    ),
    "no order": (
        "I am not sure that you want it done now, so I did not do this: {part}",
        "不确定你是否要现在执行，所以没有执行：{part}",
    ),
    "unmarked": (
        "{tool} may have effects, so I did not call it for a question. If it has none, mark it read_only.",
        "{tool} 可能有副作用，所以没有用它回答问题。如果没有副作用，请将它标记为 read_only。",
    ),
    "no result": (
        "The step before gave no result, so I did not do this: {part}",
        "前一步没有结果，所以没有执行：{part}",
    ),
    "false": ("The condition is not met, so I did not do this: {part}", "条件不成立，所以没有执行：{part}"),
    "unclear": (
        "I cannot tell whether the condition is met, so I did not do this: {part}",
        "无法确定条件是否成立，所以没有执行：{part}",
    ),
    "undone": ("Not done: {part}", "未完成：{part}"),
    "nothing": ("I could not make anything of this task.", "我没能完成这个任务。"),
    "from memory": ("From memory, and not checked: {text}", "以下凭记忆回答，未经核实：{text}"),
    "extract": ("Extract from the source:\n\n{text}", "原文摘录：\n\n{text}"),
    "miss": ("I could not get a result for {subject}: {why}", "没有得到{subject}的结果：{why}"),
    "found": ("{subject}: {result}", "{subject}的查询结果：{result}"),
    "foreign": ("{result}", "查询结果：{result}"),
    "sum": ("{subject} = {result}", "计算结果：{subject} = {result}"),
    "figure": ("The result is {result}.", "计算结果：{result}"),
    "winner": ("{subject} is {quality}.", "{subject}{quality}。"),
    "failed": ("I could not do this ({tool}): {result}", "未能完成（{tool}）：{result}"),
    "done": ("Done ({tool}): {result}", "已执行（{tool}）：{result}"),
}


def say(key: str, zh: bool, **values: str) -> str:
    return _SAYINGS[key][zh].format(**values)
