"""The options of the commands that replay history or set parameters."""

import click


class ListsByDefault(click.Group):
    """`buzzer models --format json` is `buzzer models list --format json`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


def _pairs(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise click.BadParameter(f"{text!r:.60} is not NAME=VALUE, as in k=40")
        if values.setdefault(name, value) != value:
            raise click.BadParameter(f"{name!r:.60} is given twice")
    return values


set_option = click.option(
    "--set",
    "values",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_pairs,
    help="Change a parameter; `buzzer models list MODEL` shows them. Repeat for more.",
)
grid_option = click.option(
    "--grid",
    metavar="NAME=A,B,C",
    multiple=True,
    callback=_pairs,
    help="Values to try, or FIRST:LAST:STEP. Repeat for more parameters.",
)
seasons_option = click.option(
    "--seasons",
    "--season",
    metavar="YEARS",
    help="Such as 2025, 2023-2025 or 2019,2022-2025; by default all.",
)
frozen_option = click.option(
    "--frozen", is_flag=True, help="Score each postseason from the ratings of Selection Sunday."
)
since_option = click.option(
    "--since", metavar="DATE", help="Keep the live parameters until this day."
)
snapshot_option = click.option(
    "--snapshot", metavar="NAME", help="Go on from this snapshot, and score only later games."
)
