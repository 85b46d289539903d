"""Each method is one trouble. When it returns, a good job is on offer to each GPU again, or soon will be."""
import signal
import time

from .solo import FAILURES, SoloCoin

# A fourth failure disables a GPU, unless ten minutes have passed without one.
FAULTS_IN_A_ROW = 3
SECONDS_THAT_CLEAR_FAULTS = 660


class Troubles:
    def __init__(self, rig, random):
        self._rig = rig
        self._random = random
        self._faults = []

    @classmethod
    def names(cls):
        return sorted(name for name in vars(cls) if not name.startswith("_") and name != "names")

    def drop(self):
        for connection in self._coin().connections():
            connection.hang_up()

    def stall(self):
        for connection in self._coin().connections():
            connection.muted = True

    def flood_of_jobs(self):
        coin = self._coin()
        make_job = self._random.choice(coin.job_makers)
        for _ in range(self._random.randint(10, 60)):
            coin.new_block(make_job)
            time.sleep(0.1)

    def flood_of_lines(self):
        for connection in self._coin().connections():
            connection.send(b'{"id":null,"method":"client.show_message","params":["hello"]}\n' * 3000)

    def noise(self):
        noise = self._random.choice([b"[" * 5000, b"x" * 100000, b"<html>", self._random.randbytes(200)])
        for connection in self._coin().connections():
            connection.send(noise + b"\n")

    def redirect(self):
        coin = self._coin()
        for connection in coin.connections() if coin.redirects else []:
            port = self._random.choice(coin.pools).port
            connection.send({"id": None, "method": "client.reconnect", "params": ["127.0.0.1", port, 0]})
        self._rig.await_shares()
        time.sleep(2)
        # The miner would rightly stay where it was sent, and other troubles need it at its first pool.
        for connection in coin.connections() if coin.redirects else []:
            connection.hang_up()

    def outage(self):
        coin = self._coin()
        pools = coin.pools[:self._random.randint(1, 2)]
        for pool in pools:
            pool.stop()
        if len(pools) == 1:
            self._rig.await_shares()
        time.sleep(self._random.uniform(0, 5))
        for pool in pools:
            pool.start()

    def stuck_pool(self):
        """It keeps its job, and finds that job for no share."""
        def refuse(connection, request):
            is_share = request["method"] in ("submit", "mining.submit", "eth_submitWork")
            if is_share:
                connection.send({"id": request["id"], "result": None, "error": [21, "Job not found", None]})
            return is_share

        first = self._earning_server(lambda coin: not isinstance(coin, SoloCoin))
        usual, first.intercept = first.intercept, refuse
        self._await_backup_of(first)
        first.intercept = usual

    def stuck_node(self):
        node = self._earning_node()
        node.stuck = True
        self._await_backup_of(node)
        node.stuck = False

    def failed_polls(self):
        node = self._earning_node()
        node.fail_every(self._random.randint(3, 10), self._random.choice(FAILURES))
        self._rig.await_credit(node, count=10)
        node.start()

    def failed_block(self):
        """The block must come again. A reload just before may cost one, so there are three tries."""
        node, failed = self._earning_node(), []
        failure = self._random.choice(FAILURES)

        def fail(handler):
            failed.append(handler.rpc["params"][0])
            failure(handler)

        for _ in range(3):
            node.block_faults.extend([fail] * self._random.randint(2, 3))
            self._rig.await_credit(node, count=2)
            if any(submit.nonce in failed for submit in list(node.submits)):
                return
        raise AssertionError(f"the blocks with the nonces {failed} were lost")

    def new_block(self):
        """Also a switch of coin, epoch or period, where the pool has them."""
        coin = self._coin()
        coin.new_block(self._random.choice(coin.job_makers))

    def reload(self):
        self._rig.mine(self._random.sample(self._rig.coins, self._random.randint(1, 2)))

    def reload_of_one_gpu(self):
        self._rig.launch_times[self._random.randrange(2)] = self._random.randint(20, 100)
        self._rig.write_config()

    def broken_config(self):
        self._rig.await_shares()  # A reload just before must have been read.
        self._rig.config.write_text('{"pools": [')
        self._rig.await_shares()
        self._rig.write_config()

    def suspend(self):
        self._rig.miner.process.send_signal(signal.SIGSTOP)
        time.sleep(self._random.uniform(0.5, 12))
        self._rig.miner.process.send_signal(signal.SIGCONT)

    def harmless_signal(self):
        self._rig.miner.process.send_signal(
            self._random.choice([signal.SIGPIPE, signal.SIGWINCH, signal.SIGCHLD, signal.SIGXFSZ]))

    def rotated_log(self):
        if self._rig.log_file.exists():
            self._rig.log_file.rename(self._rig.log_file.with_suffix(".old"))

    def driver_fault(self):
        if self._faults and time.monotonic() - self._faults[-1] > SECONDS_THAT_CLEAR_FAULTS:
            self._faults.clear()
        if len(self._faults) < FAULTS_IN_A_ROW:
            self._faults.append(time.monotonic())
            self._rig.inject(self._random.choice(["lose", "drop", "corrupt"]))

    def _coin(self):
        return self._random.choice(self._rig.mined)

    def _earning_server(self, fits):
        """The first pool or node of a coin that fits, once the rig mines there."""
        if not any(map(fits, self._rig.mined)):
            self._rig.mine([self._random.choice(list(filter(fits, self._rig.coins))), *self._rig.mined[1:]])
        first = next(filter(fits, self._rig.mined)).pools[0]
        self._rig.await_credit(first)
        return first

    def _earning_node(self):
        return self._earning_server(lambda coin: isinstance(coin, SoloCoin))

    def _await_backup_of(self, first):
        self._rig.await_credit(next(coin.pools[1] for coin in self._rig.mined if coin.pools[0] is first))
