"""For each dialect: a pool, the flags that suit it, and a job with several shares a second."""
from pools import bitcoin, conflux, cryptonote, ergo, ethash, fishhash, quantus, webchain, xelis

DIALECTS = {
    "webchain": (webchain.WebchainPool, ("-a", "lyra2v2-webchain"), lambda: webchain.make_job(difficulty=4)),
    "cryptonote": (cryptonote.CryptoNotePool, ("-a", "cn/upx2"), cryptonote.make_job),
    "bitcoin": (bitcoin.BitcoinPool, ("-a", "sha256d"), bitcoin.make_job),
    "quantus": (quantus.QuantusPool, ("-a", "quantus"), quantus.make_job),
    "kawpow": (ethash.KawPowPool, ("-a", "kawpow-mini"), lambda: ethash.make_job(2000)),
    "ethereum-stratum": (ethash.EthereumStratumPool, ("-a", "etchash-mini"), lambda: ethash.make_job(50000)),
    "eth-proxy": (ethash.EthProxyPool, ("-a", "etchash-mini"), lambda: ethash.make_job(50000)),
    "ergo": (ergo.ErgoPool, ("-a", "autolykos2-mini"), ergo.make_job),
    "xelis": (xelis.XelisPool, ("-a", "xelishashv3"), xelis.make_job),
    "zano": (ethash.ZanoPool, ("-a", "progpowz-mini"), lambda: ethash.make_job(2000)),
    "ironfish": (fishhash.IronFishPool, ("-a", "fishhash-mini"), lambda: fishhash.make_job(50000)),
    "karlsen": (fishhash.KarlsenPool, ("-a", "karlsenhashv2-mini"),
                lambda: fishhash.KarlsenPool.make_job(50000)),
    "conflux": (conflux.ConfluxPool, ("-a", "octopus-mini"), lambda: conflux.make_job(1000)),
}
