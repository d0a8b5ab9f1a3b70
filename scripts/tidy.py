"""Runs clang-tidy on the sources of a finished build, except those that have passed with the same content."""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Earlier versions run each check over the system's headers too, which takes four times as long.
TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dragoman-tidy"


def inputs_by_source(build: Path) -> dict[Path, list[Path]]:
    """For each source, the project's files that compiling it read."""
    inputs: dict[Path, list[Path]] = {}
    for record in subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True).split("\n\n"):
        paths = [Path(os.path.normpath(build / line.strip())) for line in record.splitlines()[1:]]
        if paths:
            inputs[paths[0]] = sorted({path for path in paths if ROOT in path.parents and path.exists()})
    return inputs


def passes(source: Path, command: str, inputs: list[Path], build: Path) -> bool:
    key = hashlib.sha256((TIDY + command).replace(str(ROOT), "").encode())
    settings = [folder / ".clang-tidy" for folder in source.parents]
    for path in [*filter(Path.exists, settings), *inputs]:
        key.update(path.read_bytes())
    mark = PASSED / key.hexdigest()
    if mark.exists():
        return True
    # The commands are GCC's, and the build has given its warnings.
    lenient = ["--extra-arg=-w"]
    arguments = [TIDY, "--quiet", "-p", str(build), *lenient, str(source)]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    PASSED.mkdir(parents=True, exist_ok=True)
    inputs = inputs_by_source(build)
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    # Of what the build has written, only the files that each stand for a folder of sources.
    sources = [source for source in commands if build not in source.parents or source.parent.name == "Unity"]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(
            pool.map(lambda source: passes(source, commands[source], inputs[source], build), sources)
        )
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
