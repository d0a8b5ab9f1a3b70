#pragma once

#include <map>

#include "engine/checkpoints/hints.h"
#include "engine/support/json_file.h"
#include "platform/files.h"

namespace dragoman {

class PiecesMissing : public FileError {
    using FileError::FileError;
};

/// The folder that a model is read from. It notes which files were asked for: they are what the model
/// consists of. Any of them may lie there compressed, with .gz or .zst after its name.
class ModelFiles {
public:
    enum class Side { Source, Target };

    /// `path` is the folder, or the one file in it that is meant where it has several models.
    ModelFiles(const fs::path& path, const Hints& given);

    const fs::path& folder() const { return folder_; }
    /// Blank if the folder was given.
    const std::string& chosen() const { return chosen_; }
    /// Those that were given, and those that an import left.
    const Hints& hints() const { return hints_; }
    const Hints::Side& hintsFor(Side side) const {
        return side == Side::Source ? hints_.source : hints_.target;
    }
    /// By the name that each has in a library, where nothing is compressed.
    const std::map<std::string, fs::path>& used() const { return used_; }

    bool has(const std::string& name) const { return fs::exists(locate(name)); }
    /// The names at the top of the folder that match a regular expression, in order.
    std::vector<std::string> matching(const std::string& pattern) const;
    /// Where a file is, or would be.
    fs::path locate(const std::string& name) const;
    /// As locate(), and notes it.
    fs::path use(const std::string& name);
    /// Notes a file, wherever it lies, under the name that it is to have in a library.
    const fs::path& useAs(const std::string& name, const fs::path& file) { return used_[name] = file; }
    JsonFile optionalJson(const std::string& name) { return JsonFile::optional(use(name)); }

    /// The subword model that was given, or else the first of `names` that is there, or else the one that an
    /// import left. Blank if there is none.
    fs::path findPieces(Side side, const std::vector<std::string>& names);
    /// As findPieces(), but it throws if there is none.
    fs::path pieces(Side side, const std::vector<std::string>& names);
    /// What findPieces() last gave for the source.
    const fs::path& sourcePieces() const { return sourcePieces_; }

private:
    fs::path folder_;
    std::string chosen_;
    Hints hints_;
    fs::path sourcePieces_;
    std::map<std::string, fs::path> used_;
};

}  // namespace dragoman
