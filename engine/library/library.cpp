#include "engine/library/library.h"

#include "engine/support/json_file.h"

namespace dragoman {
namespace {

constexpr int formatVersion = 1;
constexpr const char* manifestName = "dragoman-model.json";

void readManifest(InstalledModel& model) {
    const JsonFile manifest(model.folder / manifestName);
    manifest.requireVersion(formatVersion);
    model.source = manifest.get<std::string>("source");
    model.revision = manifest.get<std::string>("revision");
    for (const auto& [from, to] : manifest.get<std::vector<std::array<std::string, 2>>>("directions"))
        model.directions.push_back({from, to});
    if (model.directions.empty())
        throw FileError(manifest.path(), "lists no languages; install the model again");
    for (const auto& [name, size] : manifest.get<std::map<std::string, std::uint64_t>>("files")) {
        model.bytes += size;
        const fs::path file = model.folder / name;
        if (!fs::exists(file)) throw FileError(file, "is missing; install the model again");
        if (const auto actual = fs::file_size(file); actual != size)
            throw FileError(file, "{}: it has {} bytes, not {}; install the model again",
                            actual < size ? "is truncated" : "has changed", actual, size);
    }
}

InstalledModel inspect(const fs::path& folder) {
    InstalledModel model{.name = folder.filename().string(), .folder = folder};
    try {
        readManifest(model);
    } catch (const std::exception& error) {
        model.problem = messageOf(error);
    }
    return model;
}

}  // namespace

bool InstalledModel::serves(const Direction& wanted) const {
    return std::ranges::any_of(directions, [&](const Direction& each) { return each.serves(wanted); });
}

std::vector<std::string> sourceLanguagesOf(const std::vector<InstalledModel>& models, const std::string& to) {
    std::vector<std::string> languages;
    for (const InstalledModel& model : models)
        for (const Direction& each : model.directions)
            if (model.problem.empty() && !each.from.empty() && each.serves({"", to}) &&
                std::ranges::count(languages, each.from) == 0)
                languages.push_back(each.from);
    return languages;
}

StagingFolder::StagingFolder(fs::path path)
    : path_(std::move(path)), lock_(File::forAppending(fs::path(path_) += ".lock")) {
    if (!lock_.tryLock() || !lock_.isAtPath())
        throw Error("{} is being installed by another Dragoman just now", path_.filename().string());
    fs::create_directories(path_);
}

StagingFolder::~StagingFolder() {
    std::error_code holdsPartOfADownload;
    fs::remove(path_, holdsPartOfADownload);
    fs::remove(lock_.path(), holdsPartOfADownload);
}

void StagingFolder::discard() const {
    fs::remove_all(path_);
}

std::vector<InstalledModel> Library::list() const {
    std::vector<InstalledModel> models;
    if (!fs::is_directory(folder_)) return models;
    for (const fs::path& folder : fs::directory_iterator(folder_))
        if (std::error_code unreadable; fs::exists(folder / manifestName, unreadable))
            models.push_back(inspect(folder));
    std::ranges::sort(models, {}, &InstalledModel::name);
    return models;
}

std::optional<InstalledModel> Library::find(const std::string& id) const {
    for (InstalledModel& model : list())
        if (model.name == id || model.source == id) return std::move(model);
    return {};
}

std::optional<InstalledModel> Library::bestFor(const Direction& wanted) const {
    const auto merit = [](const InstalledModel& model) {
        return std::tuple(model.problem.empty(), !model.directions.front().to.empty(), model.bytes);
    };
    std::optional<InstalledModel> best;
    for (const InstalledModel& model : list())
        if (model.serves(wanted) && (!best || merit(model) > merit(*best))) best = model;
    return best;
}

StagingFolder Library::stage(const std::string& source) const {
    const std::string name = source.substr(source.find('/') + 1);
    const std::string owner = source.substr(0, source.find('/'));
    const auto previous = find(source);
    // Another owner's model of the same name keeps its place.
    const std::string freeName = fs::exists(folder_ / name) ? owner + "--" + name : name;
    return StagingFolder(folder_ / ".staging" / (previous ? previous->name : freeName));
}

InstalledModel Library::add(const StagingFolder& staging, InstalledModel model) const {
    Json manifest{{"version", formatVersion}, {"source", model.source}, {"revision", model.revision}};
    for (const Direction& each : model.directions)
        manifest["directions"].push_back(Json::array({each.from, each.to}));
    for (const fs::path& file : fs::directory_iterator(staging.path()))
        if (file.filename() != manifestName)
            manifest["files"][file.filename().string()] = fs::file_size(file);
    writeFile(staging.path() / manifestName, manifest.dump(2) + "\n");

    const fs::path target = folder_ / staging.path().filename();
    const fs::path replaced = fs::path(staging.path()) += ".replaced";
    fs::remove_all(replaced);
    if (fs::exists(target) && inspect(target).source == model.source) fs::rename(target, replaced);
    fs::rename(staging.path(), target);
    fs::remove_all(replaced);
    return inspect(target);
}

}  // namespace dragoman
