#include "engine/install/installer.h"

#include "engine/install/first_trial.h"
#include "engine/install/model_gathering.h"
#include "engine/install/model_speed.h"
#include "engine/library/archive.h"
#include "engine/library/checksum.h"
#include "engine/library/model_names.h"
#include "engine/model/samples.h"
#include "engine/scheduler/local_translator.h"

namespace dragoman {
namespace {

/// Before the weights are fetched: the model must fit in memory, and its two forms on their disks.
void requireRoom(const fs::path& folder, const fs::path& cache, std::uint64_t toDownload) {
    const ModelSpec spec = openCheckpoint(folder).spec;
    try {
        requireMemoryFor(spec, Precision::Int8, "it");
    } catch (const Error& error) {
        throw ModelUnusable("{}", error.what());
    }
    const std::uint64_t prepared = memoryFor(spec, Precision::Int8);
    requireSpace(cache, prepared);
    if (fs::space(cache).capacity == fs::space(folder).capacity) requireSpace(folder, prepared + toDownload);
}

}  // namespace

Installer::Installer(const Folders& folders, Hub hub, Catalogue catalogue)
    : folders_(folders), library_(folders), hub_(std::move(hub)), catalogue_(std::move(catalogue)) {}

InstalledModel Installer::install(const std::string& id, const Progress& progress) const {
    const Offer offer = catalogue_.find(id).value_or(Offer{.id = id});
    if (offer.files.empty()) requireHubId(offer.id);
    const StagingFolder staging = library_.stage(offer.id);
    if (auto installed = library_.find(staging.path().filename().string());
        installed && installed->problem.empty()) {
        staging.discard();
        return std::move(*installed);
    }

    const fs::path& folder = staging.path();
    const auto giveUp = [&](const std::string& reason) {
        WeightCache::remove(folders_.cache, folder);
        staging.discard();
        return ModelUnusable("{} was not installed: {}", offer.id, reason);
    };
    InstalledModel model;
    std::optional<double> speed;
    try {
        model = offer.files.empty() ? fetchFromHub(offer.id, folder, progress)
                                    : fetchFiles(offer, folder, progress);
        model.source = offer.id;
        if (!offer.licence.empty()) model.licence = offer.licence;
        speed = tryOut(folder, offer.knownAnswer, model, progress);
    } catch (const ModelRefused&) {
        throw;
    } catch (const ModelUnusable& error) {
        throw giveUp(error.what());
    } catch (const FileError& error) {
        // Trouble with the disk or the cache is not the model's fault, and must not cost the download.
        const std::string fault = faultOfModel(error, folder, offer.name());
        if (fault.empty()) throw;
        throw giveUp(fault);
    }
    return add(staging, std::move(model), speed, progress);
}

InstalledModel Installer::fetchFromHub(const std::string& id, const fs::path& folder,
                                       const Progress& progress) const {
    const HubSnapshot snapshot =
        hub_.download(id, folder, std::bind_front(requireRoom, folder, folders_.cache), progress);
    InstalledModel model{.revision = snapshot.commit, .licence = snapshot.licence};
    for (const auto& [name, file] : snapshot.files) model.files[name] = {file.size, file.checksum};
    return model;
}

InstalledModel Installer::fetchFiles(const Offer& offer, const fs::path& folder,
                                     const Progress& progress) const {
    const Downloader downloader({.subject = offer.id, .firstRetryDelay = hub_.options().firstRetryDelay},
                                progress);
    const fs::path downloads = folder / ".download";
    for (const RemoteFile& file : offer.files)
        if (!isWhole(downloads / file.name, file, progress))
            // Named after the address, so that a newer version never goes on from an older one's bytes.
            downloader.fetch(file, downloads / fmt::format(".{:x}.part", std::hash<std::string>()(file.url)),
                             downloads / file.name);
    const std::string& first = offer.files.front().name;
    ImportRequest request{isArchive(first) ? downloads / first : downloads};
    if (offer.languages.isBilingual()) request.hints.direction = *offer.languages.match({});
    if (!offer.sourceGroup.empty())
        request.hints.direction = {offer.sourceGroup, offer.languages.match({})->to};
    gatherModel(request, folder, progress);
    for (const RemoteFile& file : offer.files) {
        const fs::path unpacked = folder / fs::path(file.name).stem();
        if (!file.unpackedChecksum.empty() &&
            !matchesChecksum(fs::exists(unpacked) ? unpacked : folder / file.name, file.unpackedChecksum,
                             progress))
            throw ModelUnusable("{} arrived damaged: its checksum is wrong. Try again", file.name);
    }
    return {};
}

std::optional<double> Installer::tryOut(const fs::path& folder, const std::optional<KnownAnswer>& known,
                                        InstalledModel& model, const Progress& progress) const {
    Checkpoint checkpoint = openCheckpoint(folder);
    model.format = checkpoint.format;
    model.languages = checkpoint.languages;
    if (model.licence.empty()) model.licence = checkpoint.licence;
    for (const auto& [name, file] : checkpoint.files) model.files[file.lexically_relative(folder).string()];

    const ModelRequest request{folder, folders_.cache,
                               known ? known->direction : trialDirectionOf(checkpoint.languages)};
    const auto loaded = std::make_shared<const Model>(
        std::make_shared<PreparedModel>(std::move(checkpoint), request, progress), request, progress);
    if (known) requireKnownAnswer(loaded, *known);
    model.suspicion = suspicionOf(loaded);
    fs::remove_all(folder / ".download");
    if (!model.suspicion.empty()) return {};
    Scheduler scheduler;
    return measureSpeed(Translator(localTranslator(scheduler, loaded)), progress);
}

InstalledModel Installer::add(const StagingFolder& staging, InstalledModel model, std::optional<double> speed,
                              const Progress& progress) const {
    model = library_.add(staging, std::move(model), progress);
    if (speed) noteSpeed(model, folders_, *speed);
    return model;
}

InstalledModel Installer::installStarter(const Progress& progress) const {
    const auto& starters = catalogue_.starters;
    for (std::size_t i = 0; i + 1 < starters.size(); ++i) {
        try {
            return install(starters[i], progress);
        } catch (const ModelUnusable& error) {
            progress.notice(fmt::format("{}. Using {} instead.", error.what(), starters[i + 1]));
        }
    }
    return install(starters.back(), progress);
}

std::string Installer::nameFor(const ImportRequest& request, const std::string& stem) const {
    const auto isFree = [&](const std::string& name) {
        const auto isPaused = [&](const StagingFolder::Unfinished& each) { return each.name == name; };
        const auto other = library_.find(name);
        return std::ranges::none_of(library_.unfinished(), isPaused) &&
               (other && other->name == name ? Library::mayReplace(*other)
                                             : !fs::exists(library_.folder() / name));
    };
    if (!request.name.empty()) {
        requireModelName(request.name);
        if (!isFree(request.name))
            throw Error("the library's folder already has a model or a folder named {}; choose another name",
                        request.name);
        return request.name;
    }
    std::string name = stem;
    for (int copy = 2; !isFree(name); ++copy) name = fmt::format("{}-{}", stem, copy);
    return name;
}

InstalledModel Installer::import(const ImportRequest& request, const Progress& progress) const {
    if (!fs::exists(request.path)) throw FileError(request.path, "does not exist");
    const StagingFolder staging(library_.folder(), nameFor(request, nameAfterPath(request.path)));
    const fs::path& folder = staging.path();
    InstalledModel model = gatherModel(request, folder, progress);
    std::string name;
    try {
        name = request.name.empty() ? nameAfterMetadata(openCheckpoint(folder), nameAfterPath(request.path))
                                    : "";
        // Scripts go on finding it by the name of its path.
        if (!name.empty()) model.alias = folder.filename().string();
        const std::optional<double> speed = tryOut(folder, {}, model, progress);
        model = add(staging, std::move(model), speed, progress);
    } catch (const std::exception& error) {
        WeightCache::remove(folders_.cache, folder);
        const auto* ofFile = dynamic_cast<const FileError*>(&error);
        const fs::path origin = fs::is_directory(request.path) || isArchive(request.path)
                                    ? request.path
                                    : fs::absolute(request.path).parent_path();
        const std::string fault = ofFile ? faultOfModel(*ofFile, folder, origin.string()) : "";
        if (fault.empty()) throw;
        throw Error("{}", fault);
    }
    return name.empty() || name == model.name ? model : library_.rename(model.name, nameFor(request, name));
}

}  // namespace dragoman
