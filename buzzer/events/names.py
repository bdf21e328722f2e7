"""How team names are compared."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_PLAIN = str.maketrans("\u2018\u2019\u02bc\u2010\u2013\u2014", "'''---")
"""Spreadsheets and phones turn a typed apostrophe or hyphen into these."""

NATIONAL = "ncaa"
"""The name of the national tournament. Conference tournaments take other names."""


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """The name without case, spacing or Unicode form. Empty if the name cannot be a team's."""
    letters = "".join(unicodedata.normalize("NFKC", name).casefold().translate(_PLAIN).split())
    if letters.isprintable():
        return letters
    if any(unicodedata.category(letter) == "Cc" for letter in letters):
        return ""
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Cf")


def tidy(name: str) -> str:
    """The name as it is shown."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def near_names(name: str, known: Iterable[str], most: int = 3) -> list[str]:
    """Names that a person may have meant. Only ever suggested, never matched."""
    from rapidfuzz import fuzz, process

    key = name_key(name)
    by_key = {name_key(other): other for other in known}
    by_key.pop(key, None)
    alike = process.extract(key, sorted(by_key), scorer=fuzz.ratio, limit=most, score_cutoff=75)
    close = [other for other, _, _ in alike]
    containing = sorted((other for other in by_key if len(key) > 2 and key in other), key=len)
    return [by_key[other] for other in dict.fromkeys(close + containing)][:most]
