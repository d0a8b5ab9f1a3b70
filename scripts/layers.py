"""Checks that includes point one way, and that only the window sees Qt."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A folder may include from itself and from those on earlier lines.
LAYERS = [
    ["kernels", "engine/support"],
    ["engine/text"],
    ["engine/checkpoints", "engine/documents"],
    ["engine/network", "engine/sentence"],
    ["engine/search", "engine/library", "engine/metrics"],
    ["engine/precision", "engine/screen"],
    ["engine/devices"],
    ["engine/service"],
    ["engine/compare"],
    ["app/server"],
    ["app/cli", "app/gui"],
]
RANKS = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}


def folder_of(path: str) -> str | None:
    return next((folder for folder in RANKS if path.startswith(folder + "/")), None)


def faults_of(path: str, text: str) -> list[str]:
    own = folder_of(path)
    if own is None:
        return [f"{path} is in no layer"]
    faults = []
    for included in re.findall(r'#\s*include "((?:app|engine|kernels|tests|\.\.)/[^"]+)"', text):
        other = folder_of(included)
        if other != own and (other is None or RANKS[other] >= RANKS[own]):
            faults.append(f"{path} includes {included}, which is not below it")
    if own != "app/gui" and re.search(r"#\s*include <Q", text):
        faults.append(f"{path} includes Qt")
    return faults


def main() -> int:
    sources = [
        path
        for top in ("app", "engine", "kernels")
        for path in (ROOT / top).rglob("*")
        if path.suffix in (".h", ".cpp", ".cu")
    ]
    faults = [
        fault
        for path in sorted(sources)
        for fault in faults_of(str(path.relative_to(ROOT)), path.read_text())
    ]
    print("\n".join(faults) or f"layers: the includes of {len(sources)} files point one way")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
