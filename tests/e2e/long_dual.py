"""Two pools on this machine confirm the hashrates of XEL+QTC on its own GPUs. It needs only Python 3.

    python3 tests/e2e/long_dual.py --sluice build/sluice --seconds 60 [FLAG...]

Further flags go to the miner. Each pool sends jobs at its coin's usual pace, and sets its difficulty from
the miner's own hashrate. It answers a share at once, and all shares are hashed on the CPU after the run, so
that the checks never hold the miner up. A pool's hashrate counts the valid shares that came in time.
"""
import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from harness import SLUICE
from pools import quantus, xelis

XEL = "xel:ys4peuzztwl67rzhsdu0yxfzwcfmgt85uu53hycpeeary7n8qvysqmxznt0"
QTC = "qzjsiKLbNdNkrNQhJfXjvvHY2Lao8LMGqHdNnGGqaURWKTLkP"
NO_SHARES = 2**60


class Xelis(xelis.XelisPool):
    algo, job_time, least_part = "xelishashv3", 5, 0.93

    def is_good(self, job, work):
        self.unchecked.append((work, lambda digest: int(digest, 16) * job["difficulty"] < 2**256))
        return True


class Quantus(quantus.QuantusPool):
    algo, job_time, least_part = "quantus", 12, 0.97

    def is_good(self, job, work, result):
        self.unchecked.append((work, lambda digest: digest == result and digest < job["target"]))
        return True


def count_wrong(sluice, pool):
    def check(shares):
        digests = subprocess.run([sluice, "hash", "--cpu", "-a", pool.algo], check=True, text=True,
                                 input="\n".join(work for work, _ in shares), stdout=subprocess.PIPE).stdout
        return len(shares) - sum(is_good(digest) for (_, is_good), digest in zip(shares, digests.split()))

    cores = min(os.cpu_count(), 16, len(pool.unchecked))
    with ThreadPoolExecutor(16) as threads:
        return sum(threads.map(check, [pool.unchecked[i::cores] for i in range(cores)]))


def measure(options, pools, groups):
    """Returns the seconds, and for each pool its shares and the hashes that the miner says it has made."""
    deadline = time.monotonic() + 300
    while not all(it["hashrate"]["total"][0] for it in groups()):
        if time.monotonic() > deadline:
            sys.exit("the miner has no hashrate for both coins")
        time.sleep(1)
    time.sleep(options.settle)
    for pool, group in zip(pools, groups()):
        pool.difficulty = max(round(group["hashrate"]["total"][0] / options.share_rate), 1)
        pool.push_job(pool.make_job(pool.difficulty))
    time.sleep(2)

    def totals():
        return [(len(pool.accepted()), it["paid"]["own_rate"] * it["paid"]["seconds"])
                for pool, it in zip(pools, groups())]

    before, start = totals(), time.monotonic()
    while time.monotonic() < start + options.seconds:
        time.sleep(0.05)
        for pool in pools:
            if random.random() < 0.05 / pool.job_time:
                pool.push_job(pool.make_job(pool.difficulty))
    after = totals()
    return time.monotonic() - start, [(new[0] - old[0], new[1] - old[1]) for old, new in zip(before, after)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("--sluice", default=SLUICE, help="the program")
    parser.add_argument("--seconds", type=float, default=60, help="of the measurement")
    parser.add_argument("--settle", type=float, default=15, help="seconds for the miner to find its balance")
    parser.add_argument("--share-rate", type=float, default=25, help="shares a second for each coin")
    options, flags = parser.parse_known_args()
    pools = [kind(kind.make_job(NO_SHARES)) for kind in (Xelis, Quantus)]
    for pool in pools:
        pool.unchecked = []
        pool.start()

    with tempfile.TemporaryFile("w+") as log:
        miner = subprocess.Popen([options.sluice, "-o", pools[0].url, "-u", XEL, "--coin", "XEL",
                                  "-o", pools[1].url, "-u", QTC, "--coin", "QTC", "--dual", *flags],
                                 stdin=subprocess.DEVNULL, stdout=log, stderr=log)

        def groups():
            while miner.poll() is None:
                status = subprocess.run([options.sluice, "status", "--json"], capture_output=True, text=True)
                for summary in map(json.loads, status.stdout.splitlines()):
                    if summary["connection"]["pool"] == pools[0].url:
                        return summary["groups"]
                time.sleep(0.5)
            sys.exit("the miner has ended")

        try:
            seconds, results = measure(options, pools, groups)
        finally:
            miner.terminate()
            miner.wait()
            log.seek(0)
            print(*[line for line in log if "share accepted" not in line and " job " not in line], sep="")

    is_confirmed = True
    for pool, (shares, hashes) in zip(pools, results):
        pool.stop()
        invalid = len(pool.faulty()) + count_wrong(options.sluice, pool)
        stale = sum(it.verdict == "stale" for it in pool.submits)
        part, deviation = shares * pool.difficulty / hashes, math.sqrt(pool.difficulty / hashes)
        is_confirmed &= invalid == 0 and pool.least_part - 3 * deviation < part < 1 + 3 * deviation
        print(f"{pool.algo}: pool {shares * pool.difficulty / seconds:,.0f} H/s, "
              f"miner {hashes / seconds:,.0f} H/s: {part:.1%} (luck: +-{2 * deviation:.1%}) from {shares} "
              f"shares in {seconds:.0f} s; {len(pool.unchecked)} verified, {stale} stale, {invalid} invalid")
    print("confirmed" if is_confirmed else "NOT confirmed")
    return 0 if is_confirmed else 1


if __name__ == "__main__":
    sys.exit(main())
