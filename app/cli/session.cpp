#include "app/cli/session.h"

#include "engine/library/library.h"
#include "engine/service/settings.h"
#include "engine/support/stopwatch.h"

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
            arguments.options.threads};
}

}  // namespace

Session::Session(const EngineArguments& arguments) : arguments_(arguments) {
    const Stopwatch stopwatch;
    model_ = Model::load(requestFor(arguments), ConsoleProgress().progress());
    loadSeconds_ = stopwatch.seconds();
    if (!arguments.direction.to.empty() && model_->direction().to.empty())
        tell(fmt::format("{} names no languages, so --to has no effect on it", model_->name()));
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
    if (!arguments_.stats) return;
    tell(
        fmt::format("{} {}, {}, {}: {} source and {} target tokens, load {:.0f} ms, translation {:.0f} ms, "
                    "{:.0f} tokens/s",
                    model_->name(), describe({model_->direction()}),
                    totals_.device.empty() ? "CPU" : totals_.device, nameOf(arguments_.precision),
                    totals_.sourceTokens, totals_.targetTokens, 1000 * loadSeconds_, 1000 * totals_.seconds,
                    totals_.seconds > 0 ? static_cast<double>(totals_.targetTokens) / totals_.seconds : 0));
}

}  // namespace dragoman::cli
