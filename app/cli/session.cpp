#include "app/cli/session.h"

#include <fmt/format.h>

#include "app/cli/offers.h"
#include "engine/document_jobs/document_languages.h"
#include "engine/library/given_model.h"
#include "engine/storage/settings.h"
#include "engine/support/stopwatch.h"

namespace dragoman::cli {
namespace {

[[noreturn]] void refuse(const std::vector<InstalledModel>& installed, const Direction& wanted,
                         const Folders& folders) {
    for (const InstalledModel& model : installed)
        if (model.languages.blocks.empty()) tell(model.problem);
    for (const InstalledModel& model : Library(folders).list())
        if (model.isRemote()) tell(fmt::format("the remote model {0} is used only with -m {0}", model.name));
    const std::string lack =
        installed.empty() ? "no model is installed" : "no installed model translates " + inWords(wanted);
    const auto offers = Catalogue::load(folders).offersFor(
        {wanted.from.empty() && wanted.to != pivotLanguage ? pivotLanguage : wanted.from, wanted.to});
    if (wanted == Direction{}) throw Error("{}; get one with 'dragoman-cli models install'", lack);
    if (offers.empty()) throw Error("{}, and the catalogue has none; see 'dragoman-cli models search'", lack);
    throw Error("{}; {}", lack, howToGet(offers));
}

std::string lastTarget(const Folders& folders) {
    try {
        return Settings::load(folders).direction.to;
    } catch (const FileError& error) {
        tell(error.what());
        return {};
    }
}

std::string plannedDeviceOf(const TranslatorInfo& info) {
    if (!info.hosts.empty()) return fmt::format("{}, {}", info.hosts, nameOf(info.precision));
    const std::vector<GpuCard>& cards = info.devices.cards;
    return fmt::format("{}, {}", cards.empty() ? "CPU" : nameOf(cards.front()),
                       nameOf(cards.empty() ? info.precision : info.devices.gpuPrecision));
}

}  // namespace

Direction directionOrCodes(const Direction& given) {
    const auto meant = [](const std::string& side) {
        return languageMeant(side).empty() ? canonicalLanguage(side) : languageMeant(side);
    };
    return {meant(given.from), meant(given.to)};
}

Session::Session(const EngineArguments& arguments) : arguments_(arguments) {
    arguments_.direction = directionOrCodes(arguments.direction);
    const Direction& wanted = arguments_.direction;
    const std::string& name = arguments.model;
    if (name.empty()) {
        candidates_ = Library(folders_).list();
        std::erase_if(candidates_, std::mem_fn(&InstalledModel::isRemote));
    } else {
        const Stopwatch stopwatch;
        ModelRequest request = requestFor({});
        request.direction = wanted;
        candidates_ = {engine_.modelMeant(name, folders_, request, ConsoleProgress().progress())};
        isInstalled_ = !candidates_.front().files.empty();
        loadSeconds_ += stopwatch.seconds();
    }
    if (wanted.from.empty()) finder_ = {candidates_, wanted.to};
    usual_ = {finder_.sources().empty() || wanted.to.empty() ? wanted.from : finder_.sources().front(),
              wanted.to};
    if (!dependsOnText()) load(usual_);
}

std::string Session::followLanguageOf(const Document& document) {
    const Direction& given = arguments_.direction;
    const std::string news = followLanguageOf(document.sample());
    const Direction wanted = directionFor(document, given, translator_.direction(), candidates_);
    if (wanted == translator_.direction()) return document.paragraphs().empty() ? "" : news;
    load(wanted);
    isDiverted_ = true;
    return "says that it is for " + inWords(translator_.direction());
}

std::string Session::followLanguageOf(std::string_view text) {
    if (std::exchange(isDiverted_, false) && !dependsOnText()) load(usual_);
    if (finder_.sources().empty()) return {};
    const FoundSource found = finder_.find(text);
    const DetectedLanguage& detected = found.detected;
    if (dependsOnText()) load({found.language, arguments_.direction.to});
    const std::string from = languageName(translator_.direction().from);
    if (found.isAlreadyIn(translator_.direction().to))
        return fmt::format("looks like {} already", languageName(detected.code));
    if (found.isForeign())
        return fmt::format(
            "looks like {}, but {} that{}, so it is read as {}{}", languageName(detected.code),
            arguments_.model.empty() ? "no installed model translates"
                                     : translator_.info().name + " does not translate",
            arguments_.direction.to.empty() ? "" : " into " + languageName(arguments_.direction.to), from,
            adviceFor({detected.code, translator_.direction().to}));
    if (!dependsOnText()) return {};
    return fmt::format(
        fmt::runtime(found.isOffered ? "looks like {}"
                                     : "gives no clue to its language, so it is read as {}; see --from"),
        from);
}

std::string Session::adviceFor(const Direction& lacked) const {
    const std::vector<Offer> offers = Catalogue::load(folders_).offersFor(lacked);
    return offers.empty() || !arguments_.model.empty() ? "" : "; " + howToGet(offers);
}

ModelRequest Session::requestFor(const InstalledModel& model) const {
    return {.folder = model.folder,
            .cacheFolder = folders_.cache,
            .precision = arguments_.precision,
            .exact = arguments_.exact,
            .threads = arguments_.options.threads,
            .onlyRaw = arguments_.options.raw,
            .device = arguments_.device,
            .gpuPrecision = arguments_.gpuPrecision};
}

Route Session::routeFor(const Direction& wanted) const {
    if (wanted.to.empty() && isInstalled_)
        if (const auto last = chooseRoute(candidates_, {wanted.from, lastTarget(folders_)});
            last && last->namesLanguages())
            return *last;
    const auto route = chooseRoute(candidates_, wanted, {.isInsistedOn = !arguments_.model.empty()});
    if (!route) refuse(candidates_, wanted, folders_);
    return *route;
}

void Session::tellOf(const Route& route) const {
    const InstalledModel& first = route.legs.front().model;
    const Direction direction = route.direction();
    const Direction& wanted = arguments_.direction;
    if (route.legs.size() > 1)
        tell(fmt::format("{} goes through English, with {}", describe({direction}), route.name()));
    if (!wanted.to.empty() && direction.to.empty())
        tell(fmt::format("{} names no {}, so --to has no effect on it", first.name,
                         direction.from.empty() ? "languages" : "target"));
    else if (!wanted.from.empty() && direction.from.empty())
        tell(fmt::format("{} does not say that it reads {}", first.name, languageName(wanted.from)));
    if (wanted.to.empty() && !first.languages.hasFewTargets())
        tell(fmt::format("translating into {}; choose another language with --to",
                         languageName(direction.to)));
    for (const Route::Leg& leg : route.legs)
        if (!leg.model.suspicion.empty())
            tell(fmt::format("{} is suspect: {}", leg.model.name, leg.model.suspicion));
}

void Session::tellOfUnusedOptions() const {
    const TranslatorInfo& info = translator_.info();
    if (!info.hosts.empty() &&
        ((arguments_.precision != Precision::Int8 && arguments_.precision != info.precision) ||
         arguments_.exact || arguments_.device.kind == DeviceChoice::Kind::Gpu))
        tell(fmt::format(
            "{} runs as its server is set up, in {}, whatever --device, --precision and --exact say",
            info.name, nameOf(info.precision)));
    if (arguments_.options.context > 0 && !info.abilities.usualContext)
        tell(fmt::format("{} takes no context, so --context has no effect on it", info.name));
    if (arguments_.options.formality != Formality::Any && !info.abilities.takesFormality)
        tell(fmt::format("{} cannot be told how to address the reader, so --formality has no effect on it",
                         info.name));
}

Translator Session::loadDrafter(const Route& route) {
    const std::string& name = arguments_.drafter;
    if (name == "none") return {};
    const std::optional<Route> drafter =
        !name.empty() ? Route{{{installedModelMeant(name, folders_).value_or(InstalledModel{.folder = name}),
                                route.direction()}}}
        : route.legs.front().model.isDecoderOnly() ? drafterFor(route, Library(folders_).list())
                                                   : std::nullopt;
    if (!drafter) return {};
    try {
        return engine_.load(drafter->requests([this](const InstalledModel& model) {
            ModelRequest request = requestFor(model);
            request.onlyRaw = true;
            return request;
        }),
                            ConsoleProgress().progress());
    } catch (const Error& error) {
        if (!name.empty()) throw;
        tell(fmt::format("{} makes no drafts: {}", drafter->name(), error.what()));
        return {};
    }
}

void Session::load(const Direction& wanted) {
    const Route route = routeFor(wanted);
    requests_ = route.requests(std::bind_front(&Session::requestFor, this));
    const bool isNew = loaded_.insert(route.direction()).second;
    if (isNew) tellOf(route);
    const GlossarySource terms{
        arguments_.savedGlossary || arguments_.isProjectNamed ? std::optional(folders_) : std::nullopt,
        arguments_.glossary};
    arguments_.options.glossary = engine_.glossaryFor(route.direction(), terms);
    if (isNew && !arguments_.options.glossary && (arguments_.savedGlossary || !terms.file.empty()))
        tell(fmt::format("the glossary has no terms for {}", describe({route.direction()})));
    const Stopwatch stopwatch;
    translator_ = {};  // so that the engine can make room
    translator_ = engine_.load(requests_, ConsoleProgress().progress());
    if (isNew) tellOfUnusedOptions();
    if (const Translator drafter = loadDrafter(route)) translator_ = translator_.withDraftsOf(drafter);
    loadSeconds_ += stopwatch.seconds();
}

TranslatedText Session::translate(std::string_view text, Job job) {
    job.options = arguments_.options;
    TranslatedText result = translator_.translate(text, std::move(job));
    count(result.report);
    return result;
}

void Session::run(DocumentTranslation& translation, DocumentSetup setup, const Progress& progress) {
    setup.translator = translator_;
    setup.wanted = arguments_.direction;
    setup.options = arguments_.options;
    if (const JobReport report = translation.run(setup, progress); !report.device.empty()) count(report);
}

void Session::count(const JobReport& report) {
    const std::string device = fmt::format("{}, {}", report.device, nameOf(report.precision));
    if (devices_.empty() && report.used.cards.size() < translator_.info().devices.cards.size())
        devices_.push_back(plannedDeviceOf(translator_.info()));
    if (devices_.empty() || devices_.back() != device) devices_.push_back(device);
    totals_.add(report);
}

Record Session::tokensOf(const Translation& translation) const {
    Record tokens = Record::array();
    const Hypothesis& hypothesis = translation.hypothesis;
    for (std::size_t i = 0; i < hypothesis.tokens.size(); ++i)
        tokens.push_back({{"id", hypothesis.tokens[i]},
                          {"piece", translator_.model().pieceOf(hypothesis.tokens[i])},
                          {"score", hypothesis.logProbabilities[i]}});
    return tokens;
}

void Session::printStats() const {
    if (!arguments_.stats || !translator_) return;
    const std::vector<std::string> devices =
        devices_.empty() ? std::vector{plannedDeviceOf(translator_.info())} : devices_;
    tell(fmt::format(
        "{} {}, {}: {} source and {} target tokens, load {:.0f} ms, translation {:.0f} ms, "
        "{:.0f} tokens/s",
        translator_.info().name, describe({translator_.direction()}), fmt::join(devices, ", then "),
        totals_.sourceTokens, totals_.targetTokens, 1000 * loadSeconds_, 1000 * totals_.seconds,
        totals_.seconds > 0 ? static_cast<double>(totals_.targetTokens) / totals_.seconds : 0));
}

}  // namespace dragoman::cli
