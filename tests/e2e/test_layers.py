"""scripts/layers.py passes the source, and finds each kind of breach. So does scripts/includes.py."""
import platform
import subprocess
import sys
import unittest

from harness import ROOT, SluiceTest

BREACHES = {
    "net/pool may not include backend/rig/card.h": {"net/pool/a.cpp": '#include "backend/rig/card.h"'},
    "net/io may not include settings/pool.h": {"net/io/a.cpp": '#include "settings/pool.h"'},
    "lies in no layer": {"backend/a.cpp": ""},
    "form a circle": {"app/a/a.h": '#include "app/b/b.h"', "app/b/b.h": '#include "app/a/a.h"'},
    "branches on an algorithm": {"backend/rig/a.cpp": 'if (job.algorithm->name == "kawpow") {}'},
    'config/b.cpp: branches on an algorithm with == "cn/0"': {"config/b.cpp": 'return key == "cn/0";'},
    'config/c.cpp: branches on an algorithm': {"config/c.cpp": 'return series.starts_with("cn");'},
    "includes one family's": {"config/a.cpp": '#include "crypto/new/a.h"', "backend/opencl/cl/new/a.cl": ""},
    "families/lone: missing": {"backend/opencl/cl/lone/a.cl": "", "crypto/lone/a.h": ""},
    "only platform may include <unistd.h>": {"base/a.cpp": "#include <unistd.h>"},
    "only platform may ask for is_android": {"app/b.cpp": "if (native::is_android()) {}"},
    'only platform may ask for == ".exe"': {"app/c.cpp": 'if (suffix == ".exe") {}'},
    "only platform may ask for _WIN32": {"base/b.cpp": "#ifdef _WIN32"},
}


def check(*src, script="layers.py"):
    return subprocess.run([sys.executable, ROOT / "scripts" / script, *src], capture_output=True, text=True)


class Layers(SluiceTest):
    def test_the_source_keeps_the_rules(self):
        result = check()
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_each_breach_is_found(self):
        for files in BREACHES.values():
            for name, text in files.items():
                self.write(name, text)
        result = check(self.folder)
        self.assertEqual(result.returncode, 1)
        for message in BREACHES:
            self.assertIn(message, result.stderr)

    @unittest.skipUnless(platform.libc_ver()[0] == "glibc", "the script reads glibc's headers")
    def test_a_missing_header_of_the_c_library_is_found(self):
        self.write("a.cpp", '#include <uv.h>\n#include <fcntl.h>\nf(R_OK, AF_INET, "W_OK", std::malloc(1));')
        self.write("b.cpp", '#include "b.h"\nvoid f() { read(getpid()); std::free(nullptr); }')
        self.write("b.h", "#include <cstdlib>\nvoid read(int);")
        self.assertEqual(check(self.folder, script="includes.py").stderr.splitlines(),
                         ["a.cpp: R_OK needs <unistd.h>", "a.cpp: malloc needs <cstdlib>",
                          "b.cpp: getpid needs <unistd.h>"])
