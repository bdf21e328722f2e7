"""Bracket files: a seeded field or Kaggle's draw, with any tables of slots and sites."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from buzzer.events.base import TeamRef
from buzzer.events.brackets import BETTER_SEED, MAX_FIELD, NATIONAL, BracketSet, Entrant, Slot
from buzzer.events.catalog import build
from buzzer.events.doubles import Schedules
from buzzer.events.errors import InputError, LimitError
from buzzer.events.history import History
from buzzer.events.names import name_key, near_names
from buzzer.sources.cells import Cells
from buzzer.sources.documents import Document, open_documents
from buzzer.sources.kaggle_draws import Draw, is_seeds, kaggle_draws
from buzzer.sources.kaggle_teams import PREFIXES, Folder
from buzzer.sources.seeding import Seeded, has_home_courts, seeded_draw, with_home_courts
from buzzer.sources.tables import Table

TEAM = ("team", "school", "team name")
UNDER_WAY = 10
"""Games a team: more than a tournament alone gives, and enough that every school has played."""


@dataclass(frozen=True)
class BracketOptions:
    league: str
    season: int | None = None
    """By default the newest; for Kaggle's files, every season that has games."""
    name: str = NATIONAL
    date: dt.date | None = None
    home_courts: bool | None = None


def read_brackets(
    paths: Sequence[Path], options: BracketOptions, history: History
) -> list[BracketSet]:
    """The brackets in some files, naming their teams as the league does."""
    documents = [
        document
        for path in paths
        for file in (_seeds_in(path, options.league) if path.is_dir() else [path])
        for document in open_documents(file)
    ]
    tables = [document.table for document in documents if document.table is not None]
    seasons = sorted(set(history.games["season"].tolist()))
    if any(map(is_seeds, tables)):
        folder = Folder(documents, options.league)
        draws = kaggle_draws(folder)
        wanted = [options.season] if options.season else [s for s in seasons if s in draws]
        if not wanted or wanted[0] not in draws:
            raise InputError(
                f"Kaggle's seeds have no tournament for {options.season or seasons[-1]}"
            )
        draws, options = {s: draws[s] for s in wanted}, replace(options, league=folder.league)
    else:
        draws = {options.season or seasons[-1]: _draw(documents, tables)}
    sites = [table for table in tables if table.has("slot") and table.find("city", "host")]
    if len(draws) > 1 and (sites or options.date):
        raise InputError("a date and sites belong to one season: name it with --season")
    return [as_bracket(season, draw, sites, options, history) for season, draw in draws.items()]


def rows_of(table: Table, columns: Callable[[Cells], Sequence[Any]]) -> list[Any]:
    """Some columns of a small table as rows. Raises InputError if any row is bad."""
    cells = Cells(table)
    rows = cells.good_rows(*columns(cells))
    if problems := cells.problems:
        raise InputError(f"{table.name} has rows that cannot be used:", list(map(str, problems)))
    return rows


def _seeds_in(folder: Path, league: str) -> list[Path]:
    path = folder / f"{PREFIXES.get(league, 'M')}NCAATourneySeeds.csv"
    if not path.is_file():
        raise InputError(f"{folder} is a folder without Kaggle's {path.name}: name the files")
    return [path]


def _draw(documents: Sequence[Document], tables: Sequence[Table]) -> Draw:
    fields = [table for table in tables if table.has("seed") and table.find(*TEAM)]
    if len(fields) != 1:
        names = ", ".join(document.name for document in documents) or "the file"
        raise InputError(
            f"{names}: a bracket is one table with the columns region, seed and team, or Kaggle's"
            f" seeds and slots; found {len(fields)}"
        )
    for table in tables:
        if table is not fields[0] and not (table.has("slot") and table.find("top", "city", "host")):
            raise InputError(
                f"{table.name} has neither slot, top and bottom nor slot, city and host"
            )
    field = _field(fields[0])
    trees = [table for table in tables if table.has("slot", "top", "bottom")]
    if not trees:
        return seeded_draw(field)
    entrants = [
        build(Entrant, {"label": t.team, "team": t.team, "seed": t.seed, "region": t.region})
        for t in field
    ]
    rows = [
        row
        for table in trees
        for row in rows_of(table, lambda c: [c.name("slot"), c.name("top"), c.name("bottom")])
    ]
    spelt = {name_key(name): name for name in [*(t.team for t in field), *(row[0] for row in rows)]}
    return entrants, [
        Slot(name=name, top=spelt.get(name_key(top), top), bottom=spelt.get(name_key(low), low))
        for name, top, low in rows
    ]


def _field(table: Table) -> list[Seeded]:
    if not 2 <= len(table) <= MAX_FIELD:
        raise LimitError(f"{table.name} has {len(table):,} teams; a bracket has 2 to {MAX_FIELD}")

    def columns(cells: Cells) -> list[Any]:
        # Play-in teams are often marked, as in 16a or 11*.
        written = cells.text("seed", required=True).str.normalize("NFKC")
        seeds = written.str.extract(r"^#?([0-9]{1,3})(?:[.,]0+|[abAB*])?$").cast(int)
        cells.refuse(
            written.is_not_null() & ~seeds.is_between(1, MAX_FIELD).fill_null(False),
            lambda row: f"seed is {written[row]!r:.40}: not a number from 1 to {MAX_FIELD}",
        )
        byes = cells.whole("byes")
        cells.refuse(
            ~byes.is_between(0, MAX_FIELD).fill_null(True), "byes is not a count of rounds"
        )
        regions = cells.text("region")
        if regions.is_not_null().any():
            regions = cells.name("region")
        return [table.lines, regions, seeds, cells.name(table.find(*TEAM)), byes]

    field, regions, lines = [], dict[str, str](), dict[str, int]()
    for line, region, seed, team, byes in rows_of(table, columns):
        if (first := lines.setdefault(name_key(team), line)) != line:
            raise InputError(
                f"{table.name}, lines {first} and {line}: {team} is in the bracket twice"
            )
        field.append(
            Seeded(region and regions.setdefault(name_key(region), region), seed, team, byes)
        )
    return field


def as_bracket(
    season: int,
    draw: Draw,
    sites: Sequence[Table],
    options: BracketOptions,
    history: History,
) -> BracketSet:
    entrants, slots = _known(draw[0], season, history), draw[1]
    check_playing(entrants, season, history)
    for table in sites:
        slots = _with_sites(table, entrants, slots, history)
    fields = {"season": season, "name": options.name, "date": options.date}
    bracket = build(BracketSet, fields | {"entrants": entrants, "slots": slots})
    hosted = options.home_courts
    if hosted is None:
        hosted = has_home_courts(bracket, options.league)
    return with_home_courts(bracket) if hosted else bracket


def _known(entrants: Sequence[Entrant], season: int, history: History) -> list[Entrant]:
    """A team without a game is a misspelling, and would otherwise be rated as a newcomer."""
    playing, teams = set(history.playing_teams()), history.teams
    known, unknown = [], []
    for entrant in entrants:
        team = team_in(history, TeamRef(entrant.team, entrant.team_id))
        if team is not None and team in playing:
            name, team_id = teams.grouping.refs[team]
            known.append(entrant.model_copy(update={"team": name, "team_id": team_id}))
        else:
            near = near_names(entrant.team, [teams.names[other] for other in playing])
            hint = f". Did you mean {' or '.join(near)}?" if near else ""
            unknown.append(f"{entrant.team!r} ({entrant.label}){hint}")
    if unknown:
        raise InputError(
            f"the {season} bracket names teams that have no games in this league (`buzzer teams"
            " alias` adds a spelling):",
            unknown,
        )
    return known


def check_playing(entrants: Sequence[Entrant], season: int, history: History) -> None:
    """A team that sits out a season which the rest of the field plays is a school's old name.

    Its rating would be stale, and the school's tournament games would never settle its slots.
    """
    found = (team_in(history, TeamRef(entrant.team, entrant.team_id)) for entrant in entrants)
    field, names = [team for team in found if team is not None], history.teams.names
    games = history.games
    sides = [games[side][games["season"] == season] for side in ("home", "away")]
    played = np.bincount(np.concatenate(sides), minlength=len(names))
    if not field or played[field].all() or np.median(played[field]) < UNDER_WAY:
        return
    schedules, others = Schedules(history), sorted(set(played.nonzero()[0].tolist()) - set(field))
    idle = []
    for team in (team for team in field if not played[team]):
        heirs = schedules.stand_ins(team, others) if schedules.games_of(team) else []
        near = near_names(names[team], [names[other] for other in others])
        # A conference may see several new names at once, so a near one among them is surest.
        likely = [names[heir] for heir in heirs]
        likely = [name for name in near if name in likely] or near or likely[:3]
        idle.append(names[team] + (f" (now {' or '.join(likely)}?)" if likely else ""))
    raise InputError(
        f"these teams of the {season} bracket have no games that season, though the others do."
        " If one plays under another name, join the two with `buzzer teams merge`:",
        idle,
    )


def team_in(history: History, ref: TeamRef) -> int | None:
    """By its id if the league has met that, else by its name."""
    team = history.teams.find(*ref)
    return history.teams.find(ref.name) if team is None else team


def _with_sites(
    table: Table, entrants: Sequence[Entrant], slots: Sequence[Slot], history: History
) -> list[Slot]:
    by_name = {name_key(slot.name): index for index, slot in enumerate(slots)}
    labels = {history.teams.find(e.team, e.team_id): e.label for e in entrants}
    placed = list(slots)
    rows = rows_of(table, lambda c: [table.lines, c.name("slot"), c.text("city"), c.text("host")])
    for line, name, city, host in rows:
        place = f"{table.name}, line {line}"
        if name_key(name) not in by_name:
            some = ", ".join(slot.name for slot in slots[:3])
            raise InputError(f"{place}: no slot is called {name!r:.60}; they look like {some}")
        if host and name_key(host) == name_key(BETTER_SEED):
            host = BETTER_SEED
        elif host:
            if (team := history.teams.find(host)) not in labels:
                raise InputError(f"{place}: the host {host!r:.60} is not in the bracket")
            host = labels[team]
        index = by_name[name_key(name)]
        placed[index] = build(Slot, slots[index].model_dump() | {"city": city, "host": host})
    return placed
