"""What a container needs: settings from variables, a log in JSON, /health and the info metric."""
import json
import re
import urllib.error
import urllib.request
from datetime import datetime, timezone

from harness import WALLET
from pool_test import PoolTest
from pools.bitcoin import BitcoinPool


class Container(PoolTest):
    def get(self, path, **headers):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            reply = opener.open(urllib.request.Request(self.address + path, headers=headers))
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            return reply.status, reply.read().decode()

    def test_it_mines_by_variables_alone_and_tells_its_health(self):
        pool = self.start_pool(kind=BitcoinPool)
        self.env.update(SLUICE_COIN="BTC", SLUICE_URL=pool.url, SLUICE_USER=f"alice.{WALLET}",
                        SLUICE_WORKER="rig7", SLUICE_HTTP_PORT="0", SLUICE_HTTP_ACCESS_TOKEN="sesame",
                        SLUICE_LOG_FORMAT="json", SLUICE_LOG_FILE="log", SLUICE_DUTY_CYCLE="20", TZ="EAST-9")
        start = datetime.now(timezone.utc).replace(microsecond=0)
        miner = self.start(*self.shim(devices="pci-card"))
        self.address = miner.wait_for(r"API are at (http://[\d.:]+/)")[1]
        self.earn(pool)
        self.wait_until(lambda: self.get("health") == (200, '{"healthy":true,"state":"mining"}'), "health")
        self.assertEqual(self.get("metrics")[0], 401)
        metrics = self.get("metrics", Authorization="Bearer sesame")[1]
        self.assertEqual(re.findall(r'sluice_gpu_info{gpu="0",name=".*?",(.*)} 1', metrics),
                         ['pci="fa4e:03:00.0",coin="BTC",worker="rig7",algo="sha256d"'])
        self.assertNotIn(WALLET, metrics)

        pool.stop()
        self.wait_until(lambda: self.get("health") == (503, '{"healthy":false,"state":"no job"}'), "503")
        self.assertEqual(miner.stop(), 0)
        for lines in miner.lines, (self.folder / "log").read_text().splitlines():
            entries = [json.loads(line) for line in lines]
            self.assertLessEqual({"info", "warning"}, {entry["level"] for entry in entries})
            for entry in entries:
                self.assertEqual(list(entry), ["time", "level", "message"])
                time = datetime.strptime(entry["time"], "%Y-%m-%dT%H:%M:%S.%f%z")
                self.assertTrue(start <= time <= datetime.now(timezone.utc), entry)
