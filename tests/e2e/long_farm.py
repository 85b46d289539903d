"""The files of packaging/farm, with the real program and the real tools. scripts/farm.sh runs this."""
import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import tarfile
import urllib.parse
import urllib.request
from pathlib import Path

from harness import BUILD, PATIENCE, ROOT, SLUICE, WALLET
from machine import MachineTest
from pool_test import PoolTest
from pools import bitcoin, quantus, xelis
from prices import sheet

FARM = ROOT / "packaging/farm"
TOOLS = Path(os.environ["FARM_TOOLS"])
PACKAGES = os.environ.get("FARM_PACKAGES")  # Where the tarball is. Without one, the test build is packed.


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def get(url):
    """The body, or None unless the status is 200."""
    with contextlib.suppress(OSError):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as reply:
            return reply.read().decode()


def manual_block(beginning):
    """The fenced block of docs/farms.md that begins so."""
    return re.search(rf"```\w*\n({beginning}.*?)```", (ROOT / "docs/farms.md").read_text(), re.S)[1]


class ToolTest(PoolTest):
    def call(self, *command, status=0, **more):
        result = subprocess.run(list(map(str, command)), cwd=self.folder, capture_output=True, text=True,
                                **more)
        if status is not None:
            self.assertEqual(result.returncode, status, (result.stdout + result.stderr)[-4000:])
        return result

    def serve(self, *command):
        with open(self.folder / f"{Path(command[0]).name}.log", "w") as log:
            server = subprocess.Popen(list(map(str, command)), cwd=self.folder, stdout=log, stderr=log)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)

    def start_prometheus(self, program, config):
        self.write("prometheus.yaml", "global: { scrape_interval: 1s, evaluation_interval: 1s }\n" + config)
        self.prometheus = f"127.0.0.1:{free_port()}"
        self.serve(program, "--config.file", "prometheus.yaml", "--storage.tsdb.path", "data",
                   "--web.listen-address", self.prometheus)

    def query(self, expression):
        answer = get(f"http://{self.prometheus}/api/v1/query?query={urllib.parse.quote(expression)}")
        return json.loads(answer)["data"]["result"] if answer else []

    def wait_for_series(self, expression):
        self.wait_until(lambda: self.query(expression), expression)
        return self.query(expression)


class Image(ToolTest):
    def buildah(self, *arguments, **more):
        return self.call("buildah", "--root", self.folder / "store", "--runroot", self.folder / "run",
                         "--storage-driver", "vfs", *arguments,
                         env={**os.environ, "BUILDAH_ISOLATION": "chroot"}, **more)

    def pack_test_build(self):
        """Returns the Debian packages of the libraries that the real tarball has built in."""
        (self.folder / "packages").mkdir()
        with tarfile.open(self.folder / "packages/sluice-0.tar.gz", "w:gz", compresslevel=1) as tarball:
            tarball.add(SLUICE, "sluice/sluice")
        needed = re.findall(r"NEEDED +(\S+)", self.call("objdump", "-p", SLUICE).stdout)
        owners = self.call("dpkg", "-S", *(f"*-linux-gnu/{name}" for name in needed)).stdout
        return sorted(set(re.findall(r"^[^:]+", owners, re.M)))

    def test_the_demo_mines_inside_it_without_root(self):
        drivers = ["pocl-opencl-icd", *([] if PACKAGES else self.pack_test_build())]
        self.buildah("from", "--name", "base", "scratch")
        self.buildah("add", "base", TOOLS / "debian-base.tar", "/")
        self.buildah("commit", "--rm", "base", "base")
        self.buildah("bud", "--pull-never", "--format", "docker", "--build-arg", "BASE=base", "--build-arg",
                     f"DRIVERS={' '.join(drivers)}", "-t", "sluice", "-f", FARM / "Containerfile",
                     PACKAGES or "packages")
        image = json.loads(self.buildah("inspect", "--type", "image", "sluice").stdout)["Docker"]["config"]
        self.buildah("from", "--pull-never", "--name", "rig", "sluice")
        self.assertEqual(self.buildah("run", "rig", "id", "-u").stdout, "10001\n")
        log = self.buildah("run", "--env", "SLUICE_ALGO=sha256d", "--env", "SLUICE_LOG_FORMAT=json", "rig",
                           "--", *image["Entrypoint"], "demo", "--shares", 2, timeout=5 * PATIENCE).stdout
        entries = [json.loads(line) for line in log.splitlines()]
        self.assertRegex(entries[-1]["message"], r"[1-9]\d* accepted, \d+ stale, 0 rejected")

        check = " ".join(image["Healthcheck"]["Test"][1:])
        self.buildah("run", "rig", "--", "sh", "-c", check, status=1)
        script = f"sluice demo -a sha256d --shares 99999 & until {check}; do sleep 1; done; sluice stop"
        self.buildah("run", "rig", "--", "sh", "-c", script, timeout=5 * PATIENCE)

    def test_as_process_1_it_stops_on_a_signal(self):
        pool = self.start_pool(kind=bitcoin.BitcoinPool)
        command = "unshare", "--pid", "--kill-child", SLUICE, "-a", "sha256d", "-o", pool.url, "-u", WALLET
        outer = subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.DEVNULL)
        self.addCleanup(outer.kill)
        self.earn(pool)
        os.kill(int(Path(f"/proc/{outer.pid}/task/{outer.pid}/children").read_text()), signal.SIGTERM)
        self.assertEqual(outer.wait(PATIENCE), 0)


class Kubernetes(ToolTest):
    def kubectl(self, *arguments, **more):
        return self.call(TOOLS / "kubernetes/bin/kubectl", "--kubeconfig", os.devnull, "--cache-dir", "cache",
                         "--server", f"https://127.0.0.1:{self.port}", "--token", "sesame", "-n", "mining",
                         "--certificate-authority", "certs/apiserver.crt", *arguments, **more)

    def start_api_server(self):
        clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.serve(TOOLS / "kubernetes/bin/etcd", "--listen-client-urls", clients, "--advertise-client-urls",
                   clients, "--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers,
                   "--initial-cluster", f"default={peers}")
        self.wait_until(lambda: get(f"{clients}/health"), "etcd")
        self.call("openssl", "genrsa", "-out", "rsa.key", 2048)
        self.write("tokens.csv", "sesame,admin,1,system:masters\n")
        self.port = free_port()
        self.serve(TOOLS / "kubernetes/bin/kube-apiserver", "--etcd-servers", clients,
                   *f"""--secure-port {self.port}
                   --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --endpoint-reconciler-type none
                   --cert-dir certs --token-auth-file tokens.csv --authorization-mode RBAC
                   --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer https://127.0.0.1
                   --service-account-key-file rsa.key --service-account-signing-key-file rsa.key""".split())
        self.wait_until(lambda: (self.folder / "certs/apiserver.crt").exists(), "the certificate")
        self.wait_until(lambda: self.kubectl("get", "--raw=/readyz", status=None).stdout == "ok")

    def discover_and_scrape(self, template, port):
        """Makes the pod as the controller and a node would, and lets the manual's scrape job find it."""
        template["spec"]["nodeName"] = "node-1"
        template["spec"]["containers"][0]["ports"][0]["containerPort"] = port
        template["metadata"]["name"] = "sluice-1"
        self.kubectl("create", "serviceaccount", "default")
        self.kubectl("create", "-f", "-", input=json.dumps({"apiVersion": "v1", "kind": "Pod", **template}))
        self.kubectl("patch", "pod", "sluice-1", "--subresource=status", "-p", "status: {podIP: 127.0.0.1}")
        access = ("role: pod", f"api_server: https://127.0.0.1:{self.port}",
                  "authorization: { credentials: sesame }", "tls_config: { ca_file: certs/apiserver.crt }")
        config = manual_block("scrape_configs").replace("role: pod\n", "\n        ".join(access) + "\n")
        self.start_prometheus(TOOLS / "prometheus/bin/prometheus", config)
        self.wait_for_series('sluice_gpu_info{instance="node-1", worker="node-1"}')

    def test_the_daemonset_is_restricted_and_its_settings_mine(self):
        self.start_api_server()
        self.kubectl("create", "namespace", "mining")
        self.kubectl("label", "namespace", "mining", "pod-security.kubernetes.io/enforce=restricted")
        manifest = (FARM / "daemonset.yaml").read_text()
        apply = "apply", "--validate=strict", "--warnings-as-errors", "-f", "-"
        as_root = manifest.replace("runAsUser: 10001", "runAsUser: 0")
        self.assertIn("PodSecurity", self.kubectl(*apply, "--dry-run=server", input=as_root, status=1).stderr)
        self.kubectl(*apply, input=manifest)
        stored = json.loads(self.kubectl("get", "daemonset", "sluice", "-o", "json").stdout)
        pod = stored["spec"]["template"]["spec"]
        self.assertIs(pod["enableServiceLinks"], False)

        # No node runs a pod here, so the program gets the pod's variables and probes from this test.
        container, = pod["containers"]
        secret = {"wallet": "alice", "token": "TOKEN"}
        for it in container["env"]:
            key = it.get("valueFrom", {}).get("secretKeyRef", {}).get("key")
            self.env[it["name"]] = it.get("value") or secret.get(key, "node-1")
        dry_run = self.run_sluice("--dry-run")
        for it in container["env"]:
            self.assertIn(json.dumps(self.env[it["name"]].split(",")[0]).strip('"'), dry_run.stdout, it)
        self.assertEqual(json.loads(dry_run.stdout)["http"]["port"], container["ports"][0]["containerPort"])
        pool, port = self.start_pool(kind=bitcoin.BitcoinPool), free_port()
        self.env.update(SLUICE_COIN="BTC", SLUICE_URL=pool.url, SLUICE_HTTP_HOST="127.0.0.1",
                        SLUICE_HTTP_PORT=str(port))
        self.start()
        self.earn(pool)
        self.assertEqual(pool.requests("mining.authorize")[0]["params"][0], "alice.node-1")
        path = container["readinessProbe"]["httpGet"]["path"]
        self.wait_until(lambda: get(f"http://127.0.0.1:{port}{path}"), "the readiness probe")
        self.run_sluice(*container["livenessProbe"]["exec"]["command"][1:])
        self.discover_and_scrape(stored["spec"]["template"], port)


class Monitoring(ToolTest, MachineTest):
    DASHBOARD = (FARM / "dashboard.json").read_text()

    def alerts(self):
        return {(it["metric"]["alertname"], it["metric"]["instance"]) for it in self.query("ALERTS")}

    def start_rig(self, *arguments):
        miner = self.start(*arguments, "--http-port", 0, "--http-access-token", "TOKEN",
                           "--retry-pause", 0.05, "--duty-cycle", 20, *self.shim(devices="pci-card"))
        return miner, miner.wait_for(r"API are at http://(\S+)/")[1]

    def test_the_rules_fire_on_made_up_series(self):
        self.call("promtool", "test", "rules", ROOT / "tests/farm/alerts_test.yaml")

    def test_the_dashboard_fits_grafanas_schema(self):
        (self.folder / "node_modules").symlink_to(TOOLS / "grafana/node_modules")
        # The schema spells these strings as enums, which JSON cannot.
        typed = self.DASHBOARD.replace('"absolute"', "ThresholdsMode.Absolute")
        for status, dashboard in (0, typed), (2, typed.replace('"gridPos"', '"gridPosition"')):
            self.write("dashboard.ts", 'import {Dashboard, ThresholdsMode} from "@grafana/schema";\n'
                       f"const dashboard: Dashboard = {dashboard};\n")
            self.call("node_modules/.bin/tsc", "--noEmit", "--skipLibCheck", "dashboard.ts", status=status)

    def test_each_query_and_rule_finds_the_series_of_real_rigs(self):
        self.env["LD_LIBRARY_PATH"] = str(BUILD / "tests/gpus")
        for name, value in json.loads((ROOT / "tests/gpus/geforce.json").read_text()).items():
            self.replace(f"nvml/fa4e-03-00.0/{name}", value)
        main, backup = (self.start_pool(kind=bitcoin.BitcoinPool) for _ in range(2))
        miner, single = self.start_rig("--coin", "BTC", "-o", main.url, "-u", "alice.rig1", "-o", backup.url,
                                       "--prices", self.write("prices.json", sheet(BTC=1e-9)),
                                       "--power-cost", 0.1)
        xel = self.start_pool(xelis.make_job(difficulty=10), xelis.XelisPool)
        qtc = self.start_pool(quantus.make_job(difficulty=500), quantus.QuantusPool)
        _, dual = self.start_rig("-o", xel.url, "-u", "alice", "--coin", "XEL", "-o", qtc.url, "-u", "bob",
                                 "--coin", "QTC", "--dual", "--dual-intensity", 1, "--intensity", 2)
        self.write("alerts.yaml", (FARM / "alerts.yaml").read_text())
        config = re.sub(r"targets: .*", f"targets: {[single, dual]}", manual_block("rule_files"))
        self.start_prometheus("prometheus", config)
        for pool in main, xel, qtc:
            self.earn(pool)

        dashboard = json.loads(self.DASHBOARD.replace("$rig", ".*"))
        for variable in dashboard["templating"]["list"][1:]:
            series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            self.assertIn(label, self.wait_for_series(series)[0]["metric"])
        queries = [(panel, it["expr"]) for panel in dashboard["panels"] for it in panel.get("targets", [])]
        for algo in "sha256d", "xelishashv3", "quantus":
            for panel, expression in queries:
                found = self.wait_for_series(expression.replace("$algo", algo))
                if "$algo" in expression:
                    self.assertEqual(len(found), 1, expression)
            self.wait_for_series(f'gpu:sluice_hashes_per_second:mining{{algo="{algo}"}} > 0')
        self.assertEqual({panel["title"]: float(self.query(expression)[0]["value"][1])
                          for panel, expression in queries if panel["type"] == "stat"},
                         {"Rigs up": 2, "Rigs down": 0, "Rigs on a backup pool": 0, "GPUs paused": 0,
                          "GPUs disabled": 0, "Power": 2 * 219.5})
        for metric in set(re.findall(r"\bsluice_[a-z_]+\b(?!:)", (FARM / "alerts.yaml").read_text())):
            self.wait_for_series(metric)

        main.stop()
        qtc.stop()
        expected = {("SluiceOnBackupPool", single), ("SluiceNoPool", dual)}
        self.wait_until(lambda: expected <= self.alerts(), expected)
        self.replace("nvml/fa4e-03-00.0/celsius", 99)
        self.wait_until(lambda: {("SluiceGpuPaused", single), ("SluiceGpuPaused", dual)} <= self.alerts())
        miner.stop(signal.SIGKILL)
        self.wait_until(lambda: ("SluiceRigDown", single) in self.alerts(), "SluiceRigDown")
        self.assertNotIn(("SluiceRigDown", dual), self.alerts())
        rules = json.loads(get(f"http://{self.prometheus}/api/v1/rules"))["data"]["groups"][0]["rules"]
        self.assertEqual({it["health"] for it in rules}, {"ok"})
