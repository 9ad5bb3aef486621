"""Prints tables from the benchmarks' JSON output, and on request draws the headline permutes."""

import argparse
import json
import math
from pathlib import Path
from statistics import geometric_mean

# Microseconds by contender, then by workload, then by group.
Times = dict[str, float]
Group = dict[str, Times]

TITLES = {
    "headline": "The twelve headline permutes",
    "random": "Random shapes and permutations",
    "other": "Other copies",
    "moves": "Picking, joining, padding and repeating",
}
COLOURS = {"ours": "#0072b2", "Eigen": "#e69f00", "NumPy": "#009e73", "PyTorch": "#cc79a7"}
PEERS = ("Eigen", "NumPy", "PyTorch")


def best_times(runs: list[dict[str, str]]) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    for run in runs:
        group, workload, contender = run["name"].split("/")[:3]
        times = groups.setdefault(group, {}).setdefault(workload, {})
        times[contender] = min(times.get(contender, math.inf), float(run["real_time"]))
    return groups


def contenders_in(group: Group) -> list[str]:
    return [name for name in COLOURS if any(name in times for times in group.values())]


def mean_ratio(group: Group, above: str, below: str) -> float:
    return geometric_mean(times[above] / times[below] for times in group.values() if above in times)


def over_fastest_peer(times: Times) -> float:
    return times["ours"] / min(times[peer] for peer in PEERS if peer in times)


def print_table(title: str, group: Group, allocating: set[tuple[str, ...]]) -> None:
    names = contenders_in(group)

    def print_row(label: str, floor: str, ratios: list[str], last: str) -> None:
        cells = "".join(f"{ratio:>9}" for ratio in ratios)
        print(f"{label:<44}{floor:>10}{cells}{last:>11}".rstrip())

    print_row(title, "memcpy us", names, "ours/peer")
    for workload, times in group.items():
        floor = times["memcpy"]
        marks = {name: "*" if (workload, name) in allocating else "" for name in names}
        ratios = [f"{marks[n]}{times[n] / floor:.2f}" if n in times else "-" for n in names]
        print_row(workload, f"{floor:.1f}", ratios, f"{over_fastest_peer(times):.2f}")
    means = [f"{mean_ratio(group, name, 'memcpy'):.2f}" for name in names]
    print_row("geometric mean", "", means, "")
    print()


def chart(group: Group) -> str:
    """One row of dots for each workload, on a logarithmic scale of time over memcpy's."""
    names = contenders_in(group)
    rows = {
        workload.replace(" permute ", " by "): {n: times[n] / times["memcpy"] for n in names}
        for workload, times in group.items()
    }
    rows["geometric mean"] = {name: mean_ratio(group, name, "memcpy") for name in names}
    octaves = math.ceil(math.log2(max(max(row.values()) for row in rows.values())))
    left, right, top, step = 270, 740, 70, 24
    bottom = top + step * len(rows)

    def x_of(ratio: float) -> float:
        return round(left + (right - left) * math.log2(ratio) / octaves, 1)

    def text(x: float, y: float, anchor: str, words: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    def dot(x: float, y: float, name: str) -> str:
        return f'<circle cx="{x}" cy="{y}" r="5" fill="{COLOURS[name]}"/>'

    size = f'width="{right + 30}" height="{bottom + 30}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(left, 22, "start", "Permute time over memcpy time (lower is better)"),
    ]
    for k, name in enumerate(names):
        parts += [dot(left + 5 + 90 * k, 44, name), text(left + 15 + 90 * k, 48, "start", name)]
    for ratio in (2**octave for octave in range(octaves + 1)):
        parts.append(f'<path d="M{x_of(ratio)} {top - 6}V{bottom}" stroke="#bbb"/>')
        parts.append(text(x_of(ratio), bottom + 18, "middle", str(ratio)))
    for k, (label, row) in enumerate(rows.items()):
        y = top + step * k + step // 2
        parts.append(f'<path d="M{left} {y}H{right}" stroke="#eee"/>')
        parts.append(text(left - 40, y + 4, "end", label))
        parts += [dot(x_of(ratio), y, name) for name, ratio in reversed(row.items())]
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="what --benchmark_out wrote")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="where to write the chart")
    arguments = parser.parse_args()
    results = [json.loads(path.read_text()) for path in arguments.results]
    runs = [run for result in results for run in result["benchmarks"]]
    groups = best_times(runs)
    allocating = {tuple(run["name"].split("/")[1:3]) for run in runs if "label" in run}
    context = results[0]["context"]

    print("Best time over memcpy's; ours/peer is over the fastest peer's.")
    print("A * marks a peer that allocates, since it has no form that takes an output.")
    print("Peers:", ", ".join(f"{peer} {context[peer]}" for peer in PEERS if peer in context), "\n")
    for name, group in groups.items():
        print_table(TITLES[name], group, allocating)
    moves = geometric_mean(map(over_fastest_peer, groups["moves"].values()))
    print(f"moves/best peer: {moves:.2f}")
    if not (headline := groups.get("headline")):
        return
    if arguments.chart:
        arguments.chart.write_text(chart(headline))
    print(f"permute/memcpy: {mean_ratio(headline, 'ours', 'memcpy'):.2f}")
    print(f"eigen/permute: {mean_ratio(headline, 'Eigen', 'ours'):.2f}")


if __name__ == "__main__":
    main()
