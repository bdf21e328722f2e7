"""People's own tables of games: home and away, winner and loser, or team and opponent."""

import datetime as dt
from collections.abc import Mapping, Sequence

import polars as pl

from buzzer.events.errors import InputError
from buzzer.events.names import name_key
from buzzer.events.rules import BOX, SIDES
from buzzer.sources import statuses
from buzzer.sources.calendars import moments
from buzzer.sources.cells import FLAGS, Cells, as_numbers
from buzzer.sources.documents import Document
from buzzer.sources.game_ids import GameIds
from buzzer.sources.headers import USUAL, match_headers, unread
from buzzer.sources.reading import Reading, Settings
from buzzer.sources.sides import home_and_away
from buzzer.sources.statuses import CALLED_OFF, FINAL, SITES, STATUSES, TO_COME
from buzzer.sources.tables import Table, header_key

SOURCE = "csv"
FORMS = [("home", "away"), ("winner", "loser"), ("team", "opponent")]
_SITE_MARK = r"(?i)^(@\s*|at\s+|vs\.?\s+)"
_SCORE_PAIR = r"^(\d+) ?[-:\u2013] ?(\d+)$"


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    tables = [document.table for document in documents if document.table is not None]
    for header in filter(None, settings.columns.values()):
        if not any(table.has(header) for table in tables):
            raise InputError(f"--columns: {tables[0].name} has no column called {header!r:.60}")
    ids = GameIds(SOURCE, settings.history)
    for table in tables:
        reading += _GameTable(table, settings, ids).read()
    return reading


def lacking(table: Table, chosen: Mapping[str, str]) -> list[str]:
    """The fields that keep this from being a table of games."""
    return _form(match_headers(table, chosen))[1]


def why_not(table: Table, chosen: Mapping[str, str]) -> str:
    fields = lacking(table, chosen)
    wanted = [f"{field} ({chosen[field]})" if chosen.get(field) else field for field in fields]
    mend = ",".join(f"{field}=HEADER" for field in fields)
    if fields == ["home_score", "away_score"] and (both := table.find(*USUAL["score"])):
        mend = f"home_score={both},away_score={both} if the home score comes first"
    return (
        f"{table.name}: missing column: {', '.join(wanted)}."
        f" Its columns are {', '.join(table.frame.columns)!r:.300}."
        f" Say which is which with --columns {mend}"
    )


def _form(headers: Mapping[str, str]) -> tuple[tuple[str, str], list[str]]:
    """The form that fits best, and what it lacks."""

    def lacks(form: tuple[str, str]) -> list[str]:
        # Only between a winner and a loser is it certain whose half of "75-65" is whose.
        paired = form[0] == "winner" and "score" in headers
        needed = ["date", *form, *([] if paired else [f"{side}_score" for side in form])]
        return [field for field in needed if field not in headers]

    form = min(FORMS, key=lambda form: len(lacks(form)))
    return form, lacks(form)


def _without_marks(opponents: pl.Series) -> tuple[pl.Series, pl.Series | None]:
    """The names in a schedule's `at Duke` and `vs Yale`, and the sites if it has such marks."""
    marks = opponents.str.extract(_SITE_MARK)
    if marks.is_null().all():
        return opponents, None
    away = marks.str.contains("(?i)^[@a]").fill_null(False)
    sites = away.replace_strict({True: "A", False: "H"}, return_dtype=pl.String)
    return opponents.str.replace(_SITE_MARK, ""), sites


def _is_forfeit(scores: Sequence[pl.Series]) -> pl.Series:
    """From a column for each side, or one that holds both."""
    if len(scores) == 1:
        scores = [scores[0].str.extract(_SCORE_PAIR, side) for side in (1, 2)]
    one, other = map(as_numbers, scores)
    return ((one * other == 0) & (one + other).is_in([1.0, 2.0])).fill_null(False)


class _GameTable:
    def __init__(self, table: Table, settings: Settings, ids: GameIds) -> None:
        self._table, self._chosen, self._ids = table, settings.columns, ids
        self._cells = Cells(table, settings.day_first)
        self._headers = match_headers(table, settings.columns)
        self._form = _form(self._headers)[0]
        scores = [self._headers.get(f"{side}_score", "") for side in self._form]
        self._scores = list(dict.fromkeys(scores if all(scores) else [self._headers["score"]]))
        """A header for each side, or one whose cells hold both scores."""
        self._used = set(self._scores)
        self._reading = Reading()

    def read(self) -> Reading:
        reading, table, cells = self._reading, self._table, self._cells
        status = self._status()
        unplayed = (status != FINAL).fill_null(False)
        dates = cells.date(self._header("date"), required=True)
        columns = {"date": dates} | self._sides() | self._details(dates)
        marked = None
        if self._form[0] == "team":
            columns["away"], marked = _without_marks(columns["away"])
        if (site := self._site(columns, marked)) is not None:
            columns["site"] = site
        self._check(columns)
        # Nothing else about a game that was not played has to make sense: teams may be "TBD".
        cells.excuse(unplayed)
        games = pl.DataFrame(columns)
        # A row such as "January" alone is a heading, not a game.
        reading.not_played = int((unplayed & (games["home"] + games["away"]).is_not_null()).sum())
        reading.withdraw(SOURCE, games.filter(status == CALLED_OFF))
        kept = cells.good & ~unplayed
        games, lines = self._arranged(
            games.filter(kept).with_columns(line=table.lines.filter(kept))
        )
        reading.problems += cells.problems
        if "game_id" in games.columns and (row := self._ids.first_taken(games)) is not None:
            games = games.drop("game_id")
            reading.warnings.append(
                f"{table.name}, line {lines[row]}: an earlier table gave this game_id to another"
                " game, so this table's games are known by their days and teams instead"
            )
        reading.add_games(SOURCE, games, table.name, lines)
        reading.problems.sort()
        self._warn(games, lines)
        return reading

    def _header(self, field: str) -> str | None:
        if header := self._headers.get(field):
            self._used.add(header)
        return header

    def _label(self, header: str) -> pl.Series:
        return self._cells.name(header, required=False)

    def _status(self) -> pl.Series:
        """By the status column, else by the scores: none yet, 2-0, or a word such as PPD."""
        cells = self._cells
        stated = cells.choice(self._header("status"), STATUSES, "a status such as final")
        scores = [cells.filled(header) for header in self._scores]
        words = pl.select(pl.coalesce(scores)).to_series()
        meanings = {
            word: STATUSES.get(header_key(word), FINAL) if word[0].isalpha() else FINAL
            for word in words.drop_nulls().unique()
        }
        implied = words.replace_strict(meanings, default=TO_COME, return_dtype=pl.String)
        forfeits = stated.is_null() & _is_forfeit(scores)
        if len(rows := forfeits.arg_true()):
            self._reading.warnings.append(
                f"{self._table.name}, line {self._table.lines[rows[0]]}: a score of 2-0 or 1-0 is"
                f" a forfeit, and moves no rating ({len(rows):,} in all)"
            )
        return stated.fill_null(implied.set(forfeits, CALLED_OFF))

    def _sides(self) -> dict[str, pl.Series]:
        """The form's first side goes under `home` for now."""
        cells, columns = self._cells, {}
        for at, (side, its) in enumerate(zip(SIDES, self._form, strict=True)):
            columns[side] = cells.name(self._header(its))
            if len(self._scores) == 2:
                columns[f"{side}_score"] = cells.whole(self._scores[at], required=True)
            else:
                pairs = cells.text(self._scores[0])
                score = pairs.str.extract(_SCORE_PAIR, at + 1).cast(pl.Int64, strict=False)
                cells.refuse(score.is_null(), "the score is not written like 75-65")
                columns[f"{side}_score"] = score
            kinds = {"id": cells.id, "conference": self._label} | dict.fromkeys(BOX, cells.whole)
            for detail, kind in kinds.items():
                if header := self._header(f"{its}_{detail}"):
                    columns[f"{side}_{detail}"] = kind(header)
        return columns

    def _details(self, dates: pl.Series) -> dict[str, pl.Series]:
        cells, columns = self._cells, {}
        for field, kind in [("season", cells.season), ("city", self._label)]:
            if header := self._header(field):
                columns[field] = kind(header)
        if header := self._header("stage"):
            columns["stage"] = cells.choice(header, statuses.STAGES, "a known stage")
        if header := self._header("overtimes"):
            columns["overtimes"] = cells.choice(header, statuses.OVERTIMES, "a number of overtimes")
        if header := self._header("market_margin"):
            columns["market_margin"] = cells.number(header)
        elif header := self._header("home_spread"):
            columns["market_margin"] = -cells.number(header)
        tipoffs = moments(cells.text(self._header("tipoff") or self._headers["date"]))
        if tipoffs.null_count() < len(tipoffs):
            columns["tipoff"] = tipoffs
        if header := self._header("game_id"):
            # People's files often number their games from 1 again each season.
            seasons = dates.dt.year() + (dates.dt.month() >= 7).cast(pl.Int32)
            columns["game_id"] = seasons.cast(pl.String) + "/" + cells.id(header)
        return columns

    def _site(self, columns: Mapping[str, pl.Series], marked: pl.Series | None) -> pl.Series | None:
        """Where the first side played: H, A or N. None if the table does not say."""
        cells, first, site = self._cells, self._form[0], marked
        if (header := self._site_header()) is not None:
            self._used.add(header)
            site = cells.choice(header, SITES, "home, away or neutral")
            if first == "home" or "@" in statuses.words_in(cells, header):
                site = site.fill_null("H")
        elif first != "home" and (header := self._header("home")):
            site = self._hosts(header, columns)
        if header := self._header("neutral"):
            neutral = statuses.neutral_sites(cells, header, self._reading.warnings)
            if site is None:
                site = neutral.fill_null("H") if first == "home" else neutral.clear(len(neutral))
            site = site.set((neutral == "N").fill_null(False), "N")
        if site is not None:
            cells.refuse(site.is_null(), f"nothing says whether the {first} was at home or away")
        return site

    def _site_header(self) -> str | None:
        """A column called `location` or `venue` may hold arenas instead. One without a header
        counts if it marks games with @."""
        if header := self._headers.get("site"):
            words = statuses.words_in(self._cells, header)
            return header if "site" in self._chosen or words & SITES.keys() else None
        unnamed = (h for h in self._table.frame.columns if h.startswith("Unnamed"))
        return next((h for h in unnamed if "@" in statuses.words_in(self._cells, h)), None)

    def _hosts(self, header: str, columns: Mapping[str, pl.Series]) -> pl.Series:
        """From a column that names the home team, or says whether the first side was it."""
        words = SITES | {word: "H" if flag else "A" for word, flag in FLAGS.items() if word != "n"}
        if "y" in statuses.words_in(self._cells, header):
            words["n"] = "A"
        rows = zip(self._cells.text(header), columns["home"], columns["away"], strict=True)
        sites = [
            host
            and {name_key(one or ""): "H", name_key(other or ""): "A"}.get(
                name_key(host), words.get(header_key(host))
            )
            for host, one, other in rows
        ]
        return pl.Series(sites, dtype=pl.String)

    def _check(self, columns: Mapping[str, pl.Series]) -> None:
        cells = self._cells
        if self._form[0] == "winner":
            lower = columns["home_score"] < columns["away_score"]
            cells.refuse(lower, "the winner has the lower score")
        if "game_id" in columns:
            sides = pl.col(*SIDES).str.to_lowercase().str.replace_all(r"\s", "")
            shared = [pl.min_horizontal(sides), pl.max_horizontal(sides), pl.col("date")]
            unlike = (part != part.first().over("game_id") for part in shared)
            reused = pl.sum_horizontal(unlike) > 1
            rows = pl.DataFrame(columns).select(reused & pl.col("game_id").is_not_null())
            cells.refuse(rows.to_series(), "an earlier row gives the same game_id to another game")

    def _arranged(self, games: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
        if "site" not in games.columns and self._form[0] != "home":
            self._reading.warnings.append(
                f"{self._table.name} does not say who was at home, so its games count as neutral;"
                " --columns site=HEADER names a column of H, A and N"
            )
            games = games.with_columns(site=pl.lit("N"))
        if "site" in games.columns:
            games = home_and_away(games, keep_neutral=self._form[0] == "home")
        if self._form[0] == "team":  # such tables list each game once for each of its teams
            games = games.unique(["date", *SIDES, "home_score", "away_score"], maintain_order=True)
        return games.drop("line"), games["line"]

    def _warn(self, games: pl.DataFrame, lines: pl.Series) -> None:
        name, warnings, dates = self._table.name, self._reading.warnings, games["date"]
        if "season" in games.columns:
            autumn = (games["season"] == dates.dt.year()) & (dates.dt.month() >= 10)
            if len(rows := autumn.arg_true()):
                warnings.append(
                    f"{name}, line {lines[rows[0]]}: {dates[rows[0]]} counts in the season that"
                    " ends that year. If it begins then, import again with --columns season="
                )
        if others := unread(self._table, self._used):
            warnings.append(f"{name}: these columns were not read: {', '.join(others)!r:.300}")
        if len(ahead := (dates > dt.date.today() + dt.timedelta(1)).arg_true()):
            warnings.append(
                f"{name}, line {lines[ahead[0]]}: a final is dated {dates[ahead[0]]}, in the future"
            )
