"""The tarball's program, which is built for glibc 2.17. `scripts/tarball.sh test` runs this."""
import os
import shutil
import subprocess
from pathlib import Path

from harness import SLUICE, SluiceTest
from packaged import PackageTest

DRIVER = Path(os.environ["OLD_DRIVER"])  # PoCL, built for that glibc, and the glibc itself.
ENTER = """for folder in /dev /proc /sys "$1"; do
  mkdir -p "$0$folder"
  mount --rbind "$folder" "$0$folder"
done
shift
exec chroot "$0" "$@"
"""
# To the kernel, it is as if the wall clock were set back an hour after each reading.
CLOCK_AHEAD = """#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec* time) {
  const int status = syscall(SYS_clock_gettime, clock, time);
  if (clock == CLOCK_REALTIME) time->tv_sec += 3600;
  return status;
}
"""


class WallClock(SluiceTest):
    def test_mining_goes_on_when_it_is_set_back(self):
        subprocess.run(["cc", "-shared", "-o", "ahead.so", self.write("ahead.c", CLOCK_AHEAD)],
                       cwd=self.folder, check=True)
        self.env["LD_PRELOAD"] = str(self.folder / "ahead.so")
        self.assertEqual(self.start("demo", "-a", "sha256d", "--shares", 2).wait(), 0)


class OldRoot(PackageTest):
    def test_it_earns_over_tls_with_red_hats_roots(self):
        shutil.copytree(DRIVER / "x86_64-conda-linux-gnu/sysroot/lib64", self.folder / "lib64", symlinks=True)
        shutil.copy(SLUICE, self.home)
        self.write("etc/hosts", "127.0.0.1 localhost\n")
        self.write("etc/nsswitch.conf", "hosts: files\n")
        (self.folder / "tmp").mkdir()
        self.env = {"HOME": f"/{self.home.name}", "PATH": f"{os.environ['PATH']}:{DRIVER}/bin",
                    "OCL_ICD_VENDORS": f"{DRIVER}/etc/OpenCL/vendors", "POCL_MAX_PTHREAD_COUNT": "2"}
        self.command = ["unshare", "--mount", "sh", "-ec", ENTER, self.folder, DRIVER,
                        f"/{self.home.name}/sluice", "--opencl-loader", DRIVER / "lib/libOpenCL.so.1"]
        self.earn_in_every_dialect_over_tls()

    def trust(self, certificate):
        self.write("etc/pki/tls/certs/ca-bundle.crt", certificate.read_text())
