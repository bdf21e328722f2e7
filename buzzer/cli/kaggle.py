"""`kaggle`."""

from pathlib import Path
from typing import Any

import click

from buzzer.api import InputError, League
from buzzer.cli.options import format_option, model_option, with_league
from buzzer.cli.output import Column, note, say, show


@click.group()
def kaggle() -> None:
    """Write or score a March Machine Learning Mania submission."""


@kaggle.command()
@click.argument("sample", type=click.Path(path_type=Path))
@model_option
@click.option(
    "--cutoff", metavar="DATE", help="The last day that counts; by default Selection Sunday."
)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Or stdout.")
@with_league
def submission(league: League, sample: Path, output: Path | None, **options: Any) -> None:
    """Forecast every ID in a sample submission, for men and women.

    SAMPLE is the sample file among Kaggle's other files, or their folder.

    \b
    buzzer kaggle submission kaggle/SampleSubmissionStage2.csv -o submission.csv
    """
    if output and output.exists() and sample.exists() and output.samefile(sample):
        raise InputError(f"{output} is the sample itself: choose another name")
    chances = league.kaggle_submission(sample, **options)
    text = "\n".join(["ID,Pred", *(f"{name},{chance:.6f}" for name, chance in chances.items())])
    if output:
        output.write_text(f"{text}\n", newline="\n")
        note(f"Wrote {len(chances):,} forecasts to {output}.")
    else:
        say(text)


@kaggle.command()
@click.argument("folder")
@model_option
@click.option("--seasons", metavar="YEARS", help="Such as 2021-2025; by default the last five.")
@click.option("--submission", metavar="FILE", help="Score this file instead of a model.")
@format_option
@with_league
def score(league: League, folder: str, form: str, **options: Any) -> None:
    """Brier scores on past tournaments, beside a seeds-only baseline.

    The model is frozen on each Selection Sunday. As on Kaggle, play-in games do not count.

    \b
    buzzer kaggle score kaggle/ --seasons 2021-2025 --model kalman
    """
    columns = [
        Column("Season", lambda row: str(row.season or "all")),
        Column("League", "league"),
        Column("Games", "games", "d"),
        Column("Brier", "brier", ".4f"),
        Column("Seeds only", "seeds_brier", ".4f"),
    ]
    show(league.kaggle_score(folder, **options), form, columns)
