#include "engine/network/weight_cache.h"

#include <sys/stat.h>

#include <set>

namespace dragoman {
namespace {

struct stat statusOf(const fs::path& path) {
    struct stat status {};
    stat(path.c_str(), &status);
    return status;
}

}  // namespace

WeightCache::WeightCache(const fs::path& cacheFolder, const fs::path& modelFolder)
    : folder_(cacheFolder / fmt::format("{}-{:x}", fs::canonical(modelFolder).filename().string(),
                                        statusOf(modelFolder).st_ino)) {
    std::set<std::string> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(modelFolder)) {
        const struct stat status = statusOf(entry);
        // The library adds its manifest after the model has been prepared and tried.
        if (S_ISREG(status.st_mode) && !entry.path().filename().string().starts_with("dragoman-"))
            files.insert(fmt::format("{} {} {} {}.{}\n", entry.path().filename().string(), status.st_ino,
                                     status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
    }
    std::string listing;
    for (const std::string& file : files) listing += file;
    key_ = fmt::format("{:016x}", std::hash<std::string>()(listing));
}

Weights WeightCache::load(const Checkpoint& checkpoint, Precision precision, Backend& backend,
                          const Progress& progress) const {
    const fs::path path = fileFor(precision == Precision::Int8 ? "int8" : "float32");
    const PackedFile packed = PackedFile::openOrBuild(path, key_, [&] {
        const WeightSources sources = checkpoint.openWeights();
        std::vector<PackedFile::Entry> entries;
        bindWeights(checkpoint.spec, precision, [&](const std::string& name, const Layout& layout) {
            entries.push_back({name, layout, sources.at(name)});
            return Tensor{};
        });
        PackedFile::write(path, key_, entries, {}, progress);
    });
    return bindWeights(checkpoint.spec, precision, [&](const std::string& name, const Layout& layout) {
        return packed.adopt(backend, name, layout);
    });
}

void WeightCache::remove() const {
    std::error_code disposable;
    fs::remove_all(folder_, disposable);
}

}  // namespace dragoman
