#include "engine/service/installer.h"

#include "engine/metrics/chrf.h"
#include "engine/network/weight_cache.h"
#include "engine/service/translator.h"

namespace dragoman {

namespace {

// Another fair wording passes; nonsense and a copy of the source do not.
constexpr double leastKnownAnswerChrf = 50;

}  // namespace

Installer::Installer(const Folders& folders, Hub hub, Catalogue catalogue)
    : folders_(folders), library_(folders.models), hub_(std::move(hub)), catalogue_(std::move(catalogue)) {}

InstalledModel Installer::install(const std::string& id, const Progress& progress) const {
    const CatalogueEntry* entry = catalogue_.find(id);
    const std::string source = entry ? entry->hubId : id;
    requireHubId(source);
    const StagingFolder staging = library_.stage(source);
    if (auto installed = library_.find(source); installed && installed->problem.empty()) {
        staging.discard();
        return std::move(*installed);
    }

    const HubSnapshot snapshot = hub_.download(source, staging.path(), progress);
    InstalledModel model{.source = source, .revision = snapshot.commit};
    try {
        model.directions = tryOut(staging.path(), entry, progress);
    } catch (const ModelUnusable& error) {
        WeightCache(folders_.cache, staging.path()).remove();
        staging.discard();
        throw ModelUnusable("{} was not installed: {}", source, error.what());
    }
    return library_.add(staging, std::move(model));
}

std::vector<Direction> Installer::tryOut(const fs::path& folder, const CatalogueEntry* entry,
                                         const Progress& progress) const {
    const KnownAnswer* known = entry ? &entry->knownAnswer : nullptr;
    std::shared_ptr<const Model> model;
    try {
        model = Model::load({folder, folders_.cache, known ? known->direction : Direction{}}, progress);
    } catch (const FileError& error) {
        // Trouble with the cache is not the model's fault, and must not cost the download.
        if (!std::string_view(error.what()).starts_with(folder.string())) throw;
        throw ModelUnusable("{}", error.what());
    }
    if (known) {
        const std::string answer =
            Translator().translate({model, known->source, {.raw = true}}).sentences.at(0)->text;
        if (chrf({&answer, 1}, {&known->target, 1}) < leastKnownAnswerChrf)
            throw ModelUnusable("it failed its check, translating \"{}\" as \"{}\" instead of \"{}\"",
                                known->source, answer, known->target);
    }
    return model->directions();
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

}  // namespace dragoman
