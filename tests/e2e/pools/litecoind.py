"""The real litecoind, with no peers, on a private chain. Its RPC server is the one that Ravencoin has."""
import hmac
import subprocess

from .monerod import free_ports


class Litecoind:
    """Besides its cookie, it has two logins. The node's whitelist does not let the second ask for work."""

    LOGINS = {"miner": "open sesame", "reader": "secret"}

    def __init__(self, folder):
        self._folder = folder / "litecoin"
        self._folder.mkdir()
        self._port = free_ports(1)[0]
        self.url = f"127.0.0.1:{self._port}"
        self.cookie = self._folder / "regtest/.cookie"
        self._process = None

    def start(self):
        flags = ("-regtest -listen=0 -connect=0 -dnsseed=0 -dns=0 -discover=0 -disablewallet -par=1 "
                 f"-dbcache=4 -rpcbind=127.0.0.1 -rpcallowip=127.0.0.1 -rpcport={self._port} "
                 "-rpcwhitelistdefault=0 -rpcwhitelist=reader:getblockcount").split()
        for user, password in self.LOGINS.items():
            flags.append(f"-rpcauth={user}:salt${hmac.new(b'salt', password.encode(), 'sha256').hexdigest()}")
        self._process = subprocess.Popen(["litecoind", *flags, f"-datadir={self._folder}"],
                                         stdout=subprocess.DEVNULL)

    def stop(self):
        if self._process:
            self._process.terminate()
            self._process.wait()
