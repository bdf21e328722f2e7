"""Prometheus metrics: of requests as they pass, and of the leagues when scraped."""

import time
from collections.abc import Callable, Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import generate_latest
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from buzzer.web.health import Health, LeagueHealth
from buzzer.web.site import Site

_LEAGUE_GAUGES: dict[str, tuple[str, Callable[[LeagueHealth], float]]] = {
    "healthy": ("1 unless the health check finds a problem.", lambda h: not h.problems),
    "games": ("Games that count.", lambda h: h.games),
    "feed_seq": ("The number of the newest feed record.", lambda h: h.seq),
    "log_lag": ("Events in the log that are not yet rated.", lambda h: h.lag),
    "rejects": ("Messages that could not be used.", lambda h: h.rejects),
    "last_event_timestamp_seconds": (
        "When the last event was rated.",
        lambda h: h.last_event_at.timestamp() if h.last_event_at else 0,
    ),
}


class Metrics(Collector):
    def __init__(self, site: Site) -> None:
        self._site, self._health = site, Health(True, [])
        self._registry = registry = CollectorRegistry()
        self.requests = Counter(
            "buzzer_http_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "buzzer_http_request_seconds",
            "Time to the first byte.",
            ["route"],
            buckets=(0.001, 0.005, 0.025, 0.1, 0.25, 1, 5),
            registry=registry,
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def text(self, health: Health) -> bytes:
        self._health = health
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        for name, (meaning, value) in _LEAGUE_GAUGES.items():
            gauge = GaugeMetricFamily(f"buzzer_{name}", meaning, labels=["league"])
            for league in self._health.leagues:
                gauge.add_metric([league.league], value(league))
            yield gauge
        feeds = ["league", "feed"]
        listening = GaugeMetricFamily("buzzer_subscribers", "Open streams.", labels=feeds)
        sent = CounterMetricFamily("buzzer_records_sent", "Records streamed.", labels=feeds)
        up = GaugeMetricFamily("buzzer_worker_up", "1 while it works.", labels=["league", "worker"])
        for name, served in self._site.open.items():
            for feed, broadcast in served.broadcasts.items():
                listening.add_metric([name, feed], broadcast.subscribers)
                sent.add_metric([name, feed], broadcast.records_sent)
            for worker in served.workers:
                up.add_metric([name, worker.name], not worker.problem)
        yield from (listening, sent, up)


class Measured:
    """Labels requests by their route's name, so that no caller can add a time series."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()

        async def measure(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", None) or "other"
                self._metrics.requests.labels(route, message["status"]).inc()
                self._metrics.seconds.labels(route).observe(time.perf_counter() - start)
            await send(message)

        await self._app(scope, receive, measure)
