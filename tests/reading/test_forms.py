"""Other ways in which each kind of reply occurs."""

import pytest
from reading.support import TOOLS, outcome

from footwork.reading import read

JSON = '{"city": "Oslo", "days": 2}'
CALL = f'{{"name": "get_weather", "arguments": {JSON}}}'
PYTHON = 'get_weather(city="Oslo", days=2)'
ACTION = f"Action: get_weather\nAction Input: {JSON}"
WEATHER = {"name": "get_weather", "arguments": {"city": "Oslo", "days": 2}}
TIME = {"name": "get_time", "arguments": {}}
PARAMETERS = '<parameter name="city">Oslo</parameter>\n<parameter name="days">2</parameter>'
QWEN = "<function=get_weather>\n<parameter=city>\nOslo\n</parameter>\n<parameter=days>\n2\n</parameter>\n</function>"


def heard(reply):
    return outcome(read(reply, TOOLS))


@pytest.mark.parametrize(
    "given",
    [
        "{city: Oslo, days: 2}",
        "{city='Oslo', days=2}",
        "｛“city”：“Oslo”，“days”：２｝",
        "{”city“：”Oslo“，‘days’：‘２’}",
        '{"city": "Oslo", // the capital\n "days": 2 /* two */}',
        '{"city": "Oslo"\n "days": 2}',
        '{"City": "Oslo", "DAYS": 2.0, "metric": None}',
        f"{{{JSON}}}",
        f"{JSON}}}",
        f"'{JSON}'",
        f'"{JSON}"',
        f"[{JSON}]",
        f"```{JSON}```",
        f"```json {JSON} ```",
        f"\n\n```python\n{JSON}\n```\nNow I wait.",
        f'{{"input": {JSON}}}',
        CALL,
        f"{JSON}\nObserv",
        f"{JSON}<|im_end|>",
        "city=Oslo, days=2",
        "city=Oslo days=2",
        'city="Oslo", days=2',
        "(city='Oslo', days=2)",
        "\ncity: Oslo\ndays: 2",
        "\n- city: Oslo\n- days: 2",
        "city：Oslo，days：２",
    ],
)
def test_inputs(given):
    assert heard(f"Thought: Look.\nAction: get_weather\nAction Input: {given}") == {"calls": [WEATHER]}


@pytest.mark.parametrize(
    "reply",
    [
        f"行动：get_weather\n行动输入：{JSON}\n观察：晴\n答案：晴",
        f"想法：查。\n動作：get_weather\n動作輸入：{JSON}\n觀察：晴",
        f"工具：get_weather\n参数：{JSON}",
        f"【思考】查。\n【行动】get_weather\n【行动输入】{JSON}",
        f"Tool: get_weather\nTool Input: {JSON}",
        f"ACTION : Get Weather\nACTION_INPUT : {JSON}",
        f"Action1: getWeather\nAction Input 1: {JSON}",
        f"Action #1: functions.get_weather\nArgs: {JSON}",
        f"### Thought\nLook.\n### Action\nget_weather\n### Action Input\n{JSON}",
        f"1. Thought: Look.\n2. Action: **get_weather**\n3. Action Input: {JSON}",
        f"> *Action*: `get_weather`.\n\n> __Action Input:__ {JSON}",
        f"**Action: get_weather**\n**Action Input: {JSON}**",
        f"Action: Use the get_weather tool\nAction Input: {JSON}",
        f"Action: get_weather (to see the sky)\nAction Input: {JSON}",
        f"Action: [get_weather]\nAction Input: {JSON}",
        f"Thought: Look. Action: get_weather Action Input: {JSON}",
        f"Action: get_weather, Action Input: {JSON}",
        f"Action: get_weather\n{JSON}",
        f"Action: get_weather {JSON}",
        f"Action: get_weather[{JSON}]",
        f"Action: get_weather({JSON})",
        f"Action: {CALL}",
        f"Action: <tool_call>{CALL}</tool_call>",
        f"Action:\n```python\n{PYTHON}\n```",
        f"```\nThought: Look.\n{ACTION}\n```",
        f"Sure.\n```\n{ACTION}\n```",
        f"I will look at the sky.\n\n{ACTION}",
        f"I would need the forecast for that.\n{ACTION}",
        f"Question: Rain?\nThought: Look.\n{ACTION}\nFinal Answer: No.",
        f"Thought: The format of the answer needs a forecast.\n{ACTION}",
        f"Thought: I could write <tool_call> here.\n{ACTION}",
        "\ufeff" + ACTION.replace("\n", "\r"),
        f"Maybe\nAction: get_time\nNo.\n</think>\n{ACTION}",
        f"Maybe <tool_call>get_time</tool_call>, no.</think>{CALL}",
        f"[THINK]Action: get_time[/THINK]{ACTION}",
        f"Thought: Hm.\n<think>\nAction: get_time\n</think>\n{ACTION}",
        PYTHON,
        f"Call: {PYTHON}",
        "get_weather('Oslo', 2)",
        "get_weather（“Oslo”，days=2）",
        f"Thought: Look.\n{PYTHON}",
        f"Let me check.\n[{PYTHON}]",
        f"Let me check.\n```json\n{CALL}\n```",
        f"Let me check: {CALL}",
        f"Thought: Look.\n{CALL}\nObservation: Sun.\nFinal Answer: Sunny.",
        f"{CALL}\nThat should do it.",
        f"get_weather\n{JSON}",
        f'{{"type": "function", "function": {CALL}}}',
        f'{{"tool_calls": [{{"id": "1", "function": {CALL}}}]}}',
        f'{{"thought": "Look.", "tool": "get_weather", "tool_input": {JSON}}}',
        '{"tool": "get_weather", "city": "Oslo", "days": 2}',
        f'{{"get_weather": {JSON}}}',
        f"<|python_tag|>{CALL}<|eom_id|>",
        '<|python_tag|>get_weather.call(city="Oslo", days=2)',
        f"<function=get_weather>{JSON}</function>",
        f"<|tool_call|>[{CALL}]",
        f"<|tool_call|>[{CALL}]<|/tool_call|>",
        f"functools[{CALL}]",
        f"<TOOLCALL>[{CALL}]</TOOLCALL>",
        f"<tool_call>\n```json\n{CALL}\n```\n</tool_call>",
        f"```xml\n<tool_call>{CALL}</tool_call>\n```",
        f"I would check first. <tool_call>{CALL}</tool_call>",
        f"<tool_call>{PYTHON}</tool_call>",
        f"<tool_call>get_weather\n{JSON}</tool_call>",
        f"<tool_call><name>get_weather</name><arguments>{JSON}</arguments></tool_call>",
        f"<tool_call>{CALL}</tool_call>\n<tool_response>Sun</tool_response>\n<tool_call>get_time</tool_call>",
        f'<minimax:tool_call>\n<invoke name="get_weather">\n{PARAMETERS}\n</invoke>\n</minimax:tool_call>',
        f'<function_calls><invoke name="get_weather">{PARAMETERS}</invoke></function_calls>',
        f"<seed:think>Hm.</seed:think><seed:tool_call>{QWEN}</seed:tool_call>",
        QWEN,
        QWEN.replace("</parameter>\n", ""),
        f"<|tool_call_start|>[{PYTHON}]<|tool_call_end|>Checking the sky.",
        f'<|START_ACTION|>[{{"tool_call_id": "0", "tool_name": "get_weather", "parameters": {JSON}}}]<|END_ACTION|>',
        f"<|action_start|><|plugin|>\n{CALL}<|action_end|>",
        f"[TOOL_CALLS]get_weather[CALL_ID]a1b2[ARGS]{JSON}</s>",
        f"[TOOL_CALLS]get_weather{JSON}",
        f"```tool_code\nprint(default_api.{PYTHON})\n```",
        "<start_function_call>call:get_weather{city:<escape>Oslo<escape>,days:2}<end_function_call>",
        f"<|start|>assistant to=functions.get_weather<|channel|>commentary json<|message|>{JSON}<|call|>",
        f"<|channel|>analysis to=functions.get_weather<|message|>{JSON}",
        f"<|tool_calls_begin|><|tool_call_begin|>get_weather<|tool_sep|>{JSON}<|tool_call_end|><|tool_calls_end|>",
    ],
)
def test_one_call(reply):
    assert heard(reply) == {"calls": [WEATHER]}


@pytest.mark.parametrize(
    "reply",
    [
        f"Action: get_time\n{ACTION}",
        f"Action: get_time\nAction Input: None\nThought: And the sky.\n{ACTION}\nObservation: x\nAction: get_time",
        f"[get_time(), {PYTHON}]",
        f"get_time()\n{PYTHON}",
        f'{{"name": "get_time", "parameters": {{}}}}; {CALL}',
        f'<tool_call>[{{"name": "get_time"}}, {CALL}]</tool_call>',
        f'<tool_call>{{"name": "get_time", "arguments": null}}\n{CALL}</tool_call>',
        f"<tool_call>get_time</tool_call>\nAnd then:\n<tool_call>{CALL}</tool_call>",
        f"<tool_call><function=get_time></function>\n{QWEN}</tool_call>",
        f"[TOOL_CALLS]get_time[ARGS]{{}}[TOOL_CALLS]get_weather[ARGS]{JSON}",
        f"✿FUNCTION✿: get_time\n✿ARGS✿: {{}}\n✿FUNCTION✿: get_weather\n✿ARGS✿: {JSON}",
        "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>get_time\n```json\n{}\n```<｜tool▁call▁end｜>\n"
        f"<｜tool▁call▁begin｜>function<｜tool▁sep｜>get_weather\n```json\n{JSON}\n```<｜tool▁call▁end｜>",
    ],
)
def test_several_calls(reply):
    assert heard(reply) == {"calls": [TIME, WEATHER]}


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("save_pdf\nAction Input: One\n\n  Two\nInput: three\nObservation: Saved.", "One\n\n  Two\nInput: three"),
        ("save_pdf\nAction Input:\n```\nOne\nTwo\n```", "One\nTwo"),
        ('save_pdf\nAction Input: "Dune" by Herbert', '"Dune" by Herbert'),
        ("save_pdf\nAction Input: 'Tis the season", "'Tis the season"),
        ("save_pdf\nAction Input: 'It's late'", "It's late"),
        ("save_pdf\nAction Input: “你好”", "你好"),
        ("save_pdf\nAction Input: [Draft] Plan", "[Draft] Plan"),
        ("save_pdf\nAction Input: {name} is here", "{name} is here"),
        ("save_pdf\nAction Input: 007", "007"),
        ("save_pdf\nAction Input: E=mc2", "E=mc2"),
        ("save_pdf\nAction Input: text=One, two: three", "One, two: three"),
        ('save_pdf\nAction Input: {"text": "Say "hi" now"}', 'Say "hi" now'),
        ("save_pdf\nAction Input: {“text”：“他说“好”，就走了”}", "他说“好”，就走了"),
        ('save_pdf\nAction Input: {"text": "C:\\dir \\u4e2d\\ud83d\\ude00"}', "C:\\dir 中😀"),
        ('save_pdf\nAction Input: {"text": "a\n</think>\nObservation: b"}', "a\n</think>\nObservation: b"),
        ('save_pdf\nAction Input: {"text": "<think>a</think> <tool_call>{"}', "<think>a</think> <tool_call>{"),
        ('save_pdf(text="""One\nInput: "two"\n""")', 'One\nInput: "two"\n'),
        ("save_pdf(Io (moon))", "Io (moon)"),
        ("save_pdf[Io [moon]]\nObservation: [1]", "Io [moon]"),
        ('save_pdf["Io"]', "Io"),
        ("save_pdf【木卫一】", "木卫一"),
        ("save_pdf: Io", "Io"),
    ],
)
def test_text_survives(action, text):
    assert heard(f"Action: {action}") == {"calls": [{"name": "save_pdf", "arguments": {"text": text}}]}


@pytest.mark.parametrize(
    "action",
    [
        "tag_items\nAction Input: ['a', 'b']",
        "tag_items\nAction Input: {'items': ('a', 'b')}",
        "tag_items\nAction Input: {“items”：【“a”，“b”】}",
        'tag_items\nAction Input: {"items": "[a, b]"}',
        "tag_items(['a', 'b'])",
        "tag_items('a', 'b')",
        "<function=tag_items><parameter=items>['a', 'b']</parameter></function>",
    ],
)
def test_lists(action):
    assert heard(f"Action: {action}") == {"calls": [{"name": "tag_items", "arguments": {"items": ["a", "b"]}}]}


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Final Answer:\nOne\n\n- **Two**\nAnswer: three", "One\n\n- **Two**\nAnswer: three"),
        (f"Answer: Write this:\n{ACTION}", f"Write this:\n{ACTION}"),
        (f"Answer: <tool_call>{CALL}</tool_call>", f"<tool_call>{CALL}</tool_call>"),
        ("I know it now.\nFinal Answer: 4", "4"),
        ("Thought: Easy. Final Answer: 4", "4"),
        ("**Final Answer:** **4**", "**4**"),
        ("**Final Answer: 4**", "4"),
        ("```\nThought: Easy.\nAnswer: 4\n```", "4"),
        ("思考：好。\n行动：无\n回答：四", "四"),
        ("最終答案：四", "四"),
        ("Action: No action needed\nAnswer: 4", "4"),
        ("Thought: Easy.\nAction:\nAction Input:\nAnswer: 4", "4"),
        ("Action: Final Answer\nAction Input: 4", "4"),
        ("Action: Final Answer: 4", "4"),
        ("Action: Finish\nFinal Answer: 4", "4"),
        ("Action: finish[In (0, 1] only]", "In (0, 1] only"),
        ("Action: Finish[In [0, 1) only]", "In [0, 1) only"),
        ('Action: final_answer(answer="4")', "4"),
        ('{"action": "Final Answer", "action_input": {"sum": 4}}', '{"sum": 4}'),
    ],
)
def test_labelled_answers(reply, answer):
    reading = read(reply, TOOLS)
    assert (reading.answer, reading.labelled) == (answer, True)


@pytest.mark.parametrize(
    "reply",
    [
        "Minutes\n- Action: call the vendor\n- Owner: Ann",
        "Action: call the vendor\nOwner: Ann",
        "action: opened\nnumber: 7",
        "Quiz\n1. Largest planet?\nAnswer: Jupiter",
        "Answer 1: Mars\nAnswer 2: Io",
        "Add them.\n\nThat makes 4.\n\n**Final Answer:** 4",
        "My diary.\nThought: I should rest.\nAction: went to bed\nResult: slept",
        "Observation: the sky is blue.",
        "For sale\nTool: calculator\nPrice: 5",
        "Function: parse\nInput: a string",
        "```python\nanswer: int = 4\n```",
        f"Write:\n```\n{ACTION}\n```\nand wait.",
        f"For example:\n```json\n{CALL}\n```",
        f"Send\n{CALL}\nto the server.",
        f"Qwen writes `<tool_call>{CALL}</tool_call>` for that.",
        "The <tool_call> tag starts a call, and </think> ends a thought.",
        f"{PYTHON} returns the forecast.",
        "Wikipedia (the encyclopedia)",
        "Calculator(s) are cheap, aren't they?",
        "print(4)",
        "[1, 2, 3]",
        "[Oslo](https://example.org) is a city.",
        '{"name": "calculator", "price": 5}',
        '{"name": "Wikipedia"}',
        '{"name": "Tiny", "parameters": 135000000}',
        '{"name": "get_time", "description": "The time.", "parameters": {"type": "object"}}',
        '{"name": "Blue wh',
    ],
)
def test_ordinary_answers_come_through_whole(reply):
    reading = read(reply, TOOLS)
    assert (reading.answer, reading.labelled) == (reply, False)


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        ("incomplete", f"<think>Maybe\n{ACTION}"),
        ("incomplete", 'Action: wikipedia\nAction Input: "Great Barr'),
        ("incomplete", 'Action: wikipedia\nAction Input: {"query": "Io"\nObservation: A moon'),
        ("incomplete", "Action: wikipedia[Great Barr"),
        ("incomplete", "Action: Finish[It is"),
        ("incomplete", PYTHON[:-1]),
        ("incomplete", f"[{PYTHON}"),
        ("incomplete", CALL[:-1]),
        ("incomplete", f"<tool_call>{CALL[:-1]}</tool_call>"),
        ("incomplete", f"<tool_call>{CALL}</tool_call><tool_call>{CALL[:20]}"),
        ("incomplete", '<tool_call>{"name": "wikipedia", "arguments": "{\\"query\\": \\"I"}</tool_call>'),
        ("incomplete", "<function=get_weather><parameter=city>Oslo</parameter>"),
        ("incomplete", "<tool_call>"),
        ("unknown-tool", "Action: search the web"),
        ("unknown-tool", "Action: wikipedi\nAction Input: Io"),
        ("unknown-tool", "Call: translate('hi')"),
        ("unknown-tool", "[translate(text='hi')]"),
        ("unknown-tool", '{"name": "translate", "arguments": {"text": "hi"}}'),
        ("unknown-tool", f"{ACTION}\nAction: translate"),
        ("bad-arguments", "Action: wikipedia"),
        ("bad-arguments", "Action: get_weather\nAction Input: {'town': 'Oslo'}"),
        ("bad-arguments", "get_weather('Oslo', 2.5)"),
        ("bad-arguments", "get_weather('Oslo', city='Lima')"),
        ("bad-arguments", "wikipedia('Io', 'Europa')"),
        ("bad-arguments", "Action: calculator\nAction Input: {a: 2 + 3, b: 1, operation: add}"),
        ("unreadable", " \n"),
        ("unreadable", "<think>Hm.</think>"),
        ("unreadable", "Thought: Hm."),
        ("unreadable", "Thought: Hm.\nAction: None"),
        ("unreadable", "Final Answer:"),
        ("unreadable", f"Action Input: {JSON}"),
        ("unreadable", 'Action: wikipedia\nAction Input: {"query": ...}'),
        ("unreadable", f"<tool_call>{JSON}</tool_call>"),
        ("unreadable", "<tool_call></tool_call>"),
        ("unreadable", "<tool_call>我现在去查</tool_call>"),
        ("unreadable", "[TOOL_CALLS] []"),
        ("unreadable", 'Action: tag_items\nAction Input: {"items": ' + "[" * 40 + "]" * 40 + "}"),
    ],
)
def test_problems(kind, reply):
    assert heard(reply) == {"problem": kind}
