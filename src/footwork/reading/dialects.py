"""The markup in which model families write calls and reasoning. A new family is a new row, not a new parser."""

_NAME = r"([^\s<>\"']{1,100}+)"
_SPACE = r"(?:｜+DSML｜+|\|+DSML\|+|\w{1,12}:)?"  # A tag's namespace.

OPENERS = (
    # Hermes, Qwen, GLM, Granite, Seed, MiniMax, Nemotron, DeepSeek's DSML
    rf"<{_SPACE}(?:tool_?calls?|function_?calls?|tool_use|tool_code|TOOLCALL)>",
    r"<\|tool_calls?\|?>",  # Granite, Phi, Gemma
    r"<[｜|]tool[▁_ ]calls?[▁_ ](?:section_)?(?:begin|start)[｜|]>",  # DeepSeek, Kimi, LFM
    r"<\|python_(?:tag|start)\|>",  # Llama
    r"<\|START_ACTION\|>",  # Command-R
    r"<\|action_start\|>",  # InternLM
    r"<start_function_call>",  # FunctionGemma
    r"\[TOOL_(?:CALLS|REQUEST)\]",  # Mistral, LM Studio
    r"functools(?=\[\s*\{)",  # Phi, FireFunction
    r"```tool_(?:code|calls?)\b",  # Gemma
)
"""What announces calls. After it comes a JSON call, `name(…)`, a head, or a name and then its arguments."""

HEADS = (
    rf"<function=[\"']?{_NAME}[\"']?>?",  # Llama, Qwen Coder, Seed
    rf"<{_SPACE}(?:invoke|function|tool_call) name=[\"']?{_NAME}[\"']?\s*>?",  # MiniMax, DSML, Claude
    rf"to=functions\.{_NAME}(?:\s*<\|(?:channel|constrain)\|>\w*|\s+json)*+",  # gpt-oss
    rf"✿FUNCTION✿\s*[:：]?\s*{_NAME}",  # Qwen-Agent
)
"""What announces one call and holds its name."""

NAME_PREFIXES = (r"function<[｜|]tool[▁_ ]sep[｜|]>", r"call:", r"<(?:tool_)?name>")

SEPARATORS = (
    r"<[｜|]tool[▁_ ]sep[｜|]>",
    r"<\|tool_call_argument_begin\|>",
    r"<\|message\|>",
    r"\[CALL_ID\]\w*",
    r"\[ARGS\]",
    r"✿ARGS✿\s*[:：]?",
    r"</(?:tool_)?name>",
    r"<(?:arguments|parameters)>",
)
"""What may stand between a name and its arguments."""

PARAMETERS = (
    rf"<parameter=[\"']?{_NAME}[\"']?>",
    rf"<{_SPACE}param(?:eter)? name=[\"']?{_NAME}[\"']?[^<>]{{0,60}}>",
    rf"<arg_key>\s*{_NAME}\s*</arg_key>\s*<arg_value>",
)
PARAMETER_END = rf"</{_SPACE}(?:param(?:eter)?|arg_value)>"

CLOSERS = (
    rf"</{_SPACE}(?:tool_?calls?|function(?:_?calls?)?|invoke|tool_use|tool_code|TOOLCALL|arguments|parameters)>",
    r"<[｜|]tool[▁_ ]calls?[▁_ ](?:section_)?end[｜|]>",
    r"<\|(?:/tool_calls?|call|python_end|END_ACTION|action_end)\|>",
    r"<tool_call\|>|<end_function_call>|\[END_TOOL_REQUEST\]|/>",
)

RESULTS = (
    r"<\|?(?:tool_(?:response|result|output)|function_(?:result|response)|observation|START_TOOL_RESULT)",
    r"<[｜|]tool[▁_ ]output|\[TOOL_RESULTS\]|✿RESULT✿|\nObservation:|<\|start\|>functions",
)
"""What starts a result. In a reply it is invented, and so is all that follows."""

REASONING = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<scratchpad>": "</scratchpad>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|>",
}

TURN_STARTS = ("<|start|>assistant", "<|channel|>final<|message|>", "<|START_RESPONSE|>", "✿RETURN✿:")
TURN_ENDS = (
    *("<|im_end|>", "<|eot_id|>", "<|eom_id|>", "<|eot|>", "<|end|>", "<|return|>", "<|endoftext|>"),
    *("<|end_of_text|>", "<｜end▁of▁sentence｜>", "<end_of_turn>", "<turn|>", "<|END_RESPONSE|>"),
)
