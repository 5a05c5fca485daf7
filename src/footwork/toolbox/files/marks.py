"""Formatting that changes what a text says, written out in plain characters."""


def raised(text: str) -> str:
    """10^6 must not read as 106. The "th" of 5th, and a sign such as ®, need no mark."""
    return f"^{grouped(text)}" if any(map(str.isalnum, text)) and text not in ("st", "nd", "rd", "th") else text


def lowered(text: str) -> str:
    return f"_{grouped(text)}" if text.strip() else text


def struck(text: str) -> str:
    return f"[struck out: {text}]" if text.strip() else text


def grouped(text: str) -> str:
    return text if text.isdigit() or len(text.strip()) == 1 else f"({text})"
