"""Checks that includes point one way, and that front ends, the API and the platform keep to their parts."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A folder may include from itself and from those on earlier lines.
LAYERS = [
    ["platform"],
    ["kernels", "engine/support"],
    ["engine/text", "engine/http"],
    ["engine/types", "engine/language"],
    ["engine/numbers"],
    ["engine/segmentation"],
    ["engine/quality", "engine/tokenizer"],
    ["engine/bitext", "engine/checkpoints", "engine/metrics"],
    ["engine/network", "engine/sentence", "engine/documents"],
    ["engine/search", "engine/library"],
    ["engine/api", "engine/preparation"],
    ["engine/remote"],
    ["engine/devices", "engine/storage"],
    ["engine/model", "engine/document_jobs"],
    ["engine/pipeline"],
    ["engine/scheduler"],
    ["engine/facade", "engine/install", "engine/compare"],
    ["app/server"],
    ["app/cli", "app/gui", "app/library", "app/pdf_tool", "app/triton"],
]
RANKS = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}
# What translates. The API's headers and its users may not reach these, even by way of another header.
BEHIND_THE_API = {
    f"engine/{name}" for name in ("sentence", "search", "model", "pipeline", "scheduler", "facade")
}
API_USERS = ("app/", "engine/compare/", "engine/document_jobs/", "engine/api/")
SYSTEM_HEADER = (
    r"<(sys/\w+|unistd|dlfcn|fcntl|poll|pwd|malloc|spawn|sched|pthread|signal|windows)\.h>|<csignal>"
)


def folder_of(path: str) -> str | None:
    return next((folder for folder in RANKS if path.startswith(folder + "/")), None)


def includes_of(text: str) -> list[str]:
    return re.findall(r'#\s*include "((?:app|engine|kernels|platform|tests|\.\.)/[^"]+)"', text)


def reached_from(path: str, texts: dict[str, str]) -> list[str]:
    reached = [path]
    for each in reached:
        reached += [new for new in dict.fromkeys(includes_of(texts.get(each, ""))) if new not in reached]
    return reached


def faults_of(path: str, texts: dict[str, str]) -> list[str]:
    own = folder_of(path)
    if own is None:
        return ["is in no layer"]
    text = texts[path]
    faults = []
    for included in includes_of(text):
        other = folder_of(included)
        if other != own and (other is None or RANKS[other] >= RANKS[own]):
            faults.append(f"includes {included}, which is not below it")
    if own != "app/gui" and re.search(r"#\s*include <Q", text):
        faults.append("includes Qt")
    if own != "platform" and re.search(rf'#\s*include ({SYSTEM_HEADER})|"/(proc|sys|dev)/', text):
        faults.append("calls the operating system, which only platform/ may")
    for reached in reached_from(path, texts) if path.startswith(API_USERS) else []:
        if folder_of(reached) in BEHIND_THE_API:
            faults.append(f"reaches past the API, to {reached}")
        if own == "engine/api" and path.endswith(".h") and re.search(r"include <.*[./]", texts[reached]):
            faults.append(f"needs a library other than the standard one, through {reached}")
    return faults


def main() -> int:
    texts = {
        str(path.relative_to(ROOT)): path.read_text()
        for top in ("app", "engine", "kernels", "platform")
        for path in sorted((ROOT / top).rglob("*"))
        if path.suffix in (".h", ".cpp", ".cu")
    }
    faults = [f"{path} {fault}" for path in texts for fault in faults_of(path, texts)]
    print("\n".join(faults) or f"layers: the includes of {len(texts)} files keep to the rules")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
