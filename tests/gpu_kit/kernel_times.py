"""The stage that has Nsight Compute time each kernel of a decoding step."""

import csv
from collections import defaultdict
from functools import partial

from gpu_kit.kit import Failed, Figures, Kit, attempt, tool
from gpu_kit.timing import Race

# The lines, and the launches that are enough for their encoder passes and a few steps.
LOADS = {"one_row": (1, 250), "many_rows": (1024, 600)}


def widest_step(log: str) -> Figures:
    """Of the last of the widest whole steps in ncu's CSV. Each lane has a stream."""
    steps = []
    by_stream: dict[str, list[dict[str, str]]] = {}
    for row in csv.DictReader(line for line in log.splitlines() if line.startswith('"')):
        name = row["Kernel Name"]
        if not row["Metric Value"]:
            continue
        if "blankKernel" in name or "planFewKernel" in name:
            by_stream[row["Stream"]] = []
        if row["Stream"] in by_stream:
            by_stream[row["Stream"]].append(row)
            if "advanceKernel" in name:
                steps.append((int(row["Grid Size"].strip("(").split(",")[0]), by_stream.pop(row["Stream"])))
    if not steps:
        raise Failed(f"the profile has no whole step: {log[-1500:]}")
    rows, kernels = max(reversed(steps), key=lambda step: step[0])
    times = defaultdict(list)
    for each in kernels:
        times[each["Kernel Name"]].append(float(each["Metric Value"].replace(",", "")) / 1000)
    return {
        "rows": rows,
        "kernels": len(kernels),
        "microseconds": sum(map(sum, times.values())),
        "by_kernel": {name: {"calls": len(each), "microseconds": sum(each)} for name, each in times.items()},
    }


def kernel_times(race: Race, kit: Kit, figures: Figures) -> None:
    profiler = tool("ncu")
    options = "--clock-control=none", "--cache-control=none", "--metrics=gpu__time_duration.sum", "--kill=yes"

    def profile(precision: str, lines: int, launches: int) -> Figures:
        file = kit.as_file("short.txt", ["It rains."] * (min(lines, 9) if kit.is_rehearsal else lines))
        model = (
            "-m",
            race.model,
            "--from=en",
            f"--to={race.target}",
            "--device=cuda:0",
            f"--precision={precision}",
        )
        command = kit.cli, "bench", *model, "--raw", "--exact", "--singles=0", "--fixed-length=4", file
        # The model's own test must not be among the launches.
        kit.records(*command)
        log = kit.folder / "ncu.csv"
        log.write_text("")
        output = "--csv", "--print-units=base", f"--log-file={log}"
        # `bench` starts with one line alone.
        limits = f"--launch-skip={LOADS['one_row'][1] if lines > 1 else 0}", f"--launch-count={launches}"
        done = kit.run(profiler, *options, *output, *limits, *command)
        return widest_step(log.read_text(errors="replace") + done.stderr)

    for precision in ("float16", "int8"):
        figures[precision] = {}
        for name, load in LOADS.items():
            attempt(figures[precision], name, partial(profile, precision, *load))
