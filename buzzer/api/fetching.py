"""Whole seasons from sportsdataverse."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from buzzer.api.dates import today
from buzzer.api.files import FileVerbs, ImportSummary
from buzzer.api.following import FollowVerbs
from buzzer.engine.seasons import SeasonsLike, chosen_seasons
from buzzer.events.days import season_of
from buzzer.events.errors import NotFoundError, SourceError
from buzzer.snapshots.health import attempted

FIRST_SEASON = 2002
USUAL_SEASONS = 6


class FetchVerbs(FollowVerbs, FileVerbs):
    def fetch(
        self, seasons: SeasonsLike = None, *, dry_run: bool = False, **settings: Any
    ) -> ImportSummary:
        """Download seasons, by default the last six, and add what is news, all at once.

        Files are kept in the store's `cache` folder and sent again only when republished. Rows
        that cannot be used are left out and listed. `settings` are those of ServiceSettings.
        """
        from buzzer.sources.services.sportsdataverse import SOURCE

        current = season_of(today())
        if seasons is None:
            seasons = range(current - USUAL_SEASONS + 1, current + 1)
        wanted = chosen_seasons(seasons, range(FIRST_SEASON, current + 2))
        now, failure = dt.datetime.now(dt.UTC).replace(microsecond=0), None
        try:
            summary = self._fetch(wanted, current, dry_run, settings)
        except SourceError as error:
            failure = error
        if not dry_run:
            self._save_health(
                attempted(self._health(SOURCE), now, str(failure) if failure else None)
            )
        if failure:
            raise SourceError(f"{failure}. Nothing was imported", failure.status)
        return summary

    def _fetch(
        self, seasons: Sequence[int], current: int, dry_run: bool, given: dict[str, Any]
    ) -> ImportSummary:
        from buzzer.sources.reading import Reading, Settings
        from buzzer.sources.services import sportsdataverse
        from buzzer.sources.services.http import Client
        from buzzer.sources.services.releases import download, season_files
        from buzzer.sources.services.settings import ServiceSettings

        settings, reading = ServiceSettings.of(self.name, given), Reading()
        cache = self.directory / "cache" / sportsdataverse.SOURCE
        known = self._history()
        told = Settings(settings.sport, history=lambda: known)
        with closing(Client(settings.sportsdataverse_url, settings)) as client:
            for done, season in enumerate(seasons):
                paths, files = season_files(settings.sport, season), []
                for step, path in enumerate(paths):
                    self.on_progress("Fetching", done + step / len(paths), len(seasons))
                    if file := download(client, path, cache):
                        files.append(file)
                    elif files or (season >= current and len(seasons) > 1):
                        reading.warnings.append(f"{Path(path).name} is not published")
                    else:
                        raise NotFoundError(
                            f"sportsdataverse has no {season} season (404 for {path})."
                            " Nothing was imported"
                        )
                    if not files:
                        break
                if files:
                    reading += sportsdataverse.read_season(files, told)
        return self._take(reading, skip_bad=True, dry_run=dry_run)
