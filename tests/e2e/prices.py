"""A price service on 127.0.0.1."""
import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def sheet(**per_hashrate):
    """In sluice's own format, from what 1 H/s earns in a day."""
    return {coin: {"per_day": 1000 * price, "hashrate": 1000} for coin, price in per_hashrate.items()}


class PriceServer:
    """`pages` maps a path to bytes, an HTTP status, anything else as JSON, or None for no answer."""

    def __init__(self, test, pages):
        self.pages = pages
        self.requests = []  # The first line and the headers of each.
        owner, ended = self, threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                page = owner.pages.get(self.path.split("?")[0], 404)
                owner.requests.append(f"{self.requestline}\n{self.headers}")
                if page is None:
                    ended.wait()
                    return
                body = page if isinstance(page, bytes) else json.dumps(page).encode()
                with contextlib.suppress(OSError):
                    self.send_response(page if isinstance(page, int) else 200)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        for cleanup in server.server_close, server.shutdown, ended.set:
            test.addCleanup(cleanup)
        self.url = f"http://127.0.0.1:{server.server_port}"
