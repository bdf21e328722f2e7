"""A server on loopback that answers like the services, and fails on request."""

import datetime as dt
import gzip
import hashlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.services import responses


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        service, url = self.server, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        with service.lock:
            service.requests.append((url.path, query, self.headers))
            fault = service.fault_for(self.path)
        try:
            if fault == "hang":
                service.closing.wait(5)
            elif isinstance(fault, int | tuple):
                status, headers = fault if isinstance(fault, tuple) else (fault, {})
                self.reply(status, b"no", headers)
            else:
                status, body, headers = service.answer(url.path, query, self.headers)
                body = fault if isinstance(fault, bytes) else body
                self.reply(status, body, headers, fault)
        except ConnectionError:
            pass

    def reply(self, status, body, headers, fault=None):
        if not isinstance(body, bytes):
            body = json.dumps(body).encode()
        if fault == "garbled":  # whole as far as HTTP can tell
            body = body[: len(body) // 2]
        if "gzip" in self.headers.get("Accept-Encoding", "") and status == 200:
            body, headers = gzip.compress(body, 1), headers | {"Content-Encoding": "gzip"}
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if fault == "trickle":
            for at in range(len(body)):
                self.wfile.write(body[at : at + 1])
                self.server.closing.wait(0.02)
        else:
            self.wfile.write(body[: len(body) // 2] if fault == "truncated" else body)


class StandIn(ThreadingHTTPServer):
    """Serves `games`, `files` (by name) and `markets` (by series or slug)."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.games, self.files, self.markets = [], {}, {}
        self.requests, self.faults, self.sent = [], [], []
        self.cbbd_page = 3000
        self.lock, self.closing = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def environment(self):
        services = ("espn", "cbbd", "polymarket", "sportsdataverse")
        return {f"BUZZER_{name.upper()}_URL": f"{self.url}/{name}" for name in services} | {
            "BUZZER_CBBD_KEY": "test-key",
            "BUZZER_HTTP_BACKOFF": "0",
        }

    def fail(self, fault, where="", times=10**9):
        """`fault` is a status, a status with headers, another body, or "hang", "truncated",
        "garbled" or "trickle". It meets the next requests whose address holds `where`."""
        self.faults.append([fault, where, times])

    def fault_for(self, address):
        for entry in self.faults:
            if entry[1] in address and entry[2] > 0:
                entry[2] -= 1
                return entry[0]
        return None

    def asked(self, ending):
        return [query for path, query, _ in self.requests if path.endswith(ending)]

    def publish(self, season, games, sport="men"):
        for name, frame in responses.season_frames(season, games, sport).items():
            frame.write_parquet(file := io.BytesIO())
            self.files[f"{name}.parquet"] = file.getvalue()

    def answer(self, path, query, headers):
        _, service, rest = path.split("/", 2)
        found = getattr(self, f"_{service}")(rest, query, headers)
        return found if isinstance(found, tuple) else (200, found, {})

    def _espn(self, path, query, headers):
        if not headers.get("User-Agent", "").startswith("buzzer/"):
            return 403, b"", {}
        if path.endswith("/summary"):
            return responses.summary(next(g for g in self.games if str(g.id) == query["event"]))
        if not query["dates"].isdigit():
            return 400, b"", {}
        day = dt.datetime.strptime(query["dates"], "%Y%m%d").date()
        games = [
            game
            for game in self.games
            if game.day == day and query.get("groups") == ("100" if game.ncaa else "50")
        ]
        limit = int(query.get("limit", 25))
        return responses.scoreboard(games[: limit if limit <= 500 else 25])

    def _cbbd(self, path, query, headers):
        if headers.get("Authorization") != "Bearer test-key":
            return 401, b"", {}
        if path == "teams":
            return responses.cbbd_teams(self.games)
        first, last = (dt.datetime.fromisoformat(query[f"{e}DateRange"]) for e in ("start", "end"))
        games = sorted((g for g in self.games if first <= g.start <= last), key=lambda g: g.start)
        write = {
            "games": responses.cbbd_games,
            "games/teams": responses.cbbd_boxes,
            "lines": responses.cbbd_lines,
        }
        return write[path](games[: self.cbbd_page])

    def _polymarket(self, path, query, headers):
        """Two events a page."""
        markets = self.markets.get(query.get("series_id") or query["slug"], [])
        at = int(query.get("after_cursor", 0))
        page = {"events": [{"markets": [market]} for market in markets[at : at + 2]]}
        return page | ({"next_cursor": str(at + 2)} if at + 2 < len(markets) else {})

    def _sportsdataverse(self, path, query, headers):
        return 302, b"", {"Location": f"{self.url}/objects/{path.rpartition('/')[2]}"}

    def _objects(self, name, query, headers):
        if name not in self.files:
            return 404, b"", {}
        tag = f'"{hashlib.sha256(self.files[name]).hexdigest()}"'
        if headers.get("If-None-Match") == tag:
            return 304, b"", {}
        self.sent.append(name)
        return 200, self.files[name], {"ETag": tag}
