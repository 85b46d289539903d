"""What a new user meets: the coins, the setup, and the command line of their old miner."""
import json

from pool_test import PoolTest
from pools.bitcoin import BitcoinPool
from terminal import Terminal

ADDRESS = "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"


class FirstSteps(PoolTest):
    def test_coins_says_what_fits(self):
        self.steer_pocl(POCL_MEMORY_LIMIT="1")
        coins = {coin["ticker"]: coin for coin in json.loads(self.run_sluice("coins", "--json").stdout)}
        self.assertEqual((coins["RVN"]["devices"], coins["MINTME"]["devices"]), ([], [0]))
        self.assertAlmostEqual(coins["RVN"]["memory"] / 2**30, 5.9, delta=0.15)
        self.use_icds()
        self.assertRegex(self.run_sluice("coins").stdout, r"ETC +Ethereum Classic +etchash +4\.\d+ GiB +none")

    def test_from_an_empty_folder_to_a_share(self):
        pool = self.start_pool(kind=BitcoinPool)
        terminal = Terminal(self)
        terminal.answer("Set one up now", "\n")
        terminal.answer(r"(?s)Xelis.*Coin: ", "gold\n")
        terminal.answer("Coin: ", "btc\n")
        terminal.answer("Pool", ADDRESS + "\n")
        terminal.answer(r"(?s)looks like a wallet.*Pool", "127.0.0.1:1\n")
        terminal.answer("BTC wallet", ADDRESS[:-1] + "b\n")
        terminal.answer(r"(?s)a character is wrong.*anyway", "\n")
        terminal.answer("BTC wallet", f"\u00a0{ADDRESS}\n")
        terminal.answer("A name", "shed\n")
        terminal.answer("gave no work", "y\n")
        terminal.answer(r"Coin \[BTC\]", f"\n{pool.url}\n\nshed\n")
        terminal.answer("Start mining", "\n")
        terminal.wait_for(r"coin BTC \(Bitcoin\).*worker shed")
        self.earn(pool)
        terminal.answer("accepted", "\x03")
        self.assertEqual(terminal.wait(), 0)
        written = (self.folder / "config.json").read_text()
        self.assertEqual(json.loads(written.split("\n", 1)[1]),
                         {"pools": [{"coin": "BTC", "url": pool.url, "user": ADDRESS, "worker-id": "shed"}]})

        terminal = Terminal(self, "setup")
        terminal.answer("Replace its main pool", "\n")
        self.assertEqual(terminal.wait(), 0)
        self.assertEqual((self.folder / "config.json").read_text(), written)

    def test_an_interrupted_setup_leaves_nothing(self):
        for key, status in ("\x03", 0), ("\x04", 1):
            terminal = Terminal(self, "setup")
            terminal.answer("Coin: ", "btc\n")
            terminal.answer("Pool", key)
            self.assertEqual(terminal.wait(), status)
            self.assertEqual(list(self.folder.iterdir()), [])

    def test_setup_takes_no_other_coin_than_its_flags_name(self):
        terminal = Terminal(self, "setup", "-a", "sha256d")
        terminal.answer("Coin: ", "mintme\n")
        terminal.answer(r"(?s)flags name something else.*Coin: ", "btc\n")
        terminal.answer("Pool", "\x03")
        self.assertEqual(terminal.wait(), 0)

    def test_setup_keeps_the_other_settings_and_saves_its_flags(self):
        pool = self.start_pool(kind=BitcoinPool)
        backups = [{"url": "b.example"}, {"url": "c.example", "coin": "ETC", "user": "me"}]
        path = self.write(".config/sluice/config.json", {
            "coin": "RVN", "hours": "22-7", "gpus": [{"index": 0, "pause_temp": 70}],
            "pools": [{"url": "a.example", "user": "me", "pass": "secret"}, *backups]})
        before = path.read_text()
        terminal = Terminal(self, "setup", "--coin", "BTC", "--power-limit", 150)
        terminal.answer("Replace its main pool", "y\n")
        terminal.answer("Pool, from", "help\n")
        terminal.answer(r"(?s)stratum address.*Pool, from", f"{pool.url}\n{ADDRESS}\n\n")
        terminal.answer("Start mining", "n\n")
        self.assertEqual(terminal.wait(), 0)
        self.assertEqual(json.loads(path.read_text().split("\n", 1)[1]), {
            "hours": "22-7",
            "gpus": [{"index": 0, "enabled": True, "pause_temp": 70, "power_limit": 150},
                     {"index": "all", "enabled": True, "power_limit": 150}],
            "pools": [{"coin": "BTC", "url": pool.url, "user": ADDRESS},
                      {**backups[0], "enabled": False}, backups[1]]})
        self.assertEqual(path.with_suffix(".json.old").read_text(), before)
        self.assertNotIn("secret", str(pool.requests("mining.authorize")))

    def test_setup_asks_nothing_where_it_cannot_write(self):
        self.write("file", "")
        result = self.run_sluice("setup", "-c", "file/config.json", status=1)
        self.assertEqual(result.stdout, "")
        self.assertIn("cannot make the folder file", result.stderr)

    def test_a_line_of_each_other_miner_earns_shares(self):
        for miner, line in (("T-Rex", "-a sha256d -o stratum+tcp://{} -u {} -p x -w rig -i 22 -d 0"),
                            ("Rigel", "--algorithm sha256d -o {} -u {} -w rig --no-tui"),
                            ("lolMiner", "--algo SHA256D -p {} -u {} --worker rig --tls off"),
                            ("SRBMiner", "-a sha256d --pool {} --wallet {} --worker rig --gpu-id 0")):
            pool = self.start_pool(kind=BitcoinPool)
            result = self.run_sluice(*line.format(pool.url, ADDRESS).split(), "--shares", 1)
            self.assertIn(f"read as a command line of {miner}\n", result.stdout)
            self.assertEqual(pool.requests("mining.authorize")[0]["params"][0], ADDRESS + ".rig")
            self.assertTrue(pool.accepted())
            self.assertEqual(pool.faulty(), [])
