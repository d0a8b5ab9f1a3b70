#include "app/cli/session.h"

#include "engine/library/library.h"
#include "engine/service/glossary_files.h"
#include "engine/service/settings.h"
#include "engine/support/stopwatch.h"
#include "engine/text/language_detection.h"

namespace dragoman::cli {
namespace {

std::optional<InstalledModel> installedModelFor(const std::string& name, const Direction& wanted,
                                                const Library& library) {
    if (!name.empty()) {
        auto named = library.find(name);
        if (!named && !fs::exists(name))
            throw Error("there is no installed model or folder named \"{}\"; see 'dragoman-cli models list'",
                        name);
        return named;
    }
    if (auto best = library.bestFor(wanted)) return best;
    const auto all = library.list();
    if (all.empty()) throw Error("no model is installed; get one with 'dragoman-cli models install'");
    for (const InstalledModel& model : all)
        if (model.directions.empty()) tell(model.problem);
    throw Error("no installed model translates {}; see 'dragoman-cli models list'", describe({wanted}));
}

std::string lastTarget(const Folders& folders) {
    try {
        return Settings::load(folders).direction.to;
    } catch (const FileError& error) {
        tell(error.what());
        return {};
    }
}

ModelRequest requestFor(const EngineArguments& arguments) {
    const Folders folders = Folders::fromEnvironment();
    const Library library(folders.models);
    Direction wanted{canonicalLanguage(arguments.direction.from), canonicalLanguage(arguments.direction.to)};
    auto installed = installedModelFor(arguments.model, wanted, library);
    if (installed && wanted.to.empty()) {
        const Direction remembered{wanted.from, lastTarget(folders)};
        if (const auto other = arguments.model.empty() ? library.bestFor(remembered) : installed;
            other && other->serves(remembered)) {
            installed = other;
            wanted = remembered;
        }
    }
    if (installed && !installed->problem.empty()) throw Error("{}", installed->problem);
    return {installed ? installed->folder : fs::path(arguments.model),
            folders.cache,
            wanted,
            arguments.precision,
            arguments.exact,
            arguments.options.threads,
            arguments.options.raw};
}

/// The source languages of the named model, or of all that are installed.
std::vector<std::string> sourcesFor(const EngineArguments& arguments) {
    const Library library(Folders::fromEnvironment().models);
    const std::string to = canonicalLanguage(arguments.direction.to);
    if (arguments.model.empty()) return sourceLanguagesOf(library.list(), to);
    const auto named = library.find(arguments.model);
    return named ? sourceLanguagesOf({*named}, to) : std::vector<std::string>();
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

}  // namespace

Session::Session(const EngineArguments& arguments) : arguments_(arguments) {
    if (arguments.direction.from.empty()) sources_ = sourcesFor(arguments);
    if (!dependsOnText()) load(arguments.direction.from);
    // The languages of a model in a folder are known only now.
    if (arguments.direction.from.empty() && sources_.empty())
        sources_ = sourceLanguagesOf({{.directions = model_->directions()}}, model_->direction().to);
}

std::string Session::followLanguageOf(std::string_view text) {
    if (sources_.empty()) return {};
    const DetectedLanguage detected = detectLanguage(text, sources_);
    const bool isOffered = std::ranges::count(sources_, detected.code) > 0;
    if (dependsOnText()) load(isOffered ? detected.code : "");
    const std::string from = languageName(model_->direction().from);
    if (detected.isSure && !isOffered && detected.code == model_->direction().to)
        return fmt::format("looks like {} already", languageName(detected.code));
    if (detected.isSure && !isOffered)
        return fmt::format(
            "looks like {}, but {} that{}, so it is read as {}", languageName(detected.code),
            arguments_.model.empty() ? "no installed model translates"
                                     : model_->name() + " does not translate",
            arguments_.direction.to.empty() ? "" : " into " + languageName(arguments_.direction.to), from);
    if (!dependsOnText()) return {};
    return fmt::format(
        fmt::runtime(isOffered ? "looks like {}"
                               : "gives no clue to its language, so it is read as {}; see --from"),
        from);
}

void Session::load(const std::string& from) {
    if (!loaded_.contains(from)) {
        EngineArguments arguments = arguments_;
        arguments.direction.from = from;
        const Stopwatch stopwatch;
        const auto model = Model::load(requestFor(arguments), ConsoleProgress().progress());
        loadSeconds_ += stopwatch.seconds();
        loaded_[from] = {model, glossaryFor(arguments, model->direction())};
        if (!arguments.direction.to.empty() && model->direction().to.empty())
            tell(fmt::format("{} names no languages, so --to has no effect on it", model->name()));
    }
    model_ = loaded_[from].model;
    arguments_.options.glossary = loaded_[from].glossary;
}

TranslatedText Session::run(Job job) {
    job.model = model_;
    job.options = arguments_.options;
    TranslatedText result = translator_.translate(std::move(job));
    totals_.add(result.report);
    return result;
}

Record Session::tokensOf(const Translation& translation) const {
    Record tokens = Record::array();
    const Hypothesis& hypothesis = translation.hypothesis;
    for (std::size_t i = 0; i < hypothesis.tokens.size(); ++i)
        tokens.push_back({{"id", hypothesis.tokens[i]},
                          {"piece", model_->targetTokenizer().piece(hypothesis.tokens[i])},
                          {"score", hypothesis.logProbabilities[i]}});
    return tokens;
}

void Session::printStats() const {
    if (!arguments_.stats || !model_) return;
    tell(
        fmt::format("{} {}, {}, {}: {} source and {} target tokens, load {:.0f} ms, translation {:.0f} ms, "
                    "{:.0f} tokens/s",
                    model_->name(), describe({model_->direction()}),
                    totals_.device.empty() ? "CPU" : totals_.device, nameOf(arguments_.precision),
                    totals_.sourceTokens, totals_.targetTokens, 1000 * loadSeconds_, 1000 * totals_.seconds,
                    totals_.seconds > 0 ? static_cast<double>(totals_.targetTokens) / totals_.seconds : 0));
}

}  // namespace dragoman::cli
