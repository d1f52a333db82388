"""usage: prove.py YOSYS ABC FOLDER NAME

Runs one section of proofs.ini: proves its rules, reaches its covers and catches its faults. Yosys
turns each into a circuit whose outputs are the checks, and ABC looks for a way to raise one.
"""

import configparser
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

HERE = Path("tests/formal")
LIMIT_SECONDS = 600  # of CPU time, for each question to ABC
SEARCH_CYCLES = 200

# ABC's command, and what it says of a proof. For induction, see proof_induction.sv.
METHODS = {
    "PDR": ("dc2; pdr", "Property proved"),
    "induction": ("bmc3 -F 2", "No output asserted in 2 frames"),
}

# An undriven wire, an `x` and a flip-flop's first value are all the solver's to choose. They are
# made so before any pass can take them for a constant.
TO_WORDS = """
setundef -undriven -anyseq
memory_map -formal
opt_clean
setundef -undriven -anyseq
formalff -clk2ff -ff2anyinit
opt -fast -noff
wreduce -keepdc
opt_clean
rename -witness
"""
TO_GATES = """
opt_clean -purge
aigmap
techmap
setundef -undriven -anyseq
aigmap
"""


def sources() -> list[str]:
    """The subsystem and its rules, with the RAM's stand-in and without the binds."""
    listed = Path("rtl/spm_subsystem.f").read_text() + Path("rtl/spm_props.f").read_text()
    kept = [name for name in listed.split() if not name.endswith(("_ram.sv", "_bind_props.sv"))]
    return kept + sorted(map(str, HERE.glob("*.sv")), key=lambda name: ("_pkg" not in name, name))


def tie(setting: str) -> str:
    """Cuts a wire from its driver: WIRE=VALUE gives it another, and WIRE leaves it free."""
    wire, _, value = setting.partition("=")
    return f"connect -nomap -set {wire} {value}\n" if value else f"connect -nomap -unset {wire}\n"


class Proof:
    def __init__(self, yosys: str, abc: str, folder: Path, settings: configparser.SectionProxy):
        self.yosys, self.abc, self.folder, self.settings = yosys, abc, folder, settings
        self.faults = [line.split() for line in settings["faults"].strip().splitlines()]

    def fail(self, message: str, file: str) -> NoReturn:
        sys.exit(f"{self.settings.name}: {message}; see {self.folder / file}")

    def run_yosys(self, name: str, script: str) -> None:
        path = self.folder / f"{name}.ys"
        path.write_text(script)
        command = [self.yosys, "-q", "-l", path.with_suffix(".log"), "-s", path]
        if subprocess.run(command, capture_output=True, check=False).returncode != 0:
            self.fail("Yosys failed", f"{name}.log")

    def ties(self, key: str) -> str:
        return "".join(map(tie, self.settings[key].split()))

    def elaborate(self) -> str:
        script = (f"read_slang -j 1 --no-implicit-memories --top {self.settings['top']} "
                  f"-DKEPT_WORDS={self.settings['kept_words']} {' '.join(sources())}")
        script += "".join(f" -G{setting}" for setting in self.settings["parameters"].split())
        script += f"\ntechmap -map {HERE}/checks.v t:$check\n"
        for key, action in ("assumes", "-assert2assume"), ("leaves_out", "-remove"):
            for rule in self.settings[key].split():
                script += f"select -assert-any c:*{rule}\nchformal {action} c:*{rule}\n"
        return script + self.ties("frees")

    def circuit(self, name: str, checks: str) -> str:
        stem = self.folder / name
        return (f"select -assert-any {checks}\nchformal -assert -remove {checks} %n\n"
                f"{TO_WORDS}write_json {stem}.netlist\n"
                f"{TO_GATES}write_aiger -zinit -ywmap {stem}.json {stem}.aig\n")

    def write_circuits(self) -> None:
        script = self.elaborate() + "design -save whole\n" + self.circuit("rules", "a:is_cover %n")
        steered = "design -load whole\n" + self.ties("steers")
        script += steered + self.circuit("covers", "a:is_cover")
        for number, (rule, *ties) in enumerate(self.faults):
            script += steered + "".join(map(tie, ties))
            script += self.circuit(f"fault{number}", f"c:*{rule}")
        self.run_yosys("circuits", script)

    def checks(self, name: str) -> list[str]:
        asserts = json.loads((self.folder / f"{name}.json").read_text())["asserts"]
        return [re.sub(r"\\|\$\d+\.", "", ".".join(path)) for path in asserts]

    def solve(self, name: str, commands: str) -> str:
        stem = self.folder / name
        command = [self.abc, "-c", f"read {stem}.aig; fold; strash; {commands}"]
        log = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        Path(f"{stem}.log").write_text(log, encoding="utf-8")
        return log

    def write_replay(self) -> None:
        """A script that draws the failing run. PyPI's Yosys has no simulator to run it with."""
        stem = self.folder / "rules"
        trace = Path(f"{stem}.aiw")
        trace.write_text(trace.read_text().replace("# DONE", ""))
        subprocess.run([f"{self.yosys}-witness", "aiw2yw", trace, f"{stem}.json", f"{stem}.yw"],
                       capture_output=True, check=False)
        script = f"read_json {stem}.netlist\nsim -r {stem}.yw -vcd {stem}.vcd\n"
        (self.folder / "replay.ys").write_text(script)

    def prove(self) -> str:
        method = self.settings["method"]
        engine, proved = METHODS[method]
        log = self.solve("rules", f"{engine} -T {LIMIT_SECONDS}; "
                                  f"write_cex -a {self.folder}/rules.aiw")
        if broken := re.search(r"Output (\d+) .*was asserted in frame (\d+)", log):
            self.write_replay()
            rule = self.checks("rules")[int(broken[1])]
            self.fail(f"{rule} fails in cycle {broken[2]}", "replay.ys")
        if proved not in log:
            self.fail("no verdict", "rules.log")
        return f"proved by {method}"

    def search(self, name: str) -> str:
        """The first check that no run from reset was found to raise, if there is one."""
        for number, check in enumerate(self.checks(name)):
            log = self.solve(name, f"cone -s -O {number}; scleanup; "
                                   f"bmc3 -F {SEARCH_CYCLES} -T {LIMIT_SECONDS}")
            if "was asserted in frame" not in log:
                return check
        return ""

    def reach_covers(self) -> str:
        if missed := self.search("covers"):
            self.fail(f"{missed} was not reached", "covers.log")
        return f"covers reached: {len(self.checks('covers'))}"

    def catch_faults(self) -> str:
        for number, (rule, fault, *_) in enumerate(self.faults):
            if self.search(f"fault{number}"):
                self.fail(f"{rule} does not notice {fault}", f"fault{number}.log")
        return f"faults caught: {len(self.faults)}"


def main() -> None:
    yosys, abc, folder, name = sys.argv[1:]
    table = configparser.ConfigParser(interpolation=None)
    table.read(HERE / "proofs.ini")
    proof = Proof(yosys, abc, Path(folder), table[name])
    proof.folder.mkdir(parents=True, exist_ok=True)
    proof.write_circuits()
    print(f"{name:20}{proof.prove():24}{proof.reach_covers():21}{proof.catch_faults()}")


if __name__ == "__main__":
    main()
