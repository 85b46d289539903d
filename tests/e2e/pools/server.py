"""What all pools have in common: a socket on 127.0.0.1, and lines of JSON."""
import contextlib
import json
import socket
import subprocess
import threading

from harness import ROOT, SANITIZED, SLUICE

# A sanitized program starts so slowly that a pool would fall behind with its answers.
VERIFIER = str(ROOT / "build-test/sluice") if SANITIZED else SLUICE


def cpu_hash(algo, data, height=None):
    """By the miner's verifier, which other tests hold to outside known answers."""
    command = [VERIFIER, "hash", "--cpu", "-a", algo, data]
    if height is not None:
        command += ["--height", str(height)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout.strip()


class Connection:
    def __init__(self, sock):
        self.socket = sock
        self.requests = []
        self.closed = False
        self.muted = False  # Its requests are recorded, and get no answer.

    def send(self, message):
        """Bytes go as they are; anything else goes as a line of JSON."""
        data = message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"
        with contextlib.suppress(OSError):
            self.socket.sendall(data)

    def hang_up(self):
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)


class LinePool:
    """A subclass answers in `handle`. A test may set `intercept(connection, request)`, which sees each
    request first, and returns true to keep it from `handle`. Both run under `lock`."""

    def __init__(self):
        self.connections = []
        self.intercept = lambda connection, request: False
        self.lock = threading.RLock()
        self.port = 0
        self._threads = []

    @property
    def url(self):
        return f"127.0.0.1:{self.port}"

    def start(self):
        """After `stop`, it listens on the same port again."""
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self.port = self._listener.getsockname()[1]
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()
        return self

    def stop(self):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._listener.close()
        for connection in self.connections:
            connection.hang_up()
        for thread in self._threads:
            thread.join()

    def requests(self, method):
        return [request for connection in list(self.connections) for request in list(connection.requests)
                if request.get("method") == method]

    def handle(self, connection, request):
        raise NotImplementedError

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                connection = Connection(self._listener.accept()[0])
                self.connections.append(connection)
                self._threads.append(threading.Thread(target=self._serve, args=[connection], daemon=True))
                self._threads[-1].start()

    def _serve(self, connection):
        with contextlib.suppress(OSError), connection.socket, connection.socket.makefile("rb") as lines:
            for line in lines:
                if not line.endswith(b"\n") or not line.startswith(b"{"):
                    break
                request = json.loads(line)
                with self.lock:
                    connection.requests.append(request)
                    if not connection.muted and not self.intercept(connection, request):
                        self.handle(connection, request)
        connection.closed = True
