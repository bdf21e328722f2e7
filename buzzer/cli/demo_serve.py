"""`demo --serve`: the demo in a browser."""

import threading

from buzzer.api import League
from buzzer.api.demo import DemoSeason
from buzzer.api.demo_show import play
from buzzer.cli.output import note
from buzzer.cli.serve import run_server, write_token
from buzzer.web.settings import Settings


def serve_demo(league: League, season: DemoSeason, seed: int, port: int, speed: float) -> None:
    """The league holds the past seasons. Returns when the server is stopped."""
    league.on_progress = lambda *_: None
    stop = threading.Event()

    def play_until_stopped() -> None:
        for seconds, news in play(league, season, seed):
            if news:
                note(news)
            if stop.wait(seconds / speed):
                return

    player = threading.Thread(target=play_until_stopped)
    try:
        run_server(Settings(league.directory, port=port, token=write_token()), player.start)
    finally:
        stop.set()
        if player.is_alive():
            player.join()
