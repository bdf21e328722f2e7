"""The words that people use for whether, where and in what stage a game was played."""

import polars as pl

from buzzer.events.errors import InputError
from buzzer.sources.cells import FLAGS, Cells, word_key


def _words(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


OVERTIMES = {"ot": 1, "reg": 0} | {word: int(flag) for word, flag in FLAGS.items()}
OVERTIMES |= {form.format(n): n for n in range(21) for form in ("{}", "{}ot", "ot{}")}

FINAL, TO_COME, CALLED_OFF = "final", "to_come", "called_off"
STATUSES = _words(
    final="final f ft finished complete completed played closed ended done over true yes 1",
    to_come="scheduled upcoming pre pregame preview tbd tba notstarted notplayed unplayed pending"
    " live in inprogress halftime half ht 1sthalf 2ndhalf endofperiod endperiod delayed false no 0",
    called_off="postponed ppd canceled cancelled canc forfeit forfeited uncontested nocontest"
    " suspended abandoned void voided",
)
STATUSES |= {f"endof{part}": TO_COME for part in ("1st", "2nd", "3rd", "4th", "half", "ot")}
STATUSES |= {f"{final}{ot}": FINAL for final in ("final", "f") for ot in OVERTIMES if "ot" in ot}
STATUSES |= {f"status{word}": meaning for word, meaning in STATUSES.items()}

STAGES = _words(
    regular="regular regularseason reg nonconference",
    conference_tournament="conferencetournament conferencetourney conftournament conftourney",
    ncaa_tournament="ncaatournament ncaatourney ncaa marchmadness",
    other_postseason="otherpostseason nit wnit wbit cbi cit wbi",
)
SITES = _words(H="h home vs", A="a away road at @", N="n neutral neutralsite neutralcourt")


def words_in(cells: Cells, header: str | None) -> set[str | None]:
    """A column's different words, with None if any cell is blank."""
    return {cell and word_key(cell) for cell in cells.filled(header).unique()}


def neutral_sites(cells: Cells, header: str, warnings: list[str]) -> pl.Series:
    """N for each neutral game. The letter N itself may mean "no" or "neutral": the rest of the
    column says which."""
    meanings = SITES | {word: "N" if flag else "H" for word, flag in FLAGS.items()}
    words, place = words_in(cells, header), f"{cells.table.name}: N under {header}"
    others = words - {"n", None}
    if "n" in words and not any(FLAGS.get(word or "") for word in others):
        if any(word in FLAGS for word in others):
            raise InputError(f'{place} could mean "no" or "neutral": write yes and no')
        if others or None in words:
            meanings["n"] = "N"
        if not others:
            meaning = "neutral" if None in words else "no"
            warnings.append(f'{place} was read as "{meaning}"; yes and no leave no doubt')
    return cells.choice(header, meanings, "yes or no")
