#pragma once

#include <optional>

#include "engine/support/files.h"
#include "engine/support/folders.h"
#include "engine/text/languages.h"

namespace dragoman {

struct InstalledModel {
    std::string name;
    fs::path folder;
    std::string source;  // the hub id
    std::string revision;
    std::vector<Direction> directions;
    std::uint64_t bytes = 0;
    /// Why it cannot be used, if it cannot.
    std::string problem;

    bool serves(const Direction& wanted) const;
};

/// The languages that the usable ones of `models` translate from into `to`, or into anything if that is
/// blank.
std::vector<std::string> sourceLanguagesOf(const std::vector<InstalledModel>& models,
                                           const std::string& to = {});

/// Where a model is put together, out of the library's sight. One process at a time can hold it, and what an
/// interrupted download left in it is still there the next time.
class StagingFolder {
public:
    explicit StagingFolder(fs::path path);
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;
    ~StagingFolder();

    const fs::path& path() const { return path_; }
    void discard() const;

private:
    fs::path path_;
    File lock_;
};

/// The installed models: a folder for each, with its published files and a manifest.
class Library {
public:
    explicit Library(fs::path folder) : folder_(std::move(folder)) {}

    /// By name.
    std::vector<InstalledModel> list() const;
    /// By name or by hub id.
    std::optional<InstalledModel> find(const std::string& id) const;
    /// The largest usable model for a direction.
    std::optional<InstalledModel> bestFor(const Direction& wanted) const;

    StagingFolder stage(const std::string& source) const;
    /// Writes the manifest and moves the folder into place in one step, replacing a damaged copy.
    InstalledModel add(const StagingFolder& staging, InstalledModel model) const;

private:
    fs::path folder_;
};

}  // namespace dragoman
