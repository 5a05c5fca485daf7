"""A Hugging Face tokenizer and chat template, in GGUF's terms."""

from pathlib import Path
from typing import Any

from gguf import GGUFWriter, TokenType

from footwork.models.local.checkpoint import Unconvertible, read_json

_LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
QWEN_WORDS = _LLAMA_3_WORDS.replace("{1,3}", "")

# GGUF does not store how text is split into words, only the name of one of the ways built into llama.cpp.
# With the wrong name a model still runs, but worse, so an unknown way is refused rather than guessed.
_WORD_SPLITTERS: dict[tuple[str, ...], str] = {
    ("Digits", "ByteLevel"): "smollm",
    (_LLAMA_3_WORDS, "ByteLevel"): "llama-bpe",
    (QWEN_WORDS, "ByteLevel"): "qwen2",
    ("ByteLevel",): "gpt-2",
}


def add_vocabulary(writer: GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    if not (folder / "tokenizer.json").is_file():
        raise Unconvertible("it has no tokenizer.json")
    tokenizer = read_json(folder / "tokenizer.json")
    settings = read_json(folder / "tokenizer_config.json")

    writer.add_tokenizer_model("gpt2")  # llama.cpp's name for any byte-level BPE.
    writer.add_tokenizer_pre(_word_splitter(tokenizer))
    texts, types = _tokens(tokenizer, config["vocab_size"])
    writer.add_token_list(texts)
    writer.add_token_types(types)
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )

    roles = {"bos": writer.add_bos_token_id, "eos": writer.add_eos_token_id, "pad": writer.add_pad_token_id}
    for role, add in roles.items():
        if (token := _token_for(role, texts, settings, config)) is not None:
            add(token)
    writer.add_add_bos_token(_starts_with_bos(tokenizer))

    if (template := folder / "chat_template.jinja").is_file():
        writer.add_chat_template(template.read_text("utf-8"))
    elif settings.get("chat_template"):
        writer.add_chat_template(settings["chat_template"])


def _word_splitter(tokenizer: dict[str, Any]) -> str:
    if tokenizer["model"].get("type") != "BPE" or tokenizer["model"].get("byte_fallback"):
        raise Unconvertible("its tokenizer is SentencePiece-style, and only byte-level BPE is converted")
    stages = _stages(tokenizer.get("pre_tokenizer"), "pretokenizers")
    signature = tuple(stage.get("pattern", {}).get("Regex", stage["type"]) for stage in stages)
    if signature not in _WORD_SPLITTERS:
        raise Unconvertible("its tokenizer splits words unlike SmolLM2's, Llama 3's, Qwen's or GPT-2's")
    return _WORD_SPLITTERS[signature]


def _tokens(tokenizer: dict[str, Any], count: int) -> tuple[list[str], list[TokenType]]:
    """The text and type of each of the model's `count` embeddings, which are often more than the tokenizer uses."""
    known = {token: (text, TokenType.NORMAL) for text, token in tokenizer["model"]["vocab"].items()}
    for added in tokenizer.get("added_tokens", ()):
        known[added["id"]] = added["content"], TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
    if max(known) >= count:
        raise Unconvertible(f"its tokenizer has {max(known) + 1} tokens, but config.json says {count}")
    tokens = [known.get(token) or (f"[PAD{token}]", TokenType.UNUSED) for token in range(count)]
    return [text for text, _ in tokens], [kind for _, kind in tokens]


def _token_for(role: str, texts: list[str], settings: dict[str, Any], config: dict[str, Any]) -> int | None:
    """The tokenizer's choice comes first: chat models name the end of a turn there, and often only there."""
    named = settings.get(f"{role}_token")
    text = named["content"] if isinstance(named, dict) else named
    if text in texts:
        return texts.index(text)
    listed = config.get(f"{role}_token_id")
    token = listed[0] if isinstance(listed, list) else listed
    return token if isinstance(token, int) and 0 <= token < len(texts) else None


def _starts_with_bos(tokenizer: dict[str, Any]) -> bool:
    stages = _stages(tokenizer.get("post_processor"), "processors")
    return any("SpecialToken" in stage["single"][0] for stage in stages if stage["type"] == "TemplateProcessing")


def _stages(component: dict[str, Any] | None, key: str) -> list[dict[str, Any]]:
    """A tokenizer's component is absent, one stage, or a sequence of stages under `key`."""
    return list(component.get(key, [component])) if component else []
