"""The status page's layout in Chromium, with made-up rigs. test_api.py runs it against the real API."""
import json
import math
import re
import subprocess

from browser import chromium_command
from harness import PATIENCE, ROOT, SluiceTest
from web_server import WebServer

LAPTOP, PHONE = (1280, 620), (360, 640)  # What a browser's own bars leave to a page.
FAULT = "paused: the core has reached 90 C, and mining resumes at 81 C"

# Opens a frame of each size, and posts what it shows.
FRAMES = """<body><script>
for (const [rig, width, height] of %s) {
  const frame = Object.assign(document.createElement("iframe"), { src: `/${rig}/`, width, height });
  document.body.append(frame);
  frame.onload = () => {
    const page = frame.contentDocument;
    const all = (selector) => [...page.querySelectorAll(selector)];
    const timer = setInterval(() => {
      if (!page.querySelector("td")) return;
      clearInterval(timer);
      const body = JSON.stringify({
        rig, width, text: page.body.innerText,
        overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
        visible: all("#problems li, tr, #totals b")
          .filter((it) => it.getBoundingClientRect().bottom <= height)
          .map((it) => it.innerText.replace(/\\s+/g, " ").replaceAll("\\u200b", "")),
        plots: all("figure")
          .map((it) => [...it.querySelectorAll("figcaption, text")].map((it) => it.textContent)),
      });
      fetch("/", { method: "POST", body });
    }, 50);
  };
}
</script>"""


def history(level):
    hour = [[time, level * (0.5 if 900 < time < 1300 else 1 + math.sin(time) / 80)]
            for time in range(0, 2400, 5)]
    return {"hour": hour, "day": hour[::24]}


def answers(count, coins):
    """The API of a rig whose last GPU is too hot."""
    def gpu(index, rate):
        return {"index": index, "name": "NVIDIA GeForce RTX 3060 Ti", "hashrate": [rate] * 3,
                "state": FAULT if index == count - 1 else "ok", "accepted": 1200, "invalid": 1, "stale": 12,
                "paid": {"rate": rate, "own_rate": rate, "chance": rate / 20},
                "health": {"temperature": 61, "mem_temperature": 84, "fan": 55, "clock": 1710,
                           "mem_clock": 7000, "power": 150}}

    rates = dict(zip(coins, (30e6, 450e6)))
    groups = [{"coin": coin, "gpus": list(range(count)), "hashrate": {"total": [count * rate] * 3},
               "paid": gpu(0, count * rate)["paid"], "connection": {"pool": "pool.example:3333", "job": "1"},
               "time": {"mining": 2400, "backup": 0, "paused": 0, "offline": 0},
               "results": {"shares_good": 1200 * count, "shares_stale": 12, "shares_invalid": 1}}
              for coin, rate in rates.items()]
    text, gpus = f"GPU {count - 1} {FAULT}", [count - 1]
    summary = {**groups[0], "groups": groups, "worker_id": "rig1", "version": "1", "uptime": 2400,
               "energy_wh": 100 * count, "pools": [], "profit": {"profit": 1.5},
               "problems": [{"text": text, "gpus": gpus, "fault": True}],
               "events": [{"event": "card-paused", "text": text, "gpus": gpus, "uptime": 900, "time": 1.8e9}]}
    return {"2/summary": summary,
            "2/backends": [{"threads": [gpu(index, rate) for index in range(count)]}
                           for rate in rates.values()],
            "2/history": [history(count * rate) for rate in rates.values()],
            "2/history/sensors": {"temperature": history(70), "power": history(150 * count)}}


RIGS = {"1": (1, ["RVN"]), "6": (6, ["RVN"]), "12": (12, ["RVN"]), "12-dual": (12, ["RVN", "QTC"])}


def page_at(url):
    rig, _, path = url[1:].partition("/")
    if rig not in RIGS:
        return FRAMES % json.dumps([[name, *size] for name in RIGS for size in (LAPTOP, PHONE)])
    return json.dumps(answers(*RIGS[rig])[path]) if path else (ROOT / "src/app/api/status.html").read_text()


class Layout(SluiceTest):
    def test_the_fault_and_every_gpu_show_without_scrolling(self):
        server = WebServer(self, page_at)
        browser = subprocess.Popen(chromium_command(self, server.server_port),
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(browser.wait)
        self.addCleanup(browser.terminate)
        for _ in range(2 * len(RIGS)):
            _, view = server.posts.get(timeout=PATIENCE)
            count, coins = RIGS[view["rig"]]
            with self.subTest(rig=view["rig"], width=view["width"]):
                self.assertFalse(view["overflows"])
                problem, _, *rows = view["visible"]
                self.assertEqual(problem, f"GPU {count - 1} {FAULT}")
                self.assertRegex(rows[count - 1],
                                 rf"^{count - 1} .*{re.escape('+'.join(coins))} paused .*61 °C")
                if view["width"] == LAPTOP[0]:
                    self.assertEqual(rows[-2:], [f"{150 * count} W", "1.50 a day"])
                self.assertNotIn("group", view["text"].lower())
                self.assertEqual([plot[0].split(",")[0] for plot in view["plots"]],
                                 [f"{coin} hashrate" for coin in coins] + ["Hottest GPU", "Power"])
                self.assertEqual(view["plots"][-2][1:4], ["0", "40", "80"])
                for plot in view["plots"]:
                    self.assertRegex(" ".join(plot[4:]), r"^(\d\d:\d\d ){1,3}\d\d:\d\d$")
