#include "engine/checkpoints/model_files.h"

#include <re2/re2.h>
#include <set>

#include "engine/support/remedies.h"

namespace dragoman {
namespace {

std::string unpackedName(const fs::path& file) {
    return (file.extension() == ".gz" || file.extension() == ".zst" ? file.stem() : file.filename()).string();
}

}  // namespace

ModelFiles::ModelFiles(const fs::path& path, PieceFiles given) : folder_(path), given_(std::move(given)) {
    if (!fs::exists(path)) throw FileError(path, "does not exist");
    if (fs::is_directory(path)) return;
    folder_ = path.has_parent_path() ? path.parent_path() : ".";
    chosen_ = unpackedName(path);
}

fs::path ModelFiles::locate(const std::string& name) const {
    for (const char* ending : {"", ".gz", ".zst"})
        if (std::error_code absent; fs::exists(folder_ / (name + ending), absent))
            return folder_ / (name + ending);
    return folder_ / name;
}

std::vector<std::string> ModelFiles::matching(const std::string& pattern) const {
    const RE2 form(pattern);
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
        if (const std::string name = unpackedName(entry);
            !name.starts_with('.') && RE2::FullMatch(name, form) && entry.is_regular_file())
            names.insert(name);
    return {names.begin(), names.end()};
}

fs::path ModelFiles::use(const std::string& name) {
    fs::path path = locate(name);
    if (has(name)) used_[name] = path;
    return path;
}

fs::path ModelFiles::findPieces(Side side, std::vector<std::string> names) {
    const bool isTarget = side == Side::Target;
    if (isTarget && !given_.target.empty() && given_.target != given_.source)
        return used_["target.spm"] = given_.target;
    if (!given_.source.empty()) return used_[isTarget ? "target.spm" : "source.spm"] = given_.source;
    names.emplace_back(isTarget ? "target.spm" : "source.spm");
    for (const std::string& name : names)
        if (has(name)) return use(name);
    return {};
}

fs::path ModelFiles::pieces(Side side, const std::vector<std::string>& names) {
    if (fs::path found = findPieces(side, names); !found.empty()) return found;
    throw PiecesMissing(folder_ / names.front(),
                        "is missing. If the model's SentencePiece file lies elsewhere, {}",
                        remedy::nameTokenizers);
}

}  // namespace dragoman
