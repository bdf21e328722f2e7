"""Kaggle's seeds and slots."""

import re
from collections.abc import Sequence
from pathlib import Path

from buzzer.events.brackets import NATIONAL, BracketSet, Entrant, Slot
from buzzer.events.catalog import build
from buzzer.events.errors import InputError
from buzzer.sources.documents import Document
from buzzer.sources.kaggle_teams import Folder, kind_of
from buzzer.sources.reading import Problem, Reading, Settings
from buzzer.sources.seeding import has_home_courts, with_home_courts
from buzzer.sources.tables import Table

Draw = tuple[list[Entrant], list[Slot]]
REGIONS = "WXYZ"
_SEED = rf"^[{REGIONS}](\d\d)[ab]?$"


def is_seeds(table: Table) -> bool:
    return kind_of(table) == "NCAATourneySeeds"


def recognises(document: Document) -> bool:
    return kind_of(document.table) in ("NCAATourneySeeds", "NCAATourneySlots")


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    """Brackets that the league lacks. One that it has may hold someone's sites, and is kept."""
    folder, reading = Folder(documents, settings.league), Reading()
    if not (folder.tables("NCAATourneySeeds") and folder.tables("NCAATourneySlots")):
        return Reading(warnings=["Kaggle's brackets need both its seeds and its slots"])
    loaded = {bracket.tournament() for bracket in settings.history().facts.of(BracketSet)}
    for season, (entrants, slots) in kaggle_draws(folder).items():
        if (season, NATIONAL) not in loaded:
            try:
                bracket = build(
                    BracketSet, {"season": season, "entrants": entrants, "slots": slots}
                )
            except InputError as error:
                reading.problems.append(Problem(f"Kaggle's {season} bracket", None, str(error)))
            else:
                hosted = has_home_courts(bracket, folder.league)
                reading.events.append(with_home_courts(bracket) if hosted else bracket)
    return reading


def kaggle_draws(folder: Folder) -> dict[int, Draw]:
    """By season. Slots may come in any order."""
    regions, draws = _region_names(folder), dict[int, Draw]()
    cells = folder.cells(folder.table("NCAATourneySeeds"))
    labels = cells.name("Seed")
    cells.refuse(
        ~labels.str.contains(_SEED).fill_null(True),
        lambda row: f"Seed is {labels[row]!r:.40}: not like W01 or W16a",
    )
    seasons = cells.whole("Season", required=True)
    for season, label, team in cells.good_rows(seasons, labels, folder.team_ids(cells)):
        name, team_id = folder.ref(team)
        region = regions.get((season, label[0]), label[0])
        fields = {"label": label, "team": name, "team_id": team_id, "region": region}
        entrant = build(Entrant, fields | {"seed": int(re.sub(r"\D", "", label))})
        draws.setdefault(season, ([], []))[0].append(entrant)

    cells = folder.cells(_own(folder, "NCAATourneySlots"))
    columns = [cells.name(header) for header in ("Slot", "StrongSeed", "WeakSeed")]
    for season, name, top, bottom in cells.good_rows(
        cells.whole("Season", required=True), *columns
    ):
        if season in draws:
            draws[season][1].append(Slot(name=name, top=top, bottom=bottom))
    if problems := folder.problems:
        raise InputError("Kaggle's files have rows that cannot be used:", list(map(str, problems)))
    return draws


def _own(folder: Folder, kind: str) -> Table:
    """Files without team ids tell their league only by their name."""
    tables = folder.tables(kind) or [folder.table(kind)]
    return max(tables, key=lambda table: Path(table.name).name.startswith(folder.prefix))


def _region_names(folder: Folder) -> dict[tuple[int, str], str]:
    names = {}
    if folder.tables("Seasons"):
        cells = folder.cells(_own(folder, "Seasons"))
        for letter in REGIONS:
            for season, name in cells.good_rows(
                cells.whole("Season"), cells.text(f"Region{letter}")
            ):
                names[season, letter] = name or letter
    return names
