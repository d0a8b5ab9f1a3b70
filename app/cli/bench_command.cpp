#include "app/cli/commands.h"
#include "app/cli/line_reader.h"
#include "engine/metrics/ceiling.h"
#include "engine/metrics/chrf.h"
#include "engine/metrics/significance.h"
#include "engine/support/stopwatch.h"
#include "platform/memory.h"

namespace dragoman::cli {
namespace {

void describeProfile(const Profile& profile, double seconds, const EngineArguments& engine, Record& figures) {
    const double busy = std::accumulate(profile.seconds.begin(), profile.seconds.end(), 0.0);
    if (busy == 0) return;
    for (std::size_t i = 0; i < stageNames.size(); ++i)
        figures["stage_seconds"][stageNames[i]] = seconds * profile.seconds[i] / busy;
    const double ceiling = measureCeiling(engine.options.threads, engine.precision);
    figures.update({{"gops", 2e-9 * profile.multiplyAdds / seconds},
                    {"ceiling_gops", 2e-9 * ceiling},
                    {"share_of_ceiling", profile.multiplyAdds / seconds / ceiling}});
}

void measureThroughput(Session& session, const BenchArguments& arguments,
                       const std::vector<std::string>& lines, const std::vector<std::string>& references,
                       Record& figures) {
    const std::string text = joinLines(lines);
    const Stopwatch stopwatch;
    const TranslatedText result = session.translate(text, {.origin = arguments.file, .useCache = false});
    const double seconds = stopwatch.seconds();
    figures.update({{"device", result.report.device},
                    {"precision", nameOf(result.report.precision)},
                    {"lines", lines.size()},
                    {"source_tokens", result.report.sourceTokens},
                    {"target_tokens", result.report.targetTokens},
                    {"seconds", seconds},
                    {"tokens_per_second", static_cast<double>(result.report.targetTokens) / seconds}});
    if (const StepCounts& steps = result.report.profile.steps; !result.report.used.cards.empty())
        figures["steps"] = {{"graph", steps.graph}, {"plain", steps.plain}, {"uncaptured", steps.uncaptured}};
    describeProfile(result.report.profile, seconds, session.arguments(), figures);
    if (references.empty()) return;
    const std::string output = assemble(text, result.spans, result.sentences);
    std::vector<std::string> translations;
    for (const TextSpan& line : splitLines(output)) translations.emplace_back(line.in(output));
    figures["chrf"] = chrf(translations, references);
}

/// Lines spread evenly over the file.
std::vector<std::string> sampleOf(const std::vector<std::string>& lines, std::size_t maximum) {
    const std::size_t count = std::min(maximum, lines.size());
    std::vector<std::string> sample;
    sample.reserve(count);
    for (std::size_t i = 0; i < count; ++i) sample.push_back(lines[i * lines.size() / count]);
    return sample;
}

void measureLatency(Session& session, const std::vector<std::string>& lines, Record& figures) {
    std::vector<double> milliseconds;
    for (const std::string& line : lines) {
        const Stopwatch stopwatch;
        session.translate(line, {.useCache = false});
        milliseconds.push_back(1000 * stopwatch.seconds());
    }
    figures.update(
        {{"single_median_ms", quantile(milliseconds, 0.5)}, {"single_p95_ms", quantile(milliseconds, 0.95)}});
}

/// Each line is translated again after each of its words. Only a typed job uses the last result as a draft.
void measureTyping(Session& session, const std::vector<std::string>& lines, Record& figures) {
    std::map<Priority, double> seconds;
    int words = 0;
    for (const std::string& line : lines) {
        for (std::size_t end = 0; end < line.size(); ++words) {
            end = std::min(line.find(' ', end + 1), line.size());
            for (const Priority priority : {Priority::Document, Priority::Typed}) {
                const Stopwatch stopwatch;
                session.translate(line.substr(0, end), {.priority = priority, .useCache = false});
                seconds[priority] += stopwatch.seconds();
            }
        }
    }
    if (words == 0) return;
    figures.update({{"typed_word_ms", 1000 * seconds[Priority::Typed] / words},
                    {"typed_word_without_draft_ms", 1000 * seconds[Priority::Document] / words}});
}

void printFigures(const Record& figures, const std::string& prefix = {}) {
    for (const auto& [key, value] : figures.items()) {
        std::string label = prefix + key;
        std::ranges::replace(label, '_', ' ');
        if (value.is_object())
            printFigures(value, label + ": ");
        else if (value.is_number_float())
            print(
                fmt::format("{:<36}{:.{}f}\n", label, value.get<double>(), value.get<double>() < 1 ? 4 : 2));
        else
            print(fmt::format("{:<36}{}\n", label,
                              value.is_string() ? value.get<std::string>() : value.dump()));
    }
}

}  // namespace

ExitStatus bench(const EngineArguments& engine, const BenchArguments& arguments) {
    const std::vector<std::string> lines = readLines(arguments.file);
    if (lines.empty()) throw FileError(arguments.file, "is empty");
    const auto references = arguments.reference.empty()
                                ? std::vector<std::string>()
                                : readAlignedLines(arguments.reference, lines, arguments.file);

    Session session(engine);
    session.followLanguageOf(joinLines(lines));
    Record figures{{"model", session.translator().info().name},
                   {"precision", nameOf(engine.precision)},
                   {"load_ms", 1000 * session.loadSeconds()}};
    const TranslatedText warmUp =
        session.translate(lines.front(), {.origin = arguments.file, .useCache = false});
    // A GPU's first batch also allocates its lanes and records its steps.
    if (!warmUp.report.used.cards.empty())
        session.translate(joinLines(lines), {.origin = arguments.file, .useCache = false});
    else if (const auto lowRank = session.translator().model().facts().front().lowRank)
        figures["screen"] = {
            {"rank", lowRank->rank}, {"margin", lowRank->margin}, {"recall", lowRank->recall}};
    const std::size_t devices = session.deviceCount();
    measureThroughput(session, arguments, lines, references, figures);
    if (arguments.singles > 0) measureLatency(session, sampleOf(lines, arguments.singles), figures);
    measureTyping(session, sampleOf(lines, arguments.typed), figures);
    if (session.deviceCount() != devices)
        throw Error("the device changed during the measurement, so there are no figures");
    figures["peak_memory_mb"] = static_cast<double>(peakMemory()) / 1e6;

    if (arguments.json)
        print(lineOf(figures));
    else
        printFigures(figures);
    session.printStats();
    return Done;
}

}  // namespace dragoman::cli
