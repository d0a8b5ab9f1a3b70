#include "engine/checkpoints/model_files.h"

#include <re2/re2.h>
#include <set>

#include "engine/support/remedies.h"
#include "engine/support/unpacker.h"
#include "engine/tokenizer/sentence_piece.h"

namespace dragoman {
namespace {

std::string unpackedName(const fs::path& file) {
    return (file.extension() == ".gz" || file.extension() == ".zst" ? file.stem() : file.filename()).string();
}

}  // namespace

ModelFiles::ModelFiles(const fs::path& path, const Hints& given) : folder_(path), hints_(given) {
    if (!fs::exists(path)) throw FileError(path, "does not exist");
    if (!fs::is_directory(path)) {
        folder_ = path.has_parent_path() ? path.parent_path() : ".";
        chosen_ = unpackedName(path);
    }
    if (has(hintsName)) hints_ = given.withSaved(use(hintsName));
    if (hints_.target.subwords.empty() && !hints_.isComplete) hints_.target.subwords = hints_.source.subwords;
    if (hints_.target.dictionary.empty()) hints_.target.dictionary = hints_.source.dictionary;
    if (hints_.target.words.empty()) hints_.target.words = hints_.source.words;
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

fs::path ModelFiles::findPieces(Side side, const std::vector<std::string>& names) {
    const std::string own = side == Side::Source ? "source" : "target";
    std::vector<std::string> all = names;
    all.insert(all.end(), {own + ".spm", own + ".bpe"});
    fs::path found;
    if (const fs::path& given = hintsFor(side).subwords; !given.empty())
        found =
            useAs(own + (SentencePieceModel::recognizes(Unpacker(given).next()) ? ".spm" : ".bpe"), given);
    else if (const auto name = std::ranges::find_if(all, std::bind_front(&ModelFiles::has, this));
             name != all.end())
        found = use(*name);
    if (side == Side::Source) sourcePieces_ = found;
    return found;
}

fs::path ModelFiles::pieces(Side side, const std::vector<std::string>& names) {
    if (fs::path found = findPieces(side, names); !found.empty()) return found;
    throw PiecesMissing(folder_ / names.front(),
                        "is missing. If the model's SentencePiece file or BPE codes lie elsewhere, {}",
                        remedy::nameTokenizers);
}

}  // namespace dragoman
