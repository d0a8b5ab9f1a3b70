#pragma once

#include <vector>

#include "platform/files.h"

namespace dragoman {

/// Where a model is put together or taken apart, out of the library's sight. One process at a time can hold
/// it. What a download left in it is still there the next time; all else is cleared away.
class StagingFolder {
public:
    struct Unfinished {
        std::string name;
        std::string source;
        std::uint64_t bytes = 0;
    };

    /// `source` is the id of what is downloaded into it, or blank for other work.
    StagingFolder(const fs::path& library, const std::string& name, const std::string& source = {});
    StagingFolder(const StagingFolder&) = delete;
    StagingFolder& operator=(const StagingFolder&) = delete;
    ~StagingFolder();

    const fs::path& path() const { return path_; }
    void discard() const;

    static std::vector<Unfinished> downloadsIn(const fs::path& library);

private:
    void clearAbandoned() const;

    fs::path path_;
    File lock_;
    bool isDownload_;
};

}  // namespace dragoman
