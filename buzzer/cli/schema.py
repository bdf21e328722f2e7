"""`schema`."""

import json

import click

from buzzer.api import schemas


@click.command()
@click.argument("name", type=click.Choice(schemas.SCHEMAS), default="events")
def schema(name: str) -> None:
    """Print the JSON Schema of events or of a feed's records.

    \b
    buzzer schema feed > feed.schema.json
    """
    click.echo(json.dumps(schemas.schema(name), indent=1))
