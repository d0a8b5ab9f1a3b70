#include "engine/checkpoints/model_file_kinds.h"

#include <fmt/format.h>
#include <algorithm>

#include "engine/checkpoints/containers/torch_file.h"
#include "engine/support/unpacker.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

using Role = ModelFileKind::Role;

constexpr std::string_view training = "fairseq, OpenNMT-py";
constexpr std::array<ModelFileKind, 22> kinds{{
    {".safetensors", Role::Weights, "Hugging Face"},
    {".bin", Role::Weights, "Hugging Face, CTranslate2, Marian, Bergamot"},
    {".gguf", Role::Weights, "llama.cpp"},
    {".npz", Role::Weights, "Marian"},
    {".pt", Role::Weights, training},
    {".pth", Role::Weights, training},
    {".ckpt", Role::Weights, training},
    {".nemo", Role::Package, "NeMo"},
    {".yml", Role::Part},
    {".spm", Role::Part},
    {".argosmodel", Role::Archive, "Argos"},
    {".zip", Role::Archive},
    {".tar", Role::Archive},
    {".tar.gz", Role::Archive},
    {".tgz", Role::Archive},
    {".tar.zst", Role::Archive},
    {".onnx", Role::Unread, "ONNX"},
    {".ort", Role::Unread, "ONNX"},
    {".h5", Role::Unread, "TensorFlow"},
    {".pb", Role::Unread, "TensorFlow"},
    {".tflite", Role::Unread, "TensorFlow"},
    {".msgpack", Role::Unread, "Flax"},
}};

std::string_view withoutCompression(std::string_view name) {
    return name.ends_with(".gz") || name.ends_with(".zst") ? name.substr(0, name.rfind('.')) : name;
}

/// A folder of documents may hold an archive or a YAML file too.
bool marksFolder(const fs::path& file) {
    const std::string name = file.filename().string();
    const ModelFileKind* kind = modelFileKindOf(name);
    if (kind == nullptr) return name == "spiece.model";
    if (kind->format == training) return isTrainingCheckpoint(file);
    if (kind->ending == ".bin") return contains(name, "model");
    return kind->role != Role::Archive && kind->ending != ".yml";
}

}  // namespace

const ModelFileKind* modelFileKindOf(std::string_view name) {
    const auto* found = std::ranges::find_if(kinds, [&](const ModelFileKind& kind) {
        return (kind.isArchive() ? name : withoutCompression(name)).ends_with(kind.ending);
    });
    return found == kinds.end() ? nullptr : found;
}

std::string modelFileStem(std::string_view name) {
    const ModelFileKind* kind = modelFileKindOf(name);
    return std::string(kind != nullptr ? name.substr(0, name.rfind(kind->ending)) : name);
}

bool isTrainingCheckpoint(const fs::path& file) {
    const ModelFileKind* kind = modelFileKindOf(file.filename().string());
    if (kind == nullptr || kind->format != training) return false;
    try {
        return TorchFile::recognizes(Storage::holding(file, std::string(Unpacker(file).next())));
    } catch (const FileError&) {
        return false;
    }
}

bool looksLikeModel(const fs::path& path) {
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) {
        const std::string name = path.filename().string();
        const ModelFileKind* kind = modelFileKindOf(name);
        if (kind == nullptr) return withoutCompression(name) != name;
        return kind->format != training || isTrainingCheckpoint(path);
    }
    return fs::exists(path / "model/model.bin", unreadable) || fs::exists(path / "snapshots", unreadable) ||
           std::any_of(fs::directory_iterator(path, unreadable), {}, marksFolder);
}

std::string modelFilePatterns() {
    std::string patterns = "*.gz *.zst";
    for (const ModelFileKind& kind : kinds)
        if (kind.role != Role::Unread) patterns.append(" *").append(kind.ending);
    return patterns;
}

std::string modelFilesInWords() {
    std::vector<std::string> words;
    std::string_view last;
    for (const ModelFileKind& kind : kinds)
        if (kind.role != Role::Unread && !kind.format.empty() &&
            std::exchange(last, kind.format) != kind.format)
            words.push_back(fmt::format("{} ({})", kind.ending, kind.format));
    return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace dragoman
