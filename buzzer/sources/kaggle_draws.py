"""Kaggle's seeds and slots."""

import re

from buzzer.events.brackets import Entrant, Slot
from buzzer.events.catalog import build
from buzzer.events.errors import InputError
from buzzer.sources.kaggle_teams import Folder, kind_of
from buzzer.sources.tables import Table

Draw = tuple[list[Entrant], list[Slot]]
REGIONS = "WXYZ"
_SEED = rf"^[{REGIONS}](\d\d)[ab]?$"


def is_seeds(table: Table) -> bool:
    return kind_of(table) == "NCAATourneySeeds"


def kaggle_draws(folder: Folder) -> dict[int, Draw]:
    """By season. A file of slots need not be in any order, and holds no ids to tell its league."""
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

    cells = folder.cells(folder.table("NCAATourneySlots"))
    columns = [cells.name(header) for header in ("Slot", "StrongSeed", "WeakSeed")]
    for season, name, top, bottom in cells.good_rows(
        cells.whole("Season", required=True), *columns
    ):
        if season in draws:
            draws[season][1].append(Slot(name=name, top=top, bottom=bottom))
    if problems := folder.problems:
        raise InputError("Kaggle's files have rows that cannot be used:", list(map(str, problems)))
    return draws


def _region_names(folder: Folder) -> dict[tuple[int, str], str]:
    names = {}
    for cells in map(folder.cells, folder.tables("Seasons")):
        for letter in REGIONS:
            for season, name in cells.good_rows(
                cells.whole("Season"), cells.text(f"Region{letter}")
            ):
                names[season, letter] = name or letter
    return names
