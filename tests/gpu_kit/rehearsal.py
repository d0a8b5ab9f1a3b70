"""Runs the packed kit on the emulation, with no network, in a root that has only a C library and Python."""

import csv
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

from gpu_kit.pack import needed_by, output_of, pack
from peers.workspace import BINARIES, ROOT

HOME = ROOT / "build/gpu-kit-root"
PYTHON = ROOT / "build/gpu-kit-python"
EMULATION = BINARIES.parent / "tests/cuda"
# NVIDIA's tools need a card. These stand-ins run the program, and write the log that the real ones would.
STAND_IN = """#!/bin/sh
for word; do
    case $word in
        --log-file=*) cat /stand-ins/"${0##*/}".log >"${word#*=}" ;;
        --*) ;;
        *) break ;;
    esac
    shift
done
exec "$@"
"""


def write_profile(file: Path) -> None:
    """Two lanes' kernels, interleaved. Only the second lane's step is whole."""
    header = ["ID", "Kernel Name", "Stream", "Grid Size", "Metric Name", "Metric Unit", "Metric Value"]
    kernels = [("gemm", 13), ("blankKernel", 14), ("advanceKernel", 13), ("gemm", 14), ("gemm", 14)]
    with file.open("w") as text:
        text.write("==PROF== Connected to process 1\n")
        rows = csv.writer(text, quoting=csv.QUOTE_ALL)
        rows.writerow(header)
        for number, (name, stream) in enumerate([*kernels, ("advanceKernel", 14)]):
            rows.writerow([number, name, stream, "(512, 1, 1)", "gpu__time_duration.sum", "ns", "2,500"])


def copy_into_root(file: Path, place: str = "") -> None:
    copy = HOME / (place or str(file)).lstrip("/")
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, copy)


def setup_module() -> None:
    if os.geteuid() != 0 or not shutil.which("micromamba"):
        pytest.fail("the rehearsal needs root, for chroot, and micromamba, for Python 3.12")
    if not PYTHON.exists():
        packages = "python=3.12", "numpy", "sentencepiece", "pytorch-cpu", "transformers>=5"
        output_of("micromamba", "create", "--yes", "--quiet", "-p", PYTHON, "-c", "conda-forge", *packages)
    shutil.rmtree(HOME, ignore_errors=True)
    for name in output_of("dpkg", "--listfiles", "libc6", "libstdc++6", "libgcc-s1").split():
        if ".so" in name and "gconv" not in name and Path(name).is_file():
            copy_into_root(Path(name))
    for name in ("/bin/sh", "/bin/cat", "/usr/bin/dirname", "/usr/bin/env", "/etc/passwd"):
        copy_into_root(Path(name))
    plugin = EMULATION / "libemulated_plugin.so"
    for name, file in (needed_by(plugin) | {"lib/plugin.so": plugin}).items():
        copy_into_root(file, f"emulation/{name}")
    for name in ("proc", "dev", "tmp", "python", "stand-ins"):
        (HOME / name).mkdir()
    for name in ("compute-sanitizer", "ncu"):
        (HOME / "stand-ins" / name).write_text(STAND_IN)
        (HOME / "stand-ins" / name).chmod(0o755)
    (HOME / "stand-ins/compute-sanitizer.log").write_text("========= ERROR SUMMARY: 0 errors\n")
    write_profile(HOME / "stand-ins/ncu.log")
    pack(HOME / "the kit")


def run_kit(*options: str, machine: str | None = "", seconds: float = 3000) -> dict[str, Any]:
    """`machine` is as for DRAGOMAN_EMULATION. With None, the kit's own plug-in looks for a real card."""
    variables = ["PATH=/python/bin:/usr/bin:/bin" + ("" if machine is None else ":/stand-ins")]
    if machine is not None:
        variables += ["DRAGOMAN_CUDA_PLUGIN=/emulation/lib/plugin.so", "LD_LIBRARY_PATH=/emulation/lib"]
        variables += [f"DRAGOMAN_EMULATION={machine}"]
    mounts = 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; mount --bind "$1" "$0/python"'
    enter = (
        "unshare",
        "--mount",
        "--net",
        "sh",
        "-ec",
        f'{mounts}; shift; exec chroot "$0" "$@"',
        HOME,
        PYTHON,
    )
    kit = "/the kit/run", "--rehearsal", f"--seconds={seconds}", *options
    done = subprocess.run([*enter, "/usr/bin/env", "-i", *variables, *kit], check=False)
    stages: dict[str, Any] = json.loads((HOME / "gpu-report.json").read_text())["stages"]
    assert done.returncode == any(each["status"] == "failed" for each in stages.values())
    assert not list((HOME / "tmp").glob("dragoman*"))
    return stages


def statuses(stages: dict[str, Any]) -> dict[str, str]:
    return {name: each["status"] for name, each in stages.items()}


def test_every_stage_passes() -> None:
    stages = run_kit()
    assert set(statuses(stages).values()) == {"passed"}, json.dumps(stages, indent=1)
    assert stages["quality"]["figures"]["default"]["int8"]["chrf"] > 30
    assert stages["speed"]["figures"]["float16"]["default"]["steps"]["graph"] > 0
    race = stages["beside_peer"]["figures"]
    assert race["peer"] == "CTranslate2"
    assert [race[name]["float16"]["target"] for name in ("default", "raw_beam_4", "one_sentence")] == [
        2,
        3,
        4,
    ]
    step = stages["kernel_times"]["figures"]["int8"]["many_rows"]
    assert (step["rows"], step["kernels"], step["by_kernel"]["gemm"]["microseconds"]) == (512, 4, 5)


def test_transformers_stands_in_for_a_ctranslate2_that_fails() -> None:
    broken = HOME / "the kit/gpu_kit/peer.py"
    sound = broken.read_text()
    broken.write_text(sound.replace("MAX_SCORE_ERROR = ", "MAX_SCORE_ERROR = -"))
    try:
        stages = run_kit("--stages", "beside_peer")
    finally:
        broken.write_text(sound)
    assert statuses(stages) == {"ctranslate2_check": "failed", "beside_peer": "passed"}, stages
    race = stages["beside_peer"]["figures"]
    assert race["peer"] == "Transformers"
    assert race["one_sentence"]["int8"]["ratio"] > 0
    assert "meets_target" not in race["default"]["float16"]


def test_with_no_card_no_stage_stops_the_next() -> None:
    stages = run_kit(machine=None)
    assert "NVIDIA driver" in stages["machine"]["problem"]
    assert list(statuses(stages).values()) == [*3 * ["failed"], "passed", *2 * ["failed"], *2 * ["not run"]]
    assert stages["quality"]["figures"]["default"]["cpu_float32"]["chrf"] > 30


def test_a_card_that_is_wrong_fails() -> None:
    stages = run_kit("--stages", "self_test", "sanitizers", machine="percent_wrong=1")
    assert set(statuses(stages).values()) == {"failed"}
    assert "should be" in stages["self_test"]["figures"]["cuda:0"]["problem"]


def test_a_stage_is_stopped_when_its_time_runs_out() -> None:
    stages = run_kit("--stages", "self_test", "speed", seconds=1)
    assert {each["problem"] for each in stages.values()} == {"its time ran out"}
