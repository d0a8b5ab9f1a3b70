"""Packs all that the kit needs into one folder."""

import argparse
import hashlib
import lzma
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peers.workspace import BINARIES, ROOT, shared

# With the tracked tree, for machines that take only 64 MiB.
MAX_BYTES = 63 << 20
PARTS = ROOT / "build/gpu-kit-parts"
# The machine's own are newer, or part of its C library.
SYSTEM_LIBRARIES = re.compile(r"lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so")
Files = dict[str, Path]  # by their names in the unpacked kit


def output_of(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


def needed_by(*files: Path) -> Files:
    found = re.findall(r"(\S+) => (/.+) \(0x", output_of("ldd", *files))
    return {f"lib/{name}": Path(path) for name, path in found if not SYSTEM_LIBRARIES.match(name)}


def libraries() -> Files:
    # It is loaded only when it is needed, so ldd does not list it.
    name, onednn = re.findall(r"(libdnnl\.so\.\d+) \(.*x86-64.* => (.+)", output_of("/sbin/ldconfig", "-p"))[
        0
    ]
    return needed_by(BINARIES / "dragoman-cli", Path(onednn)) | {f"lib/{name}": Path(onednn)}


def programs(scratch: Path) -> Files:
    files = {f"bin/{name}": scratch / name for name in ("dragoman-cli", "libdragoman-cuda.so")}
    for copy in files.values():
        output_of("strip", "-o", copy, BINARIES / copy.name)
    # An RPATH also serves the libraries' own needs. LD_LIBRARY_PATH would reach NVIDIA's tools too.
    output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", files["bin/dragoman-cli"])
    return files


def data() -> Files:
    files = {f"data/{language}.txt": shared(f"ntrex/{language}.txt") for language in ("eng", "por-BR")}
    files |= {
        f"data/firefox-en-pt/{each.name}": each for each in shared("model-files/firefox-en-pt").iterdir()
    }
    tokenizer = shared("model-files/opus-mt-en-mg")
    return files | {f"data/{name}": tokenizer / name for name in ("source.spm", "target.spm", "vocab.json")}


def ctranslate2(python: str) -> Files:
    pinned = next(
        line for line in (ROOT / "tests/requirements.txt").read_text().split() if "ctranslate2" in line
    )
    folder = PARTS / f"{pinned}-python{python}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=PARTS) as scratch:
            options = ["--no-deps", "--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--quiet"]
            output_of(
                sys.executable,
                "-m",
                "pip",
                "download",
                *options,
                "--python-version",
                python,
                "-d",
                scratch,
                pinned,
            )
            with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                wheel.extractall(Path(scratch) / "unpacked")
            (Path(scratch) / "unpacked").rename(folder)
    return {f"python/{each.relative_to(folder)}": each for each in folder.rglob("*") if each.is_file()}


def compressed(name: str, files: Files) -> Path:
    """It takes minutes, so a part whose files have not changed is kept."""
    digest = hashlib.sha256()
    for inside, path in sorted(files.items()):
        digest.update(inside.encode() + path.read_bytes())
    archive = PARTS / f"{name}-{digest.hexdigest()[:16]}.tar.xz"
    if archive.exists():
        return archive
    for earlier in PARTS.glob(f"{name}-*.tar.xz"):
        earlier.unlink()
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9}]
    if name != "data":
        filters.insert(0, {"id": lzma.FILTER_X86})
    unfinished = archive.with_suffix(".part")
    with (
        lzma.open(unfinished, "wb", filters=filters) as stream,
        tarfile.open(fileobj=stream, mode="w", dereference=True) as tar,
    ):
        for inside, path in sorted(files.items()):
            tar.add(path, inside)
    return unfinished.rename(archive)


def pack(folder: Path, python: str = "3.12") -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / "gpu_kit").is_dir():
        raise SystemExit(f"{folder} holds something else than a kit")
    PARTS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        parts = {
            "ctranslate2": ctranslate2(python),
            "libraries": libraries(),
            "data": data(),
            "programs": programs(Path(scratch)),
        }
        archives = dict(zip(parts, pool.map(compressed, parts, parts.values()), strict=True))
    own = Path(__file__).parent
    (folder / "gpu_kit").mkdir(parents=True, exist_ok=True)
    for name, archive in archives.items():
        shutil.copyfile(archive, folder / f"{name}.tar.xz")
    for script in (*own.glob("*.py"), ROOT / "tests/peers/ctranslate2_process.py"):
        shutil.copyfile(script, folder / "gpu_kit" / script.name)
    shutil.copy(own / "run", folder)
    (folder / "commit.txt").write_text(output_of("git", "-C", ROOT, "describe", "--always", "--dirty"))

    tracked = [ROOT / name for name in output_of("git", "-C", ROOT, "ls-files", "-z").split("\0")]
    size = sum(each.stat().st_size for each in (*tracked, *folder.rglob("*")) if each.is_file())
    print(f"The kit is in {folder}. With the tracked tree it has {size / 2**20:.1f} MiB.")
    if size >= MAX_BYTES:
        raise SystemExit(f"That is more than {MAX_BYTES >> 20} MiB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="tests/bench/gpu pack", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build/gpu-kit")
    parser.add_argument("--this-python", action="store_true", help="for this Python in place of 3.12")
    arguments = parser.parse_args()
    pack(arguments.folder, "{}.{}".format(*sys.version_info) if arguments.this_python else "3.12")
