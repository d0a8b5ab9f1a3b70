// Writes the tests' tiny models under a folder, for other programs to read.
#include <cstdio>

#include "tests/support/tiny_model.h"
#include "tests/support/toolkit_files.h"

int main(int count, char** words) {
    using namespace dragoman::testing;
    if (count != 2 && count != 3) {
        std::fputs("Usage: write-tiny-models FOLDER [FOLDER_FOR_A_NEMO_FILE]\n", stderr);
        return 2;
    }
    const std::filesystem::path folder = words[1];
    writeModel(folder / "marian", {Family::Marian});
    writeModel(folder / "t5", {Family::T5});
    writeModel(folder / "gated-t5", {Family::GatedT5});
    writeModel(folder / "m2m", {Family::M2m});
    writeModel(folder / "nllb", {Family::Nllb});
    writeModel(folder / "mbart", {Family::Mbart});
    if (count == 3) writeNemo(words[2]);
}
