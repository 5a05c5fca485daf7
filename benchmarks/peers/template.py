"""SmolLM3's chat template, mended so that a peer gets the best from it."""

from pathlib import Path

from gguf import GGUFReader

_CALLS = (
    "{%- for call in message.tool_calls or [] -%}"
    """{{- '<tool_call>\\n{"name": "' + call.function.name + '", "arguments": ' -}}"""
    "{{- call.function.arguments | tojson -}}{{- '}\\n</tool_call>' -}}"
    "{%- endfor -%}"
)
_CONTENT = """{{- content.lstrip("\\n") + "<|im_end|>\\n" -}}"""
_MENDS = {
    # It drops the calls of earlier turns, so the model would see results of calls that it never made.
    _CONTENT: """{{- content.lstrip("\\n") -}}""" + _CALLS + """{{- "<|im_end|>\\n" -}}""",
    # It thinks by default, for minutes on a CPU. Footwork does not think either.
    'set reasoning_mode = "/think"': 'set reasoning_mode = "/no_think"',
}


def mended_template(weights: Path) -> str:
    template = GGUFReader(weights).fields["tokenizer.chat_template"].contents()
    for old, new in _MENDS.items():
        if old not in template:
            raise SystemExit(f"{weights.name} has not SmolLM3's chat template. Give one with --template.")
        template = template.replace(old, new)
    return template
