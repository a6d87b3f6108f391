"""When two spellings are the same name."""

import re
import unicodedata

USER = "user"
"""Who "I" is when an episode or a question has no speaker."""

_RELATION_GAPS = re.compile(r"[\s\x00-\x1f_-]+")


def tidy(name: str) -> str:
    """A name as it is shown: as written, but for stray white space."""
    return " ".join(name.split())


def name_key(name: str) -> str:
    """The form in which names are compared: letter case, Unicode form and spacing do not count.

    >>> name_key("  SETU\u0301BAL ") == name_key("Setúbal")
    True
    """
    if name.isascii():
        return tidy(name.lower())
    return tidy(unicodedata.normalize("NFKC", name.casefold()).casefold().replace("’", "'"))


def relation_key(relation: str) -> str:
    """The form in which relations are compared.

    >>> relation_key("Lives in"), relation_key("co-owns")
    ('lives_in', 'co_owns')
    """
    return _RELATION_GAPS.sub("_", name_key(relation))
