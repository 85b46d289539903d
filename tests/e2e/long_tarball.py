"""The tarball's program in a root file system with glibc 2.17. `scripts/tarball.sh test` runs this."""
import os
import shutil
from pathlib import Path

from harness import SLUICE
from packaged import PackageTest

DRIVER = Path(os.environ["OLD_DRIVER"])  # PoCL, built for that glibc, and the glibc itself.
ENTER = """for folder in /dev /proc /sys "$1"; do
  mkdir -p "$0$folder"
  mount --rbind "$folder" "$0$folder"
done
shift
exec chroot "$0" "$@"
"""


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
