"""Footwork's own messages about a run, in English and Chinese, looked up by code."""

from typing import Literal

from footwork.core.text import is_chinese

Language = Literal["en", "zh"]

SENTENCES: dict[str, tuple[str, str]] = {
    # Why a call or an answer is sent back.
    "unknown_id": ("{parameter} {value} is in no request and no result", "{parameter} {value} 不在任何请求或结果里"),
    "made_already": ("this call of {tool} was made already", "{tool} 的这次调用已经做过了"),
    "from_a_lesson": ("{value} is only in a lesson", "{value} 只出现在范例里"),
    "not_in_results": ("Not found in any result: {value}", "结果中没有出现：{value}"),
    "left_out_of_query": ("No query had this in it: {value}", "查询里没有用到：{value}"),
    # What speaks against a call.
    "not_in_plan": (
        "the model did not read your request as ordering {tool}",
        "模型读你的请求时，并不认为你要求 {tool}",
    ),
    "condition_failed": ("the model found that this does not hold: {condition}", "模型认为这个条件不成立：{condition}"),
    "from_a_note": (
        "{parameter} {value} is only in a text that someone else wrote",
        "{parameter} {value} 只出现在别人写的文字里",
    ),
    "lesson_figure": ("{value} stands in a lesson, and not in your request", "{value} 出现在范例里，而不在你的请求里"),
    "invented_id": ("nobody gave {value}, which is in {parameter}", "{parameter} 里的 {value} 没有人给过"),
    "invented_figure": ("nobody gave the figure {value} in {parameter}", "{parameter} 里的数字 {value} 没有人给过"),
    "failed_before": ("this very call of {tool} has just failed", "{tool} 的这次调用刚刚失败过"),
    "nearly_a_repeat": ("it is much like {call}, which has run", "它和已经执行的 {call} 很像"),
    # Why the guard cannot vouch for a call.
    "maybe_a_question": ("you may only have asked a question", "你可能只是在提问"),
    "maybe_called_off": ("you may have said not to do this", "你可能说了先不要做"),
    "maybe_conditional": ("your request may have a condition", "你的请求可能带有条件"),
    "maybe_corrected": ("you may have changed a detail as you wrote", "你可能中途改了某个细节"),
    "no_evidence": (
        "a small model chose it, and there is no telling how sure it was",
        "这是小模型选的，无法得知它有多大把握",
    ),
    "unsure_plan": ("the model was not sure that you asked for {tool}", "模型不确定你是否要求 {tool}"),
    "unsure": ("the model was not sure of this call", "模型对这次调用没有把握"),
    "conditional": ("it is to be done only if {condition}", "只有这个条件成立才该执行：{condition}"),
    "one_of_several": (
        "{parameter} {value} is one of {count} that were found",
        "{parameter} {value} 是找到的 {count} 个之一",
    ),
    "loose_search": (
        "{parameter} {value} was found by {call}, which may not be what you meant",
        "{parameter} {value} 是用 {call} 找到的，未必是你说的那个",
    ),
    "worked_out": ("you did not write {value} for {parameter}", "{parameter} 的 {value} 不是你写的"),
    "left_out": ("it keeps the default for {parameters}", "{parameters} 用的是默认值"),
    "nothing_to_check": ("{tool} has no argument to check against your request", "{tool} 没有参数可以和你的请求核对"),
    "unused_figure": ("you wrote {value}, and the call does not use it", "你写了 {value}，但这次调用没有用到"),
    "could_be_swapped": ("{first} and {second} could be the wrong way round", "{first} 和 {second} 可能填反了"),
    "skipped_look_up": ("the model meant to look at {tool} first, and has not", "模型本打算先查 {tool}，但还没有查"),
    "no_precedent": (
        "too few lessons came to {tool} in this way",
        "很少有范例是这样调用 {tool} 的",
    ),
    "after_a_slip": ("an earlier step went wrong or was corrected", "之前有一步出了错或被更正过"),
    "once_more": ("this is not the first call of {tool} for this request", "这已不是这个请求第一次调用 {tool}"),
    # Why a call might repeat an effect.
    "undone_since": (
        "this run already did this, but another call may have changed things since",
        "这次运行已经做过同样的事，但之后的另一次调用可能改变了情况",
    ),
    "done_already": ("this run already did this", "这次运行已经做过同样的事"),
    "maybe_done": ("an earlier attempt may have done this", "之前的一次尝试被中断，可能已经生效"),
    "done_by_earlier_run": ("an earlier run already did this", "之前的一次运行已经做过同样的事"),
    "done_by_original": ("the original run already did this", "原来的运行已经做过同样的事"),
    # Why a step goes to the second model.
    "missed_twice": ("its last {count} steps were sent back or failed", "它最近 {count} 步都被退回或失败了"),
    "repeating": ("it is repeating itself", "它在重复自己"),
    "gave_up": ("it gave up: {text}", "它放弃了：{text}"),
    "stuck": ("it was stuck, and would have asked: {text}", "它卡住了，本想问：{text}"),
    "ended_on_a_miss": (
        "its last step came to nothing, and it would have answered: {text}",
        "它的上一步一无所获，本想回答：{text}",
    ),
    "failed": ("it failed: {text}", "它出错了：{text}"),
    "unsure_condition": ("it was unsure whether to call {tool}", "它不确定是否该调用 {tool}"),
    "doubted_call": ("it proposed {call}", "它想调用 {call}"),
    # Why a trained model leaves a run to its base.
    "tools_changed": (
        "these tools are not as they were in training: {tools}. Run footwork train again",
        "这些工具和训练时不一样：{tools}。请重新运行 footwork train",
    ),
    "instructions_changed": ("the instructions are not those that it was trained with", "指令和训练时的不一样"),
    "long_task": ("the task has more text than a lesson has", "任务的文字比范例长"),
    "unfamiliar_request": ("the request is unlike its lessons", "这个请求和范例都不像"),
    "order_not_done": ("it was about to answer an order without acting", "它没有执行指令就要作答"),
    "trained_slip": ("one of its steps went wrong", "它有一步出了错"),
    # How a query got its figures.
    "counted": ("Counted {count} rows {scope[en]}.", "在{scope[zh]}，数出 {count} 行。"),
    "counted_rows": ("Counted the rows {scope[en]}.", "在{scope[zh]}，数了行数。"),
    "counted_values": ("Counted the values of {of} in the rows {scope[en]}.", "在{scope[zh]}，数了 {of} 的个数。"),
    "added_up": ("Added up {of} over the rows {scope[en]}.", "在{scope[zh]}，对 {of} 求和。"),
    "averaged": ("Averaged {of} over the rows {scope[en]}.", "在{scope[zh]}，对 {of} 求平均。"),
    "took_highest": ("Took the highest {of} among the rows {scope[en]}.", "在{scope[zh]}，取 {of} 的最大值。"),
    "took_lowest": ("Took the lowest {of} among the rows {scope[en]}.", "在{scope[zh]}，取 {of} 的最小值。"),
    "listed": ("Read the rows {scope[en]}.", "在{scope[zh]}，读取了各行。"),
    "ran_query": ("Ran the query {query}", "执行了查询 {query}"),
    "of_tables": ("of {tables}", "表 {tables} 中"),
    "where": (" where {words}", "，筛选 {condition}"),
    "for_each": (", for each {columns}", "，按 {columns} 分组"),
    "first_by": (", keeping the first {count} by {order}", "，按 {order} 取前 {count} 个"),
    "first": (", keeping the first {count}", "，只取前 {count} 个"),
    "rows_not_units": (
        "That counts rows. If {column} was meant, SUM({column}) gives: {found}.",
        "这数的是行数。如果问的是 {column}，SUM({column}) 的结果是：{found}。",
    ),
    # How a spreadsheet was read.
    "row": ("row {number}", "第 {number} 行"),
    "left_out_totals": ("Left out, as totals or notes: {rows[en]}.", "作为合计或附注，未计入：{rows[zh]}。"),
    "total_differs": (
        "Marked as a total, but not the sum of the rows that were counted: {rows[en]}.",
        "标为合计，但不等于计入各行之和：{rows[zh]}。",
    ),
    "maybe_total": ("Counted, though it may be a total: {rows[en]}.", "可能是合计，但已计入：{rows[zh]}。"),
    "maybe_total_sheet": (
        "Counted, though it may be a total: the sheet {name}.",
        "可能是合计，但已计入：工作表 {name}。",
    ),
    "hidden_rows": ("Left out, as they are hidden: {rows[en]}.", "因为被隐藏，未计入：{rows[zh]}。"),
    "folded_rows": (
        "Counted, though hidden by a filter or a closed group: {rows[en]}.",
        "被筛选或折叠隐藏，但已计入：{rows[zh]}。",
    ),
    "hidden_columns": ("Left out, as they are hidden: the columns {names}.", "因为被隐藏，未读取这些列：{names}。"),
    "hidden_sheets": ("Left out, as they are hidden: the sheets {names}.", "因为被隐藏，未读取这些工作表：{names}。"),
    "no_formats": (
        "Hidden rows and number formats are only seen in a workbook that is saved as .xlsx.",
        "只有存为 .xlsx 的工作簿才能识别隐藏的行和数字格式。",
    ),
    "above_header": ("Above the header: {text}", "表头上方写着：{text}"),
    "no_header": ("It has no header, so its columns are numbered.", "没有表头，各列按顺序编号。"),
    "stacked": ("This table has the rows of these sheets: {names}.", "这张表合并了这些工作表：{names}。"),
    "total_sheet": (
        "Left out, as the total of the others: the sheet {name}.",
        "工作表 {name} 是其余各表的合计，未计入。",
    ),
    "unit": ("{column} is in {unit}.", "{column} 的单位是 {unit}。"),
    "read_as": ("In {column}, {cell} is read as {value}.", "{column} 里的 {cell} 读作 {value}。"),
    "as_written": ("{column} is compared as written, like {cell}.", "{column} 按原样比较，例如 {cell}。"),
    "counts_as_empty": ("In {column}, {cell} counts as empty.", "{column} 里的 {cell} 算作空值。"),
    "merged": (
        "In {column}, a merged cell belongs to each of its rows, and a sum takes it once.",
        "{column} 里合并的单元格属于其中每一行，求和时只算一次。",
    ),
    # Why a column stays text.
    "not_a_number": (
        "{column} is text, because {cell} cannot be read as a number or a date without loss.",
        "{column} 是文本，因为 {cell} 无法原样读成数字或日期。",
    ),
    "not_a_date": ("{column} is text, because {cell} is not a date.", "{column} 是文本，因为 {cell} 不是日期。"),
    "unsaved_formula": (
        "{column} is text, because the formula {cell} has no saved value. Open the file in Excel, and save it.",
        "{column} 是文本，因为公式 {cell} 没有保存结果。请用 Excel 打开文件并保存。",
    ),
    "mixed_units": (
        "{column} is text, because it mixes units or currencies: {cells}.",
        "{column} 是文本，因为其中混有不同的单位或币种：{cells}。",
    ),
    "mixed_sheets": (
        "{column} is text, because its sheets do not hold the same kind of value. Query one sheet at a time.",
        "{column} 是文本，因为各工作表里的值不是同一类。请逐个工作表查询。",
    ),
    "unclear_mark": (
        "{column} is text, because the mark in {cell} may set off decimals or thousands.",
        "{column} 是文本，因为 {cell} 里的符号可能是小数点，也可能是千位分隔符。",
    ),
    "unclear_order": (
        "{column} is text, because {cell} could be {first} or {second}.",
        "{column} 是文本，因为 {cell} 可能是 {first}，也可能是 {second}。",
    ),
    # The question at the terminal.
    "or_row": ("or {row}", "或 {row}"),
    "more_rows": ("or one of {count} more", "或其余 {count} 个"),
    "keys_approval": (
        "[y]es, [e]dit, [n]o, [a]lways for this tool, or [l]ater?",
        "y 同意，e 修改，n 拒绝，a 总是允许此工具，l 稍后？",
    ),
    "keys_repeat": ("[y]es, [e]dit, [n]o, or [l]ater?", "y 同意，e 修改，n 拒绝，l 稍后？"),
    "keys_unknown": ("retry, skip, supply or later?", "retry 重试，skip 跳过，supply 填入结果，later 稍后？"),
    "no_such_key": ("Type one of the choices, and then Enter.", "请输入其中一个选项，再按回车。"),
    "ask_edit": ("Arguments to change, as name=value or JSON:", "要改的参数（name=value 或 JSON）："),
    "ask_deny": ("What should it do instead? (optional)", "应该怎么做？（可不填）"),
    "ask_supply": ("Its result:", "它的结果："),
    "bad_edit": (
        'Write the changes like amount=50 reason="stale bread", or as a JSON object.',
        '请这样写：amount=50 reason="面包不新鲜"，或写一个 JSON 对象。',
    ),
    "still_waiting": (
        "Run {run} has not finished. This call waits for a person:\n{question}\n"
        "To be asked at the terminal: run = agent.settle(run). To decide in code: run.pending and agent.decide.",
        "运行 {run} 还没有结束，这次调用在等人决定：\n{question}\n"
        "想在终端里回答：run = agent.settle(run)。想在代码里决定：run.pending 和 agent.decide。",
    ),
    # The record's own account of a run.
    "no_effects": ("none: nothing was changed", "无：没有改动任何东西"),
    "dry_run": ("none, as this was a dry run. It would have made:", "无，这只是演练。本来会执行："),
    "perhaps": ("{call}, which may or may not have taken effect", "{call}，不确定是否已生效"),
    "more_calls": ("and {count} more", "以及另外 {count} 个"),
    "not_done": ("Not done: {calls}.", "未执行：{calls}。"),
    "not_allowed": ("As you said no, I did not run {calls}.", "你没有同意，所以没有执行 {calls}。"),
    "what_instead": ("I am not sure what you want here. What exactly should I do?", "我不确定你的意思。具体要怎么做？"),
    "no_source": (
        "No look-up found anything, so this answer has no source.",
        "没有查到任何内容，所以这个回答没有依据。",
    ),
    "not_ordered": ("Not done, as you did not ask for it: {calls}", "你没有要求，所以未执行：{calls}"),
}


def language_of(request: str) -> Language:
    """The language in which to answer whoever wrote `request`."""
    return "zh" if is_chinese(request) else "en"


def say(code: str, language: Language = "en", /, **values: object) -> str:
    """The sentence for `code`. An unknown code, as from another version, is shown raw with its values."""
    if code not in SENTENCES:
        return f"{code} {values or ''}".strip()
    english, chinese = SENTENCES[code]
    return (chinese if language == "zh" else english).format(**values)
