#include "engine/remote/triton_repository.h"

#include <charconv>

#include "engine/library/archive.h"
#include "engine/library/file_copy.h"
#include "engine/remote/tensor_names.h"
#include "platform/error.h"

namespace dragoman {
namespace {

std::string configText() {
    std::string text = fmt::format("backend: \"dragoman\"\nmax_batch_size: {}\n", tensors::maxBatchSize);
    const auto add = [&](const char* side, const char* name, const char* type, const char* more) {
        text += fmt::format("{} {{ name: \"{}\" data_type: TYPE_{} dims: 1{} }}\n", side, name, type, more);
    };
    add("input", tensors::textInput, "STRING", "");
    for (const char* name : tensors::optionalInputs) add("input", name, "STRING", " optional: true");
    add("output", tensors::textOutput, "STRING", "");
    add("output", tensors::score, "FP32", "");
    add("output", tensors::flags, "STRING", "");
    return text +
           "# Triton takes its GPUs if it has any. To keep to the CPU:\n"
           "# instance_group { kind: KIND_CPU }\n"
           "# What a request gets unless it says otherwise, for example:\n"
           "# parameters { key: \"search\" value { string_value: \"beam\" } }\n";
}

int lastVersionIn(const fs::path& folder) {
    int last = 0;
    for (const fs::path& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.filename().string();
        if (int version = 0;
            std::from_chars(name.data(), name.data() + name.size(), version).ec == std::errc())
            last = std::max(last, version);
    }
    return last;
}

}  // namespace

fs::path exportToTriton(const InstalledModel& model, const fs::path& repository, bool addsVersion,
                        const Progress& progress) {
    requireExportable(model);
    fs::path target = repository / model.name;
    const bool isThere = fs::exists(target);
    if (isThere && !addsVersion) throw FileError(target, "already exists; --force adds a version to it");
    requireSpace(repository, model.bytes());
    // A server that polls the repository passes over a hidden folder, and so never sees half a model.
    const fs::path staging = repository / ("." + model.name + ".new");
    fs::remove_all(staging);
    try {
        auto files = model.files;
        files[manifestName];
        for (const auto& [name, stored] : files) {
            File copy = File::forAppending(staging / "1" / model.name / name);
            readInBlocks(model.folder / name, "Exporting " + model.name, progress,
                         std::bind_front(&File::append, &copy));
            copy.flushToDisk();
        }
        writeFile(staging / "config.pbtxt", configText());
        isThere ? fs::rename(staging / "1", target / std::to_string(lastVersionIn(target) + 1LL))
                : fs::rename(staging, target);
    } catch (...) {
        fs::remove_all(staging);
        throw;
    }
    fs::remove_all(staging);
    return target;
}

}  // namespace dragoman
