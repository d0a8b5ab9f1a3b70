"""Writes small valid files as seeds, and runs libFuzzer on each reader."""

import argparse
import gzip
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from fuzz import decoder_seeds, document_seeds, pdf_seeds, toolkit_seeds
from peers import marian, opennmt
from peers.workspace import ROOT, shared

WORK = ROOT / "build/fuzz"
READERS = ["safetensors", "torch", "npz", "marian", "ctranslate2", "tables", "pairs", "tmx", "archive"]
READERS += toolkit_seeds.READERS + decoder_seeds.READERS


def seed(reader: str, name: str) -> Path:
    (WORK / "corpus" / reader).mkdir(parents=True, exist_ok=True)
    return WORK / "corpus" / reader / name


def small_marian() -> marian.Arrays:
    """The toy model, cut down to one layer of width 8."""
    arrays = dict(np.load(shared("model-files/bergamot-tiny/model.npz")))
    config = re.sub(rb"(enc|dec)-depth: 2", rb"\1-depth: 1", arrays.pop(marian.CONFIG).tobytes())
    small = {name: values[:8, :8].copy() for name, values in arrays.items() if "_l2_" not in name}
    return small | {marian.CONFIG: np.frombuffer(config, np.int8)}


def write_seeds() -> None:
    tensors = {"a": torch.ones(3, 4), "b": torch.ones(5).half(), "c": torch.ones(2, 2).bfloat16()}
    safetensors.torch.save_file(tensors, seed("safetensors", "small"))
    for form in True, False:
        torch.save(
            tensors | {"d": tensors["a"].T},
            seed("torch", f"zip-{form}.bin"),
            _use_new_zipfile_serialization=form,
        )
    for save in np.savez, np.savez_compressed:
        save(
            seed("npz", f"{save.__name__}.npz"), a=np.ones((3, 4), "float32"), b=np.ones((2, 3), "float16").T
        )
    marian.write_bergamot(seed("marian", "small"), small_marian(), alpha=20)
    for version, relative in (2, False), (4, False), (6, True):
        spec = opennmt.seeded_spec(["a", "b"], layers=1, width=8, with_relative_position=relative)
        with tempfile.TemporaryDirectory() as folder:
            opennmt.save(spec, Path(folder), "int8", version)
            shutil.copyfile(Path(folder) / "model.bin", seed("ctranslate2", f"version-{version}"))
    shutil.copyfile(shared("model-files/bergamot-tiny/lex.s2t.bin"), seed("tables", "binary"))
    shutil.copyfile(shared("model-files/marian/vocab.yml"), seed("tables", "yaml"))
    seed("tables", "text").write_bytes(gzip.compress(b"a b 0.5\nNULL a 1\n"))
    seed("tables", "map").write_bytes(b"\ta b\na b\tc\n")
    seed("pairs", "small").write_text('en\tde\nYes\tJa\n"a ""b""\nc"\td\n')
    seed("tmx", "small").write_text(
        '<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>A <bpt>b</bpt>&amp;</seg></tuv>'
        '<tuv lang="de-AT"><seg><hi>B</hi></seg></tuv></tu></body></tmx>'
    )
    for kind in "zip", "tar", "gztar":
        shutil.make_archive(str(seed("archive", kind)), kind, WORK / "corpus", "tables")


def fuzz(reader: str, seconds: int) -> bool:
    limits = f"-max_total_time={seconds} -timeout=20 -malloc_limit_mb=512 -max_len=40000 -print_final_stats=1"
    kind = "readers" if reader in READERS else "pdf" if reader in pdf_seeds.READERS else "documents"
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        toolkit_seeds.write_side_files(Path(folder))
        done = subprocess.run(
            [
                WORK / f"bin/fuzz-{kind}",
                *limits.split(),
                f"-artifact_prefix={WORK}/{reader}-",
                seed(reader, ""),
            ],
            env=os.environ | {"DRAGOMAN_FUZZ_READER": reader, "DRAGOMAN_FUZZ_FOLDER": folder},
            capture_output=True,
            encoding="latin-1",
            check=False,
        )
    runs = re.findall(r"number_of_executed_units: (\d+)", done.stderr)
    print(
        f"{reader}: {runs[0] if runs else 0} inputs",
        done.stderr[-6000:] if done.returncode else "and no finding",
        flush=True,
    )
    return done.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", default=READERS + document_seeds.FORMATS + pdf_seeds.READERS)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if set(arguments.readers) & set(READERS) and not (WORK / "corpus/archive").exists():
        write_seeds()
    makers = {
        **dict.fromkeys(document_seeds.FORMATS, document_seeds.seeds),
        **dict.fromkeys(toolkit_seeds.READERS, toolkit_seeds.seeds),
        **dict.fromkeys(decoder_seeds.READERS, decoder_seeds.seeds),
        **dict.fromkeys(pdf_seeds.READERS, pdf_seeds.seeds),
    }
    for reader in set(arguments.readers) & set(makers):
        for number, data in enumerate(makers[reader](reader)):
            seed(reader, f"sample-{number}").write_bytes(data)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        passed = list(pool.map(lambda reader: fuzz(reader, arguments.seconds), arguments.readers))
    raise SystemExit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
