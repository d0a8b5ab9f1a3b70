#include <re2/re2.h>

#include "engine/checkpoints/model_file_kinds.h"
#include "engine/checkpoints/readers.h"
#include "engine/checkpoints/toolkits/toolkits.h"

namespace dragoman {
namespace {

constexpr const char* checkpointPattern = R"(.*\.(pt|pth|ckpt))";

std::vector<std::string> checkpointsIn(const ModelFiles& files) {
    std::vector<std::string> names = files.matching(checkpointPattern);
    std::erase_if(names, [&](const std::string& name) { return !isTrainingCheckpoint(files.locate(name)); });
    return names;
}

/// OpenNMT-py may keep the weights apart, and the user may name those.
std::string chosenCheckpoint(const ModelFiles& files) {
    std::string stem;
    if (RE2::FullMatch(files.chosen(), R"((.*)\.\d+\.safetensors)", &stem) && files.has(stem + ".pt"))
        return stem + ".pt";
    return RE2::FullMatch(files.chosen(), checkpointPattern) ? files.chosen() : "";
}

std::string checkpointMeant(const ModelFiles& files) {
    if (!files.chosen().empty()) return chosenCheckpoint(files);
    const std::vector<std::string> names = checkpointsIn(files);
    // The second is the first of an ensemble, any of which translates by itself.
    for (const char* usual : {"checkpoint_best.pt", "model1.pt"})
        if (std::ranges::count(names, usual) > 0) return usual;
    if (names.size() > 1)
        throw FileError(files.folder(), "has both {} and {}; name the file that you mean", names[0],
                        names.back());
    return names.at(0);
}

Checkpoint openEither(ModelFiles& files, TorchFile& file, const fs::path& path) {
    const Pickled& root = file.root();
    if (root["vocab"] && root["opt"]) return openOpenNmt(files, file, path);
    if (root["model"] && (root["args"] || root["cfg"])) return openFairseq(files, file, path);
    throw FileError(path, "is a PyTorch file, but no checkpoint of fairseq or OpenNMT-py{}",
                    root["state_dict"] ? ". If it is from NeMo, save it there as a .nemo file" : "");
}

}  // namespace

bool holdsTrainingCheckpoint(const ModelFiles& files) {
    if (!files.chosen().empty()) return !chosenCheckpoint(files).empty();
    // Other formats' folders may hold the state of an optimizer.
    return files.matching(R"(config\.json|.*\.npz|.*model.*\.bin)").empty() && !checkpointsIn(files).empty();
}

Checkpoint openTrainingCheckpoint(ModelFiles& files) {
    const std::string name = checkpointMeant(files);
    const fs::path path = files.use(name);
    TorchFile file(Storage::ofFile(path));
    Checkpoint checkpoint = openEither(files, file, path);
    // Read again, so that a loaded model keeps no file open.
    checkpoint.extracts[name] = [path] {
        TorchFile again(Storage::ofFile(path));
        for (const char* key : {"model", "generator"})
            if (again.root()[key]) again.tensorsIn(again.root()[key]);
        return again.withoutOtherData();
    };
    return checkpoint;
}

}  // namespace dragoman
