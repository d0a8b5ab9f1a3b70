#include "app/cli/session.h"

#include <fmt/format.h>

#include "app/cli/offers.h"
#include "engine/library/given_model.h"
#include "engine/service/documents/document_languages.h"
#include "engine/service/glossary_files.h"
#include "engine/service/settings.h"
#include "engine/support/stopwatch.h"

namespace dragoman::cli {
namespace {

// With more targets than this, a model's first is unlikely to be the one that is wanted.
constexpr std::size_t fewTargets = 8;

[[noreturn]] void refuse(const std::vector<InstalledModel>& installed, const Direction& wanted,
                         const Folders& folders) {
    for (const InstalledModel& model : installed)
        if (model.languages.blocks.empty()) tell(model.problem);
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

std::shared_ptr<const Glossary> glossaryFor(const EngineArguments& arguments, const Direction& direction) {
    std::vector<Term> terms;
    if (arguments.savedGlossary) terms = loadSavedTerms(Folders::fromEnvironment(), direction);
    if (!arguments.glossary.empty())
        std::ranges::copy(importTerms(arguments.glossary, direction), std::back_inserter(terms));
    if (terms.empty() && (arguments.savedGlossary || !arguments.glossary.empty()))
        tell(fmt::format("the glossary has no terms for {}", describe({direction})));
    return terms.empty() ? nullptr : std::make_shared<Glossary>(std::move(terms), direction.from);
}

std::string plannedDeviceOf(const ModelChain& chain) {
    const Precision precision = chain.first->weights().precision;
    const std::vector<GpuCard> cards = chain.devices().cards;
    return fmt::format("{}, {}", cards.empty() ? "CPU" : nameOf(cards.front()),
                       nameOf(cards.empty() ? precision : precisionOnGpu(precision)));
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
    } else if (auto installed = installedModelMeant(name, folders_)) {
        candidates_ = {std::move(*installed)};
    } else {
        isInstalled_ = false;
        const Stopwatch stopwatch;
        const auto prepared = pool_.preload(requestFor(name, wanted), ConsoleProgress().progress());
        loadSeconds_ += stopwatch.seconds();
        candidates_ = {
            {.name = prepared->name(), .folder = name, .languages = prepared->checkpoint().languages}};
    }
    if (wanted.from.empty()) finder_ = {candidates_, wanted.to};
    usual_ = {finder_.sources().empty() || wanted.to.empty() ? wanted.from : finder_.sources().front(),
              wanted.to};
    if (!dependsOnText()) load(usual_);
}

std::string Session::followLanguageOf(const Document& document) {
    const Direction& given = arguments_.direction;
    const std::string news = followLanguageOf(document.sample());
    const Direction wanted = directionFor(document, given, model_.direction(), candidates_);
    if (wanted == model_.direction()) return document.paragraphs().empty() ? "" : news;
    load(wanted);
    isDiverted_ = true;
    return "says that it is for " + inWords(model_.direction());
}

std::string Session::followLanguageOf(std::string_view text) {
    if (std::exchange(isDiverted_, false) && !dependsOnText()) load(usual_);
    if (finder_.sources().empty()) return {};
    const FoundSource found = finder_.find(text);
    const DetectedLanguage& detected = found.detected;
    if (dependsOnText()) load({found.language, arguments_.direction.to});
    const std::string from = languageName(model_.direction().from);
    if (found.isAlreadyIn(model_.direction().to))
        return fmt::format("looks like {} already", languageName(detected.code));
    if (found.isForeign())
        return fmt::format(
            "looks like {}, but {} that{}, so it is read as {}{}", languageName(detected.code),
            arguments_.model.empty() ? "no installed model translates"
                                     : model_.name() + " does not translate",
            arguments_.direction.to.empty() ? "" : " into " + languageName(arguments_.direction.to), from,
            adviceFor({detected.code, model_.direction().to}));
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

ModelRequest Session::requestFor(const fs::path& folder, const Direction& direction) const {
    return {folder,
            folders_.cache,
            direction,
            arguments_.precision,
            arguments_.exact,
            arguments_.options.threads,
            arguments_.options.raw,
            arguments_.device};
}

Route Session::routeFor(const Direction& wanted) const {
    std::vector<Route> routes;
    if (wanted.to.empty() && isInstalled_) {
        routes = routesFor(candidates_, {wanted.from, lastTarget(folders_)});
        std::erase_if(routes, [](const Route& route) { return !route.namesLanguages(); });
    }
    if (routes.empty()) routes = routesFor(candidates_, wanted);
    if (routes.empty() && arguments_.model.empty()) refuse(candidates_, wanted, folders_);
    if (routes.empty()) {
        const InstalledModel& named = candidates_.front();
        if (!named.problem.empty()) throw Error("{}", named.problem);
        if (const auto unnamed = named.languages.match(wanted)) return {{{named, *unnamed}}};
        throw Error("{} does not translate {}; it has {}", named.name, inWords(wanted),
                    named.languages.summary());
    }
    for (const Route::Leg& leg : routes.front().legs)
        if (!leg.model.problem.empty()) throw Error("{}", leg.model.problem);
    return routes.front();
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
    if (wanted.to.empty() && first.languages.targets().size() > fewTargets)
        tell(fmt::format("translating into {}; choose another language with --to",
                         languageName(direction.to)));
    for (const Route::Leg& leg : route.legs)
        if (!leg.model.suspicion.empty())
            tell(fmt::format("{} is suspect: {}", leg.model.name, leg.model.suspicion));
}

void Session::load(const Direction& wanted) {
    const Route route = routeFor(wanted);
    requests_.clear();
    for (const Route::Leg& leg : route.legs) requests_.push_back(requestFor(leg.model.folder, leg.direction));
    if (!glossaries_.contains(route.direction())) {
        tellOf(route);
        glossaries_[route.direction()] = glossaryFor(arguments_, route.direction());
    }
    arguments_.options.glossary = glossaries_[route.direction()];
    const Stopwatch stopwatch;
    model_ = {};  // so that the pool can make room
    model_ = pool_.acquire(requests_, ConsoleProgress().progress());
    loadSeconds_ += stopwatch.seconds();
}

TranslatedText Session::run(Job job) {
    job.model = model_;
    job.options = arguments_.options;
    TranslatedText result = translator_.translate(std::move(job));
    count(result.report);
    return result;
}

void Session::run(DocumentTranslation& translation, DocumentSetup setup, const Progress& progress) {
    setup.model = model_;
    setup.wanted = arguments_.direction;
    setup.options = arguments_.options;
    if (const JobReport report = translation.run(translator_, setup, progress); !report.device.empty())
        count(report);
}

void Session::count(const JobReport& report) {
    for (const std::string& notice : report.notices)
        if (told_.insert(notice).second) tell(notice);
    const std::string device = fmt::format("{}, {}", report.device, nameOf(report.precision));
    if (devices_.empty() && report.used.cards.size() < model_.devices().cards.size())
        devices_.push_back(plannedDeviceOf(model_));
    if (devices_.empty() || devices_.back() != device) devices_.push_back(device);
    totals_.add(report);
}

Record Session::tokensOf(const Translation& translation) const {
    Record tokens = Record::array();
    const Hypothesis& hypothesis = translation.hypothesis;
    for (std::size_t i = 0; i < hypothesis.tokens.size(); ++i)
        tokens.push_back({{"id", hypothesis.tokens[i]},
                          {"piece", model_.last().targetTokenizer().piece(hypothesis.tokens[i])},
                          {"score", hypothesis.logProbabilities[i]}});
    return tokens;
}

void Session::printStats() const {
    if (!arguments_.stats || !model_) return;
    const std::vector<std::string> devices =
        devices_.empty() ? std::vector{plannedDeviceOf(model_)} : devices_;
    tell(
        fmt::format("{} {}, {}: {} source and {} target tokens, load {:.0f} ms, translation {:.0f} ms, "
                    "{:.0f} tokens/s",
                    model_.name(), describe({model_.direction()}), fmt::join(devices, ", then "),
                    totals_.sourceTokens, totals_.targetTokens, 1000 * loadSeconds_, 1000 * totals_.seconds,
                    totals_.seconds > 0 ? static_cast<double>(totals_.targetTokens) / totals_.seconds : 0));
}

}  // namespace dragoman::cli
