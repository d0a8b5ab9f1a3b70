#include "engine/network/weight_cache.h"

#include <utility>

namespace dragoman {
namespace {

fs::path folderFor(const fs::path& cacheFolder, const fs::path& model, std::string name = {}) {
    if (name.empty()) name = fs::weakly_canonical(model).filename().string();
    return cacheFolder / fmt::format("{}-{:x}", name, fileStatusOf(model).id);
}

}  // namespace

WeightCache::ReadAhead WeightCache::readAhead(const fs::path& cacheFolder, const fs::path& model,
                                              Precision precision) {
    return std::async(std::launch::async, PackedFile::open,
                      folderFor(cacheFolder, model) / fmt::format("{}.packed", nameOf(precision)));
}

WeightCache::WeightCache(const fs::path& cacheFolder, const Checkpoint& checkpoint, ReadAhead ahead)
    : folder_(folderFor(cacheFolder, checkpoint.path)), key_(keyOf(checkpoint)), ahead_(std::move(ahead)) {}

PackedFile WeightCache::openOrBuild(const fs::path& path, const std::string& key,
                                    const std::function<void()>& build) const {
    std::unique_lock lock(mutex_);
    const ReadAhead ahead = std::exchange(ahead_, {});
    lock.unlock();
    std::optional<PackedFile> packed = ahead.valid() && ahead.get() && ahead.get()->mapping()->path() == path
                                           ? ahead.get()
                                           : PackedFile::open(path);
    if (!packed || packed->key() != key) {
        build();
        try {
            requireWhole();
        } catch (const FileError&) {
            fs::remove(path);  // it was made from the damaged one
            throw;
        }
        packed = PackedFile::open(path);
    }
    if (!packed || packed->key() != key) throw FileError(path, "changed as soon as it was written");
    lock.lock();
    std::erase_if(opened_, [](const auto& each) { return each.expired(); });
    opened_.push_back(packed->mapping());
    return std::move(*packed);
}

std::vector<std::shared_ptr<const CheckedMapping>> WeightCache::mappingsInUse() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<const CheckedMapping>> mappings;
    for (const auto& each : opened_)
        if (auto mapping = each.lock()) mappings.push_back(std::move(mapping));
    return mappings;
}

void WeightCache::requireWhole() const {
    for (const auto& mapping : mappingsInUse())
        if (!mapping->isWhole())
            throw FileError(mapping->path(),
                            "was cut or changed while it was in use. Try again, and it is made anew");
}

bool WeightCache::isKnownWhole() const {
    return std::ranges::all_of(mappingsInUse(), &CheckedMapping::isKnownWhole);
}

std::string WeightCache::keyOf(const Checkpoint& checkpoint) {
    // How text is split changes what calibration finds.
    std::string listing = checkpoint.hints.source.words + checkpoint.hints.target.words;
    for (const auto& [name, file] : checkpoint.files) {
        const auto [id, stamp, modified] = fileStatusOf(file);
        constexpr long perSecond = 1'000'000'000;
        listing += fmt::format("{} {} {} {}.{}\n", name, id, stamp.size, modified.count() / perSecond,
                               modified.count() % perSecond);
    }
    return fmt::format("{:016x}", std::hash<std::string>()(listing));
}

PackedFile WeightCache::map(const Checkpoint& checkpoint, Precision precision,
                            const Progress& progress) const {
    const fs::path path = fileFor(std::string(nameOf(precision)));
    return openOrBuild(path, key_, [&] {
        const WeightSources sources = checkpoint.openWeights();
        std::vector<PackedFile::Entry> entries;
        bindWeights(checkpoint.spec, precision, [&](const std::string& name, const Layout& layout) {
            entries.push_back({name, layout, sources.at(name)});
            return Tensor{};
        });
        PackedFile::write(path, key_, entries, {}, progress);
    });
}

WeightResolver WeightCache::open(const Checkpoint& checkpoint, Precision precision, Backend& backend,
                                 const Progress& progress) const {
    return [packed = map(checkpoint, precision, progress), &backend](
               const std::string& name, const Layout& layout) { return packed.adopt(backend, name, layout); };
}

int WeightCache::removeDamaged(const fs::path& cacheFolder, const fs::path& model) {
    std::error_code disposable;
    int count = 0;
    for (const fs::path& file :
         std::vector<fs::path>(fs::directory_iterator(folderFor(cacheFolder, model), disposable), {})) {
        if (file.extension() != ".packed" || PackedFile::open(file)) continue;
        fs::remove(file, disposable);
        ++count;
    }
    return count;
}

void WeightCache::followRenaming(const fs::path& cacheFolder, const fs::path& model,
                                 const std::string& oldName) {
    std::error_code disposable;
    fs::rename(folderFor(cacheFolder, model, oldName), folderFor(cacheFolder, model), disposable);
}

void WeightCache::remove(const fs::path& cacheFolder, const fs::path& model) {
    std::error_code disposable;
    fs::remove_all(folderFor(cacheFolder, model), disposable);
}

}  // namespace dragoman
