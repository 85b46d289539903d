"""A small web server on loopback, for as long as a test runs."""
import http.server
import json
import queue
import threading


class WebServer(http.server.ThreadingHTTPServer):
    """`pages` gives the text for a path. `posts` receives the type and the JSON of each POST."""
    request_queue_size = 64

    def __init__(self, test, pages=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = pages
        self.posts = queue.Queue()
        threading.Thread(target=self.serve_forever, daemon=True).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)

    def handle_error(self, request, client_address):
        pass  # A browser that is closed drops its connections.


class _Handler(http.server.BaseHTTPRequestHandler):
    def reply(self, text):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.reply(self.server.pages(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.reply("")
        self.server.posts.put((self.headers["Content-Type"], body))

    def log_message(self, *arguments):
        pass
