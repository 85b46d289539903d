"""Compiles a program that the tests' shim has dumped, for a card that is not here."""
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from assembly import Counts, Syntax, count

GCN = Syntax(label=r"(\.LBB\w+):", instruction=r"\t[a-z]", branch=r"s_c?branch\w* (\.LBB\w+)",
             never_falls_through=r"s_branch|s_endpgm", end="s_endpgm",
             spill=r"Folded (Spill|Reload)")
# The copy of a shuffle for a warp that has diverged is never reached. A long loop may end by a call.
SASS = Syntax(label=r"(\.L_\w+):", instruction=r"\s+/\*[0-9a-f]{4,}\*/\s+(?!NOP)",
              branch=r"(?<!!PT )\b(?:BRA(?!\.DIV)|CALL).*\((\.L_\w+)\)",
              never_falls_through=r"\*/\s+(BRA `|EXIT|RET)", end="EXIT", spill=r"\b(LDL|STL)\b")
XE = Syntax(label=r"(\w+):", instruction=r"(\([W&~f\d.\w]+\))?\s+[a-z]",
            branch=r"\b(?:jmpi|goto|while)\b[^/]*\s(_\w+)", never_falls_through=r"^\(W\)\s+jmpi|EOT",
            end="EOT", spill=r"\b(spill|fill)\b")

# Mesa's listings. Valhall's instructions have no mark, and Bifrost's name one of its two units.
MALI = Syntax(label=r"(block\d+) \{", instruction=r"(\t[*+])? {8,}\S", branch=r"-> (block\d+)",
              never_falls_through=r"JUMP|BRANCHZ\S*\.eq u256, u256", end=r"flow15|JUMP \S+$",
              spill=r"(LOAD|STORE)\S*\.tl\b")
ADRENO = Syntax(label=r"(l\d+):", instruction=r"(?!(\(\w+\))*nop|l\d+:)[(a-z]", branch=r"#(l\d+)",
                never_falls_through=r"\b(jump|end)\b", end=r"\bend\b", spill=r"\b(ldp|stp)\.")
# The numbers by which Mesa's stand-ins for the kernel's drivers know the chips.
PHONES = {"mali-g52": "7212", "mali-g57": "9093", "mali-g610": "a867", "adreno-660": "660"}


class CompileError(Exception):
    pass


@dataclass(frozen=True)
class Program:
    """Two are equal if their text is, whose first line has the options."""
    text: str
    path: Path = field(compare=False)

    @property
    def options(self) -> list[str]:
        return self.text.partition("\n")[0].split()[1:]


@dataclass(frozen=True)
class Figures:
    kernel: str
    registers: int
    spilled_bytes: int
    counts: Counts


def programs_in(folder: Path) -> list[Program]:
    """Each only once."""
    return list(dict.fromkeys(Program(path.read_text(), path) for path in sorted(folder.glob("*.cl"))))


def run(*command: object, **variables: str) -> str:
    result = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            encoding="utf-8", errors="replace", env={**os.environ, **variables})
    if result.returncode != 0:
        raise CompileError(f"{' '.join(map(str, command))}\n{result.stdout[:4000]}")
    return result.stdout


def number_after(pattern: str, text: str) -> int:
    found = re.search(pattern + r"\s*(\d+)", text)
    if not found:
        raise CompileError(f"the compiler's output has no {pattern}")
    return int(found[1])


def with_arrays_apart(kernel: str, registers: int, spilled_bytes: int, counts: Counts) -> Figures:
    """The instructions that spill also reach an array that is indexed at run time."""
    return Figures(kernel, registers, spilled_bytes,
                   counts if spilled_bytes else replace(counts, spills_in_hot_loop=0))


def for_amd(program: Program, chip: str, clang: str, libraries: Path) -> list[Figures]:
    code = run(clang, "-x", "cl", "-target", "amdgcn-amd-amdhsa", f"-mcpu={chip}", "-O3", "-S", "-o-",
               f"--rocm-device-lib-path={libraries}", "-Werror", *program.options, program.path)
    program.path.with_suffix(".s").write_text(code)
    return [Figures(name, number_after(rf"(?s)\.symbol: +{name}\.kd.*?\.vgpr_count:", code),
                    4 * number_after(rf"(?s)\.symbol: +{name}\.kd.*?\.vgpr_spill_count:", code),
                    count(code.split(f"\n{name}:")[1].split(".Lfunc_end")[0], GCN))
            for name in re.findall(r"\.amdhsa_kernel (\w+)", code)]


def to_ptx(program: Program, chip: str, clang: str, *flags: object) -> Path:
    # Clang knows no sm_120, and PTX for an older card serves every later one.
    command = [clang, "-x", "cl", "-target", "nvptx64--nvidiacl", f"-march=sm_{min(int(chip[3:]), 89)}",
               "--cuda-feature=+ptx78", "-S", "-o-", "-Werror", "-Wno-linker-warnings", program.path,
               *(option for option in program.options if not option.startswith("-cl-nv-"))]
    limit = re.search(r"-cl-nv-maxrregcount=(\d+)", " ".join(program.options))
    code = run(*command, *flags)
    # It also drops the work-group's size, which bounds the registers.
    front = run(*command, "-emit-llvm", "-O0")
    if limit:
        code = re.sub(r"(\.entry \w+\([^)]*\))", rf"\1 .maxnreg {limit[1]}", code)
    else:
        for name, node in re.findall(r"define .*@(\w+)\(.*!reqd_work_group_size (!\d+)", front):
            size = number_after(rf"\n{node} = !{{i32", front)
            code = re.sub(rf"(\.entry {name}\([^)]*\))", rf"\1 .maxntid {size}, 1, 1", code)
    # Hopper's driver grants more local memory than this assembler. The code does not depend on the size.
    if chip == "sm_90":
        code = re.sub(r"(\.shared .*)\[\d+\];", r"\1[1024];", code)
    program.path.with_suffix(".ptx").write_text(code)
    return program.path.with_suffix(".ptx")


def for_nvidia(program: Program, chip: str, clang: str, tools: Path) -> list[Figures]:
    ptx = to_ptx(program, chip, clang, "-O3", "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                 tools / "libclc/usr/lib/clc/nvptx64--nvidiacl.bc")
    report = run(tools / "cuda/bin/ptxas", "-v", f"-arch={chip}", ptx, "-o", ptx.with_suffix(".cubin"))
    code = run(tools / "disasm/bin/nvdisasm", "-c", ptx.with_suffix(".cubin"))
    ptx.with_suffix(".s").write_text(code)
    figures = []
    for name, part in re.findall(r"(?s)entry function '(\w+)'(.*?registers)", report):
        spilled = number_after("stack frame,", part)
        counts = count(code.split(f"\n.text.{name}:")[1].split(".section")[0], SASS)
        figures.append(with_arrays_apart(name, number_after("Used", part), spilled, counts))
    return figures


def for_intel(program: Program, chip: str, tools: Path) -> list[Figures]:
    libraries = next((tools / "intel/usr/lib").glob("*-linux-gnu"))
    with tempfile.TemporaryDirectory() as folder:
        run(next(libraries.glob("ld-linux*")), "--library-path", libraries,
            next((tools / "intel/usr/bin").glob("ocloc-*")), "compile", "-file", program.path,
            "-device", chip, "-options", " ".join(program.options), "-out_dir", folder,
            IGC_ShaderDumpEnable="1", IGC_DumpToCustomDir=folder)
        # It tries several widths, and the last that it writes for a kernel is the one that it keeps.
        listings = [path.read_text() for path in sorted(Path(folder).glob("*.asm"), key=os.path.getmtime)]
    kept = {text.split()[1]: text for text in listings if not text.split()[1].startswith("Intel_")}
    program.path.with_suffix(".s").write_text("\n".join(kept.values()))
    return [Figures(name, number_after(r"numGRF=", text),
                    number_after(r"\.spill size", text) if ".spill size" in text else 0, count(text, XE))
            for name, text in kept.items()]


def mesa_listings(program: Program, chip: str, tools: Path, driver: str, **variables: str) -> dict[str, str]:
    """Mesa's output for each kernel. Of the two forms that it compiles, the second is the usual one."""
    root = tools / "mesa"
    libraries = root / "usr/lib/aarch64-linux-gnu"
    output = run(tools / "qemu/usr/bin/qemu-aarch64", "-cpu", "cortex-a72", "-L", root,
                 "-E", f"LD_LIBRARY_PATH={libraries}",
                 "-E", f"LD_PRELOAD={libraries}/lib{driver}_noop_drm_shim.so",
                 root / "mesa_compile", program.path, " ".join(program.options),
                 OCL_ICD_VENDORS=str(root / "etc/OpenCL/vendors/rusticl.icd"), RUSTICL_ENABLE=driver,
                 MESA_SHADER_CACHE_DISABLE="true", PAN_GPU_ID=PHONES[chip], FD_GPU_ID=PHONES[chip],
                 **variables)
    parts = re.split(r"(?m)^impl __wrapped_(\w+) \{", output.replace("MESA: info: ", ""))
    kept = {name: text for name, text in zip(parts[1::2], parts[2::2])
            if not name.startswith("clear_buffer") and re.search("registers used|Native code", text)}
    program.path.with_suffix(".s").write_text("".join(f"{name}:{text}" for name, text in kept.items()))
    return dict(sorted(kept.items()))


def for_mali(program: Program, chip: str, tools: Path) -> list[Figures]:
    listings = mesa_listings(program, chip, tools, "panfrost", BIFROST_MESA_DEBUG="shaders,shaderdb,statsabs")
    figures = []
    for name, text in listings.items():
        # The last of the listings with labels is the scheduled one.
        scheduled = text[text.rindex("\nblock0 {"):]
        scheduled = re.split(r"\nclause_0:|\n {3}[A-Z]", scheduled)[0]
        figures.append(with_arrays_apart(name, number_after("spill cost,", text),
                                         4 * number_after("loops,", text), count(scheduled, MALI)))
    return figures


def for_adreno(program: Program, chip: str, tools: Path) -> list[Figures]:
    listings = mesa_listings(program, chip, tools, "freedreno", IR3_SHADER_DEBUG="disasm",
                             FD_MESA_DEBUG="serialc")
    figures = []
    for name, text in listings.items():
        source, _, code = text.partition("Native code")
        spills = max(code.count("stp.") - source.count("@store_scratch"), 0)
        figures.append(with_arrays_apart(name, 4 * number_after("half,", code), 4 * spills,
                                         count(code.partition("; CL: outputs")[0], ADRENO)))
    return figures
