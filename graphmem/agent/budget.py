"""Keeping text inside a number of characters."""

from graphmem.retrieval.context import inert


def clip(text: str, length: int) -> str:
    """A text cut to `length` characters, at a space if one is near, so that no identifier is left in half.

    >>> clip("refund order A-1042 today", 17)
    'refund order…'
    """
    if len(text) <= length:
        return text
    kept = text[: max(length, 1)]
    gap = max(kept.rfind(" "), kept.rfind(","))
    return kept[: gap if gap > length // 2 else -1] + "…" if length > 0 else ""


def line(text: str, length: int) -> str:
    """Stored text as part of one line of a prompt, where it cannot pass for a heading or a citation."""
    return clip(inert(text[: 4 * length + 8]).strip(), length)
