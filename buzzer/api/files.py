"""Importing files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from buzzer.api.importing import ImportVerbs, Outcome
from buzzer.events.errors import InputError

if TYPE_CHECKING:
    from buzzer.events.games import GameVoided
    from buzzer.sources.reading import Reading


class ImportSummary(Outcome, frozen=True):
    not_played: int = 0
    """Games listed without a final score."""
    skipped: list[str] = msgspec.field(default_factory=list)
    """Bad rows that were left out, each with its file, line and cause."""
    dry_run: bool = False


class FileVerbs(ImportVerbs):
    def import_files(
        self,
        *paths: str | os.PathLike[str],
        columns: Mapping[str, str] | None = None,
        day_first: bool | None = None,
        skip_bad: bool = False,
        dry_run: bool = False,
    ) -> ImportSummary:
        """Add whatever is news in files and folders, all at once or not at all.

        `columns` says which header holds a field, as in `{"home": "Host"}`. `day_first` settles
        dates such as 01/02/2025. Bad rows raise an InputError that lists them, unless `skip_bad`.
        """
        from buzzer.sources.reading import Settings
        from buzzer.sources.recognition import read_files

        self.on_progress("Reading", 0, None)
        settings = Settings(self.name, columns or {}, day_first, self._history)
        reading = read_files([Path(path).expanduser() for path in paths], settings)
        return self._take(reading, skip_bad=skip_bad, dry_run=dry_run)

    def _take(
        self, reading: Reading, *, skip_bad: bool = False, dry_run: bool = False
    ) -> ImportSummary:
        problems = list(map(str, reading.problems))
        if problems and not skip_bad:
            rows = "1 row" if len(problems) == 1 else f"{len(problems):,} rows"
            raise InputError(
                f"{rows} cannot be used, so nothing was imported (--skip-bad takes the rest):",
                problems,
            )
        if reading.log and reading.events:
            raise InputError("an exported log goes back whole: import it apart from other files")
        if reading.log:
            outcome = self.import_log(reading.log, dry_run=dry_run)
        else:
            outcome = self.ingest([*reading.events, *self._voids(reading)], dry_run=dry_run)
        fields = msgspec.structs.asdict(outcome)
        fields["warnings"] = reading.warnings + outcome.warnings
        return ImportSummary(
            **fields, not_played=reading.not_played, skipped=problems, dry_run=dry_run
        )

    def _voids(self, reading: Reading) -> list[GameVoided]:
        if not reading.withdrawn:
            return []
        from buzzer.events.withdrawals import standing

        with self._state() as state:
            return standing(state.history, reading.withdrawn, reading.events)
