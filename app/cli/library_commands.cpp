#include "app/cli/library_commands.h"

#include "app/cli/offers.h"
#include "app/cli/switches.h"
#include "engine/install/other_catalogues.h"
#include "engine/library/archive.h"
#include "engine/remote/remote_model.h"
#include "engine/remote/triton_repository.h"

namespace dragoman::cli {
namespace {

Library library() {
    return Library(Folders::fromEnvironment());
}

Record recordOf(const InstalledModel& model) {
    Record record{{"name", model.name},
                  {"source", model.source},
                  {"revision", model.revision},
                  {"path", model.folder.string()},
                  {"bytes", model.bytes()},
                  {"directions", Record::array()},
                  {"problem", model.problem},
                  {"sources", model.languages.sources()},
                  {"targets", model.languages.targets()},
                  {"format", model.format},
                  {"licence", model.licence},
                  {"non_commercial", isNonCommercial(model.licence)},
                  {"suspicion", model.suspicion},
                  {"addresses", Record::array()}};
    for (const TritonAddress& each : model.connection.addresses) record["addresses"].push_back(each.text());
    for (const Direction& each : model.languages.directions())
        record["directions"].push_back({{"from", each.from}, {"to", each.to}});
    return record;
}

std::string rowOf(const InstalledModel& model) {
    std::string about = model.languages.summary();
    if (isNonCommercial(model.licence)) about += "  " + describeLicence(model.licence);
    if (model.isRemote()) about += "  on " + model.connection.hosts();
    if (!model.suspicion.empty()) about += "  suspect: " + model.suspicion;
    return fmt::format("{:<24} {:>8}  {}\n", model.name,
                       model.isRemote() ? "remote" : formatBytes(model.bytes()),
                       model.problem.empty() ? about : "unusable: " + model.problem);
}

ExitStatus announce(const InstalledModel& model) {
    print(rowOf(model));
    if (!model.languages.names({}))
        tell(
            fmt::format("{0} does not say which languages it translates, so ask for it with --model {0}; or "
                        "remove it, and import it with --from and --to",
                        model.name));
    return Done;
}

/// Does each thing, and reports those that fail.
template <class Item, class Work>
ExitStatus forEach(const std::vector<Item>& items, const Work& work) {
    ExitStatus status = Done;
    for (const Item& item : items) {
        try {
            work(item);
        } catch (const std::exception& error) {
            tell(messageOf(error));
            status = Failed;
        }
    }
    return status;
}

}  // namespace

ExitStatus listModels(bool json) {
    const auto models = library().list();
    if (models.empty()) tell("no model is installed; get one with 'dragoman-cli models install'");
    for (const InstalledModel& model : models) print(json ? lineOf(recordOf(model)) : rowOf(model));
    for (const auto& [name, source, bytes] : library().unfinished())
        tell(fmt::format(
            "{} of {} have been downloaded; 'models install {}' goes on, and 'models remove {}' drops them",
            formatBytes(bytes), name, source, name));
    return Done;
}

ExitStatus searchModels(const SearchArguments& arguments) {
    const OfferQuery query = OfferQuery::of(arguments.words, arguments.direction);
    const std::vector<Offer> offers = Catalogue::load(Folders::fromEnvironment()).search(query);
    const std::vector<InstalledModel> installed = library().list();
    if (offers.empty())
        tell("the catalogue has no such model; 'dragoman-cli models refresh' fetches other catalogues");
    for (const Offer& offer : offers) {
        const bool isRecommended = query.isForPair() && &offer == &offers.front() && !offer.isGuess;
        const bool isInstalled = std::ranges::count(installed, offer.id, &InstalledModel::source) > 0;
        if (arguments.json) {
            print(lineOf({{"name", offer.name()},
                          {"id", offer.id},
                          {"publisher", offer.publisher},
                          {"bytes", offer.bytes > 0 ? Record(offer.bytes) : Record()},
                          {"sources", offer.languages.sources()},
                          {"targets", offer.languages.targets()},
                          {"licence", offer.licence},
                          {"non_commercial", isNonCommercial(offer.licence)},
                          {"recommended", isRecommended},
                          {"guess", offer.isGuess},
                          {"installed", isInstalled},
                          {"memory_bytes", offer.memoryBytes > 0 ? Record(offer.memoryBytes) : Record()},
                          {"fits", offer.fits()}}));
            continue;
        }
        print(fmt::format("{:<32} {:>12}  {:<20} {}{}{}{}\n", offer.name(), sizeOf(offer),
                          offer.languages.summary(), describeLicence(offer.licence),
                          !isRecommended  ? ""
                          : offer.isGuess ? "; recommended, if it exists"
                                          : "; recommended",
                          isInstalled ? "; installed" : "",
                          offer.fits() ? "" : "; too large for this computer"));
    }
    return Done;
}

ExitStatus installModel(const std::string& id, const Direction& direction) {
    const Folders folders = Folders::fromEnvironment();
    const Installer installer(folders, Hub());
    if (!id.empty()) return announce(installer.install(id, ConsoleProgress().progress()));
    if (direction == Direction{}) return announce(installer.installStarter(ConsoleProgress().progress()));
    std::vector<Offer> offers = Catalogue::load(folders).offersFor(directionMeant(direction));
    if (offers.empty())
        throw Error("the catalogue has no model that translates {}", inWords(directionMeant(direction)));
    // A guess is far smaller than a model for many languages, so it is tried first.
    if (offers.back().isGuess) std::rotate(offers.begin(), offers.end() - 1, offers.end());
    try {
        return announce(installer.install(offers.front().id, ConsoleProgress().progress()));
    } catch (const ModelUnusable& error) {
        // The next is often ten times as large, so it is not fetched unasked.
        offers.erase(offers.begin());
        if (offers.empty()) throw;
        throw Error("{}; instead, {}", error.what(), howToGet(offers));
    }
}

ExitStatus importModel(ImportRequest request) {
    request.hints.direction = directionMeant(request.hints.direction);
    return announce(
        Installer(Folders::fromEnvironment(), Hub(), {}).import(request, ConsoleProgress().progress()));
}

ExitStatus connectModel(const ConnectArguments& arguments) {
    Connection connection = Connection::of(arguments.urls, arguments.name);
    connection.tokenFile = arguments.tokenFile;
    connection.timeoutSeconds = arguments.timeoutSeconds;
    print(rowOf(dragoman::connectModel(library(), arguments.name, connection, ConsoleProgress().progress())));
    tell(fmt::format("text goes there only when you choose it, as with --model {}", arguments.name));
    return Done;
}

ExitStatus exportModel(const ExportArguments& arguments) {
    const auto& [name, file, replaces, repository] = arguments;
    const InstalledModel model = library().at(name);
    if (!repository.empty()) {
        print(exportToTriton(model, repository, replaces, ConsoleProgress().progress()).string() + "\n");
        return Done;
    }
    const fs::path target = file.empty() || file.ends_with('/') || fs::is_directory(file)
                                ? fs::path(file) / (model.name + ".tar")
                                : fs::path(file);
    if (!replaces && fs::exists(target)) throw FileError(target, "already exists; --force replaces it");
    dragoman::exportModel(model, target, ConsoleProgress().progress());
    print(target.string() + "\n");
    return Done;
}

ExitStatus removeModels(const std::vector<std::string>& names) {
    return forEach(names, [](const std::string& name) {
        library().remove(name);
        tell("removed " + name);
    });
}

ExitStatus renameModel(const std::string& name, const std::string& newName) {
    const std::string old = library().at(name).name;
    print(rowOf(library().rename(old, newName)));
    if (fs::exists(Settings::fileIn(Folders::fromEnvironment())))
        changeSettings([&](Settings& settings) { settings.followRenaming(old, newName); });
    return Done;
}

ExitStatus verifyModels(std::vector<std::string> names) {
    if (names.empty())
        for (const InstalledModel& model : library().list()) names.push_back(model.name);
    if (names.empty()) tell("no model is installed");
    return forEach(names, [](const std::string& name) {
        const InstalledModel model = library().verify(name, ConsoleProgress().progress());
        if (!model.problem.empty()) throw Error("{}", model.problem);
        print(fmt::format("{}: {}\n", model.name, model.verdict()));
    });
}

ExitStatus refreshCatalogues(const std::string& name, const std::string& url) {
    return forEach(otherCatalogues(), [&](OtherCatalogue catalogue) {
        if (!name.empty() && catalogue.name != name) return;
        if (!url.empty()) catalogue.url = url;
        const std::size_t count = catalogue.refresh(Folders::fromEnvironment(), ConsoleProgress().progress());
        print(fmt::format("{}: {} {}\n", catalogue.name, count, count == 1 ? "model" : "models"));
    });
}

ExitStatus chooseFolder(const std::string& folder) {
    Library models = library();
    if (!folder.empty()) models.moveTo(folder, ConsoleProgress().progress());
    print(models.folder().string() + "\n");
    return Done;
}

}  // namespace dragoman::cli
