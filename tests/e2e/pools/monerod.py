"""The real monerod, offline, on a fresh test chain."""
import http.client
import json
import os
import socket
import subprocess

# Both of its keys are the curve's base point, so anyone can spend from it.
ADDRESS = "9vWx1vQmqjsJ8QgRfFWTzmJ8QgRfFWTzmJ8QgRfFWTzmJ7suhUXwdrDJ8QgRfFWTzmJ8QgRfFWTzmJ8QgRfFWTzmCaX3TNi"


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


class Monerod:
    def __init__(self, folder, difficulty):
        self.port, p2p_port = free_ports(2)
        self.url = f"127.0.0.1:{self.port}"
        self._log = folder / "monerod.txt"
        flags = ("--testnet --offline --no-igd --disable-dns-checkpoints --check-updates disabled --no-zmq "
                 f"--p2p-bind-ip 127.0.0.1 --p2p-bind-port {p2p_port} --rpc-bind-ip 127.0.0.1 "
                 f"--rpc-bind-port {self.port} --rpc-ssl disabled --fixed-difficulty {difficulty} "
                 "--non-interactive --max-concurrency 1").split()
        with self._log.open("w") as log:
            # With its JIT, Debian's build aborts on the first cn/r hash.
            self._process = subprocess.Popen(["monerod", *flags, "--data-dir", folder / "chain"], stdout=log,
                                             stderr=log, env={**os.environ, "MONERO_USE_CNV4_JIT": "0"})

    def is_ready(self):
        if self._process.poll() is not None:
            raise AssertionError(f"monerod has ended:\n{self._log.read_text()}")
        try:
            return self.call("get_info")["synchronized"]
        except ConnectionError:
            return False

    def call(self, method, **params):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request("POST", "/json_rpc", json.dumps({"id": 1, "method": method, "params": params}))
            return json.load(connection.getresponse())["result"]
        finally:
            connection.close()

    def stop(self):
        self._process.kill()
        self._process.wait()
