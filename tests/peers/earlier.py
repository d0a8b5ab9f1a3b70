"""Builds an earlier commit, since a gain over it carries between processors better than a ratio to a peer."""

import argparse
import subprocess
import sys

from peers.workspace import ROOT, SCRATCH, Build

SCRIPT = """
root=$2
if [[ ! -d $root ]]; then
    mkdir -p "$root.new"
    git archive "$1" | tar --extract --directory "$root.new"
    mv "$root.new" "$root"
fi
source "$root/scripts/setup.sh"
install_packages
cmake -S "$root" --preset release -DDRAGOMAN_GUI=OFF -DDRAGOMAN_CUDA=OFF
ninja -C "$root/build/release" -j "$(nproc)" dragoman-cli
"""


def build_of(commit: str) -> Build:
    folder = SCRATCH / f"commit-{commit}"
    subprocess.run(
        ["bash", "-euo", "pipefail", "-c", SCRIPT, "bash", commit, folder],
        cwd=ROOT,
        stdout=sys.stderr,
        check=True,
    )
    return Build(folder / "build/release/bin", f"home-{commit}")


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="COMMIT",
        type=build_of,
        action="append",
        default=[],
        help="also time this commit",
    )
