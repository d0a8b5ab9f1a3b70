"""Checks and times Dragoman on the first GPU, and writes a report in JSON."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent import futures
from functools import partial
from pathlib import Path
from typing import Any

from gpu_kit import checks
from gpu_kit.kernel_times import kernel_times
from gpu_kit.kit import Figures, Kit, NotRun
from gpu_kit.timing import Race, speed

REPORT_VERSION = 1
Stage = Callable[[Kit, Figures], None]


def stages_of(race: Race) -> dict[str, tuple[Stage, int]]:
    """Each with its share of the time. What one leaves goes to the next."""
    return {
        "machine": (checks.machine, 30),
        "self_test": (checks.self_test, 30),
        "quality": (checks.quality, 80),
        "ctranslate2_check": (race.await_warm_up, 40),
        "speed": (speed, 40),
        "beside_peer": (race.run, 190),
        "sanitizers": (checks.sanitizers, 90),
        "kernel_times": (partial(kernel_times, race), 60),
    }


def all_passed(figures: Any) -> bool:
    return not isinstance(figures, dict) or (
        figures.get("passed", True) and all(map(all_passed, figures.values()))
    )


def run_stage(stage: Stage, kit: Kit) -> Figures:
    """What it had found before it failed is kept."""
    figures: Figures = {}
    start = time.monotonic()
    try:
        stage(kit, figures)
        outcome = {"status": "passed" if all_passed(figures) else "failed"}
    except NotRun as lack:
        outcome = {"status": "not run", "problem": str(lack)}
    except (subprocess.TimeoutExpired, futures.TimeoutError):
        outcome = {"status": "failed", "problem": "its time ran out"}
    except Exception as error:
        outcome = {"status": "failed", "problem": f"{type(error).__name__}: {error}"}
    return {**outcome, "seconds": round(time.monotonic() - start, 1), "figures": figures}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("--report", type=Path, default=Path("gpu-report.json"), help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=560, help="the most that it takes (default: 560)")
    parser.add_argument(
        "--stages", nargs="+", metavar="NAME", help="only these, by their names in the report"
    )
    parser.add_argument(
        "--model", type=Path, help="a published CTranslate2 model with source.spm, in place of the seeded one"
    )
    parser.add_argument("--to", default="de", help="the language that it turns English into (default: de)")
    parser.add_argument("--rehearsal", action="store_true", help="tiny work, with the peers on the CPU")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    deadline = time.monotonic()
    report: Figures = {"version": REPORT_VERSION, "is_rehearsal": arguments.rehearsal, "stages": {}}
    arguments.report.write_text(json.dumps(report))
    with tempfile.TemporaryDirectory(prefix="dragoman-gpu-kit-") as folder:
        kit = Kit(Path(folder), arguments.rehearsal)
        race = Race(kit, arguments.model and arguments.model.resolve(), arguments.to)
        stages = stages_of(race)
        if unknown := set(arguments.stages or []) - set(stages):
            raise SystemExit(f"There is no stage {unknown.pop()}. They are: {', '.join(stages)}")
        wanted = set(arguments.stages or stages)
        if wanted & {"beside_peer", "kernel_times"}:
            wanted.add("ctranslate2_check")
        stages = {name: each for name, each in stages.items() if name in wanted}
        kit.unpack()
        try:
            if "ctranslate2_check" in wanted:
                race.warm_up()
            for name, (stage, share) in stages.items():
                kit.deadline = deadline = deadline + arguments.seconds * share / sum(
                    n for _, n in stages.values()
                )
                result = report["stages"][name] = run_stage(stage, kit)
                arguments.report.write_text(json.dumps(report, indent=2) + "\n")
                print(
                    f"{name}: {result['status']} in {result['seconds']} s. {result.get('problem', '')}",
                    flush=True,
                )
        finally:
            kit.close()
    print(f"The report is in {arguments.report}")
    return 1 if any(each["status"] == "failed" for each in report["stages"].values()) else 0


if __name__ == "__main__":
    raise SystemExit(main())
