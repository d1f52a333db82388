"""Prints ECP5 areas as a Markdown table, from the files of Yosys's `stat -json`."""

import argparse
import json
from collections import Counter

# LUT4s that a cell takes up, as nextpnr counts them.
LUTS = {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6}
ROW = "| {:<24} | {:>6} | {:>10} | {:>10} |"


def read_modules(path: str) -> dict[str, dict[str, int]]:
    with open(path, encoding="utf-8") as file:
        modules = json.load(file)["modules"]
    return {name.lstrip("\\"): module["num_cells_by_type"] for name, module in modules.items()}


def find_top(modules: dict[str, dict[str, int]]) -> str:
    used = {cell for cells in modules.values() for cell in cells}
    return max((name for name in modules if name not in used), key=lambda name: len(modules[name]))


def primitives(modules: dict[str, dict[str, int]], name: str) -> Counter[str]:
    total: Counter[str] = Counter()
    for cell, count in modules[name].items():
        for _ in range(count):
            total.update(primitives(modules, cell) if cell.startswith("spm_") else [cell])
    return total


def print_row(title: str, cells: Counter[str]) -> int:
    luts = sum(cells[cell] * weight for cell, weight in LUTS.items())
    print(ROW.format(title, f"{luts:,}", f"{cells['TRELLIS_FF']:,}", cells["DP16KD"]))
    return luts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blocks", help="a design with its hierarchy, to list by block")
    parser.add_argument("--budget", type=int, help="say so if a design has more LUT4s")
    parser.add_argument("designs", nargs="+", metavar="TITLE=FILE")
    arguments = parser.parse_args()

    print(ROW.format("", "LUT4", "Flip-flops", "Block RAMs"))
    print(ROW.format("---", "---:", "---:", "---:"))
    if arguments.blocks:
        modules = read_modules(arguments.blocks)
        own = Counter(modules[find_top(modules)])
        for block in sorted(cell for cell in own if cell.startswith("spm_")):
            print_row(f"`{block.split('$')[0]}`", primitives(modules, block))
        print_row("Between the blocks", own)
    for design in arguments.designs:
        title, path = design.split("=")
        modules = read_modules(path)
        luts = print_row(title, primitives(modules, find_top(modules)))
        if arguments.budget and luts > arguments.budget:
            print(f"\n{title} is {luts - arguments.budget:,} LUT4 over its budget.")


main()
