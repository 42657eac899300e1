"""Time crowds of 1 to 10,000 dancers, and print the table of docs/internals/benchmarks.md."""

import argparse
from typing import Any

from tables import BUILD, json_from, print_table

# The full mesh of more than these would take seconds a frame on a CPU.
MOST_DRAWN_WHOLE = 100


def measure(avatar: str, count: int, *, levels: bool) -> Any:
    """Run the timer in a process of its own, so that each has a fresh heap."""
    draws = levels or count <= MOST_DRAWN_WHOLE
    return json_from(
        BUILD / "baolero_crowd_bench",
        avatar,
        str(count),
        "on" if levels else "off",
        "draw" if draws else "update",
    )


def crowd_row(avatar: str, count: int) -> str:
    """Put the figures with levels of detail beside those without."""
    on = measure(avatar, count, levels=True)
    off = measure(avatar, count, levels=False)
    whole = f"{off['draw_ms']:.0f}" if "draw_ms" in off else "not drawn"
    cells = [str(count), ", ".join(map(str, on["levels"]))]
    cells += [f"{ms:.2f}" for ms in (on["update_ms"], on["worst_ms"], off["update_ms"])]
    cells += [f"{on['more_bytes'] / 1e6:.1f}", str(on["triangles"]), f"{on['draw_ms']:.0f}", whole]
    return " | ".join(cells)


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench crowds", description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1, 10, 100, 1000, 10_000])
    parser.add_argument("--avatar", default="girl", help="one of our cast or a file")
    arguments = parser.parse_args()
    print_table(
        "Crowds",
        "dancers | at each level | update, ms | slowest update, ms | update with no levels, ms | "
        "memory beyond the first, MB | triangles | drawing, ms | drawing with no levels, ms",
        (crowd_row(arguments.avatar, count) for count in arguments.counts),
    )


if __name__ == "__main__":
    main()
