"""Which Wikipedia to ask: the one that is set, or the one in whose script the query is written."""

import re
from dataclasses import dataclass

from footwork.core.errors import SetupError
from footwork.core.text import is_chinese

_CHINESE_VARIANTS = {"zh-cn", "zh-tw", "zh-hk", "zh-mo", "zh-sg", "zh-my", "zh-hans", "zh-hant"}
# The first match wins, so a language that is known by a few letters precedes the one whose script it shares.
_LETTERS = {
    "ja": "[ぁ-ゖァ-ヺ]",  # Without the middle dot, which Chinese puts in foreign names.
    "ko": "[가-힣]",
    "uk": "[іїєґ]",
    "ru": "[а-я]",
    "el": "[α-ω]{2}",  # One letter alone is a symbol.
    "he": "[\u05d0-\u05ea]",
    "fa": "[\u067e\u0686\u0698\u06a9\u06af\u06cc]",
    "ar": "[\u0621-\u064a]",
    "hi": "[\u0904-\u0939]",
    "th": "[\u0e01-\u0e2e]",
}


@dataclass(frozen=True)
class Edition:
    language: str
    variant: str | None = None
    """The script and vocabulary to show. Chinese pages are stored in a mixture."""


def edition_for(query: str, setting: str | None) -> Edition:
    code = language_code(setting or "auto")
    if code == "auto":
        code = _language_of(query)
    if code == "zh":
        code = "zh-tw" if _is_traditional(query) else "zh-cn"
    return Edition("zh", code) if code in _CHINESE_VARIANTS else Edition(code)


def language_code(setting: str) -> str:
    """`setting` as Wikipedia spells it. It becomes part of a host name, so nothing else gets through."""
    code = setting.strip().lower().replace("_", "-")
    if not re.fullmatch(r"auto|simple|[a-z]{2,3}(-[a-z]{2,9}){0,2}", code):
        raise SetupError(f"{setting!r} is not a Wikipedia language. Give a code such as en, de, zh or zh-tw, or auto.")
    code = re.sub(r"^zh-han[st]-", "zh-", code)
    has_region = re.fullmatch(r"[a-z]{2}-[a-z]{2}", code) and code not in _CHINESE_VARIANTS
    return code[:2] if has_region else code


def _language_of(query: str) -> str:
    latin_words = len(re.findall("[A-Za-z]+", query))
    if latin_words <= len(query.split()) / 2 or is_chinese(query):
        for language, letters in _LETTERS.items():
            if re.search(letters, query.lower()):
                return language
    return "zh" if is_chinese(query) else "en"


def _is_traditional(text: str) -> bool:
    """Big5 has only traditional characters and GB 2312 only simplified ones, so see which loses fewer."""
    return text.encode("big5", "replace").count(b"?") < text.encode("gb2312", "replace").count(b"?")
