#include "engine/library/library.h"

#include <list>

#include "engine/library/checksum.h"
#include "engine/library/file_copy.h"
#include "engine/library/model_integrity.h"
#include "engine/library/model_names.h"
#include "engine/network/weight_cache.h"
#include "engine/support/remedies.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr int locationVersion = 1;

fs::path locationFileOf(const Folders& folders) {
    return folders.settings / "library.json";
}

std::vector<InstalledModel> modelsIn(const fs::path& library) {
    std::vector<InstalledModel> models;
    if (!fs::is_directory(library)) return models;
    for (const fs::path& folder : fs::directory_iterator(library))
        if (std::error_code unreadable; fs::exists(folder / manifestName, unreadable))
            models.push_back(InstalledModel::inspect(folder));
    std::ranges::sort(models, {}, &InstalledModel::name);
    return models;
}

void copyTree(const fs::path& from, const fs::path& to, const Progress& progress) {
    for (const auto& entry : fs::recursive_directory_iterator(from))
        if (entry.is_regular_file()) linkOrCopy(entry, to / entry.path().lexically_relative(from), progress);
}

}  // namespace

Library::Library(Folders folders) : folders_(std::move(folders)), folder_(folders_.models) {
    if (!fs::exists(locationFileOf(folders_))) return;
    const JsonFile location(locationFileOf(folders_));
    location.requireVersion(locationVersion);
    folder_ = location.get<std::string>("folder");
}

std::vector<InstalledModel> Library::list() const {
    if (folder_ != folders_.models && !fs::is_directory(folder_))
        throw FileError(
            folder_,
            "the models were moved here, but the folder is gone. Connect its disk, or choose another folder");
    return modelsIn(folder_);
}

std::optional<InstalledModel> Library::find(const std::string& id) const {
    const std::vector<InstalledModel> models = list();
    for (const auto key : {&InstalledModel::name, &InstalledModel::source, &InstalledModel::alias})
        if (const auto found = std::ranges::find(models, id, key); found != models.end() && !id.empty())
            return *found;
    return {};
}

InstalledModel Library::at(const std::string& id) const {
    if (auto model = find(id)) return std::move(*model);
    throw Error("no installed model is named \"{}\"; {}", id, remedy::listModels);
}

StagingFolder Library::stage(const std::string& source) const {
    std::string name = source.substr(source.find('/') + 1);
    const std::vector<InstalledModel> models = list();
    if (const auto previous = std::ranges::find(models, source, &InstalledModel::source);
        previous != models.end())
        name = previous->name;
    else if (const auto other = std::ranges::find(models, name, &InstalledModel::name);
             other != models.end() ? !other->source.empty() || !mayReplace(*other)
                                   : fs::exists(folder_ / name))
        // Another model of the same name keeps its place.
        name = (name == source ? "catalogue" : source.substr(0, source.find('/'))) + "--" + name;
    return {folder_, name, source};
}

InstalledModel Library::add(const StagingFolder& staging, InstalledModel model,
                            const Progress& progress) const {
    model.folder = staging.path();
    for (auto& [name, stored] : model.files) {
        stored.size = fs::file_size(model.folder / name);
        if (stored.checksum.empty()) stored.checksum = sha256Of(model.folder / name, progress);
    }
    model.writeManifest();

    const fs::path target = folder_ / staging.path().filename();
    if (fs::exists(target)) {
        if (!mayReplace(InstalledModel::inspect(target)))
            throw FileError(target, "already exists; remove it, or choose another name");
        removeFrom(folder_, target.filename().string());
    }
    fs::rename(staging.path(), target);
    return InstalledModel::inspect(target);
}

void Library::removeFrom(const fs::path& library, const std::string& name) const {
    WeightCache::remove(folders_.cache, library / name);
    const StagingFolder bin(library, name + ".removed");
    fs::rename(library / name, bin.path() / name);
}

void Library::remove(const std::string& id) const {
    for (const StagingFolder::Unfinished& download : unfinished()) {
        if ((download.name != id && download.source != id) || find(id)) continue;
        const StagingFolder staging(folder_, download.name, download.source);
        WeightCache::remove(folders_.cache, staging.path());
        return staging.discard();
    }
    const std::string name = at(id).name;
    const StagingFolder lock(folder_, name);
    removeFrom(folder_, name);
}

InstalledModel Library::verify(const std::string& id, const Progress& progress) const {
    const InstalledModel model = checkFiles(at(id), FilesToCheck::All, progress);
    if (const int count = WeightCache::removeDamaged(folders_.cache, model.folder); count > 0)
        progress.notice(
            fmt::format("{} of the prepared files of {} {} damaged or outdated, and will be made again",
                        count, model.name, count == 1 ? "was" : "were"));
    return model;
}

InstalledModel Library::rename(const std::string& id, const std::string& name) const {
    InstalledModel model = at(id);
    if (model.name == name) return model;
    requireModelName(name);
    if (fs::exists(folder_ / name) ||
        std::ranges::count(unfinished(), name, &StagingFolder::Unfinished::name) > 0)
        throw Error("the library's folder already has a model or a folder named {}; choose another name",
                    name);
    fs::rename(model.folder, folder_ / name);
    WeightCache::followRenaming(folders_.cache, folder_ / name, model.name);
    return InstalledModel::inspect(folder_ / name);
}

void Library::moveTo(const fs::path& folder, const Progress& progress) {
    const fs::path target = fs::weakly_canonical(fs::absolute(folder));
    const fs::path inside = target.lexically_relative(fs::weakly_canonical(folder_));
    if (inside == ".") return;
    if (staysInside(inside)) throw FileError(folder, "lies inside the library; choose a folder outside it");
    if (!isUtf8(target.string())) throw FileError(folder, "has a name that is not UTF-8");
    requireSpace(target, 0);
    const std::vector<InstalledModel> models = modelsIn(folder_);
    // A copy that an interrupted move left is as good as a new one.
    const auto isThere = [&](const InstalledModel& model) {
        const InstalledModel other = InstalledModel::inspect(target / model.name);
        if (fs::exists(other.folder) &&
            (other.files != model.files || (other.files.empty() && !other.isRemote()) ||
             other.connection != model.connection || other.problem.empty() != model.problem.empty()))
            throw FileError(other.folder, "is in the way of the model of that name");
        return fs::exists(other.folder);
    };
    std::ranges::for_each(models, isThere);
    for (const InstalledModel& model : models) {
        if (isThere(model)) continue;
        const StagingFolder staging(target, model.name);
        copyTree(model.folder, staging.path(), progress);
        fs::rename(staging.path(), target / model.name);
    }
    std::list<StagingFolder> downloads;
    for (const auto& [name, source, bytes] : unfinished()) {
        const StagingFolder copy(target, name, source);
        if (fs::is_empty(copy.path()))
            copyTree(downloads.emplace_back(folder_, name, source).path(), copy.path(), progress);
    }
    // Only now do the copies count, and only then do the originals go.
    writeFile(locationFileOf(folders_),
              Json{{"version", locationVersion}, {"folder", target.string()}}.dump(2) + "\n");
    const fs::path old = std::exchange(folder_, target);
    for (const InstalledModel& model : models) removeFrom(old, model.name);
    for (const StagingFolder& download : downloads) download.discard();
}

}  // namespace dragoman
