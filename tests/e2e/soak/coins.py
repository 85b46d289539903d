"""For each dialect, two pools that back each other up. The last coin is mined solo."""
from functools import partial

from harness import WALLET
from pools import bitcoin, cryptonote, ethash, webchain

from .solo import SoloCoin


class Coin:
    """`job_makers` has a function for each kind of job: an algorithm, an epoch or a period."""

    def __init__(self, kind, algo, job_makers, redirects=False):
        self.algo = algo
        self.job_makers = job_makers
        self.redirects = redirects
        self.pools = [kind(job_makers[0]()).start() for _ in range(2)]

    def entries(self, **more):
        """For `pools` in a config file."""
        return [{"url": pool.url, "user": WALLET, "algo": self.algo, **more} for pool in self.pools]

    def new_block(self, make_job):
        for pool in self.pools:
            pool.push_job(make_job())

    def connections(self):
        return [connection for pool in self.pools for connection in pool.connections if not connection.closed]


def make_coins(duty_cycle):
    def difficulty(rate):
        """For about two shares a second, from the rate of a core of PoCL."""
        return max(2, round(rate * duty_cycle / 100 / 2))

    cryptonights = [partial(cryptonote.make_job, "cn/upx2", difficulty(80)),
                    partial(cryptonote.make_job, "cn-pico", difficulty(30))]
    periods = [partial(ethash.make_job, difficulty(4000), height) for height in (1, 2, 3, 6)]
    epochs = [partial(ethash.make_job, difficulty(200000), 1 + 30000 * epoch, epoch) for epoch in (0, 1)]
    return [
        Coin(cryptonote.CryptoNotePool, "cn/upx2", cryptonights),
        Coin(webchain.WebchainPool, "lyra2v2-webchain",
             [partial(webchain.make_job, difficulty=difficulty(80))]),
        Coin(bitcoin.BitcoinPool, "sha256d", [partial(bitcoin.make_job, difficulty(3e6))], redirects=True),
        Coin(ethash.KawPowPool, "kawpow-mini", periods, redirects=True),
        Coin(ethash.EthereumStratumPool, "etchash-mini", epochs, redirects=True),
        Coin(ethash.EthProxyPool, "etchash-mini", epochs),
        SoloCoin(difficulty(200000)),
    ]
