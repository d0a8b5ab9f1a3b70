#pragma once

#include "engine/checkpoints/containers/torch_file.h"
#include "engine/checkpoints/tokenizer_choice.h"

// What the readers of training checkpoints share.
namespace dragoman {

/// A network in a checkpoint, without its tokens.
struct TrainedNetwork {
    ModelSpec spec;
    WeightSources weights;
};

/// Each throws, naming what it is, for a network that Dragoman does not implement.
TrainedNetwork readFairseqNetwork(TorchFile& file, const JsonFile& options);
TrainedNetwork readOpenNmtNetwork(const TensorFile& stored, const JsonFile& options);

/// Those of the model and of its task, as one object.
JsonFile fairseqOptions(const TorchFile& file, const fs::path& origin);

/// They set all but `extracts`.
Checkpoint openFairseq(ModelFiles& files, TorchFile& file, const fs::path& path);
Checkpoint openOpenNmt(ModelFiles& files, TorchFile& file, const fs::path& path);

[[noreturn]] inline void refuseNetwork(const fs::path& file, const std::string& what) {
    throw FileError(file, "the model has {}, which Dragoman does not implement", printable(what));
}

/// An option that is no text counts as blank.
inline std::string textOption(const JsonFile& options, const std::string& key) {
    return options.has(key) && options.root()[key].is_string() ? options.root()[key].get<std::string>() : "";
}

/// Whether Python would take an option for true.
inline bool isSwitchedOn(const JsonFile& options, const std::string& key) {
    const Json value = options.root().value(key, Json());
    return !value.empty() && value != false && value != 0 && value != Json("");
}

/// The name that a file of the training machine would have beside the checkpoint.
inline std::string nameBeside(const std::string& path) {
    const std::string name = path.substr(path.find_last_of("/\\") + 1);
    return name.starts_with('.') || name.size() > 250 ? "" : name.substr(0, name.find('\0'));
}

}  // namespace dragoman
