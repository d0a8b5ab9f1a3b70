#include "engine/compare/measurement.h"

#include "engine/compare/runner.h"
#include "engine/metrics/differences.h"
#include "engine/support/stopwatch.h"
#include "engine/text/unicode.h"
#include "platform/error.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

// Enough to set up every lane, and on a GPU to record the sizes of step that a long text has.
constexpr std::size_t cpuWarmUpRows = 16;
constexpr std::size_t gpuWarmUpRows = 1024;

/// The text is not quite what the tokens spell, since spans, capitals and letters have been restored in it.
std::vector<Confidence> confidenceOf(const Hypothesis& hypothesis, std::string_view text,
                                     const SegmentTranslator& model) {
    const TokenizedText spelt = model.spell(hypothesis.tokens);
    const auto startsIn = [](std::string_view utf8) {
        std::vector<std::size_t> starts;
        for (std::size_t at = 0; at < utf8.size(); nextCharacter(utf8, at)) starts.push_back(at);
        starts.push_back(utf8.size());
        return starts;
    };
    const std::vector<int> places = matchSymbols(charactersOf(spelt.text), charactersOf(text));
    const std::vector<std::size_t> from = startsIn(spelt.text);
    const std::vector<std::size_t> to = startsIn(text);
    std::vector<Confidence> found;
    for (std::size_t i = 0; i < spelt.spans.size(); ++i) {
        const TextSpan token = TextSpan::of(trimmed(spelt.spans[i].in(spelt.text)), spelt.text);
        if (token.empty()) continue;
        const int first = places[std::ranges::lower_bound(from, token.begin) - from.begin()];
        const int last = places[std::ranges::lower_bound(from, token.end) - from.begin() - 1];
        if (first < 0 || last < 0) continue;
        if (const TextSpan span{to[first], to[last + 1]}; span.size() == token.size())
            found.push_back({span, std::exp(hypothesis.logProbabilities[i])});
    }
    return found;
}

void timeAllRows(Runner& runner, Column& column, const ParallelText& text,
                 const std::function<void(RowCells)>& onCells, const Progress& progress) {
    std::vector<Hypothesis> hypotheses(text.sources.size());
    RowCells fresh;
    double done = 0;
    const std::string activity = "Timing " + column.label;
    progress.step(activity, 0);
    const JobReport report = runner.run(
        text.sources,
        [&](std::size_t row, Translation translation) {
            column.cells[row] = {std::move(translation.text), std::move(translation.flags),
                                 translation.hypothesis.mean()};
            hypotheses[row] = std::move(translation.hypothesis);
            fresh.emplace_back(row, *column.cells[row]);
            ++done;
        },
        [&] {
            if (onCells && !fresh.empty()) onCells(std::move(fresh));
            fresh.clear();
            progress.step(activity, done / static_cast<double>(text.sources.size()));
        });
    column.device = report.device;
    column.ranOnGpu = !report.used.cards.empty();
    column.precision = report.precision;
    column.notices = report.notices;
    column.timing.seconds = report.seconds;
    column.timing.tokens = report.targetTokens;
    column.timing.gpuMemoryBytes = report.gpuMemoryBytes;
    for (std::size_t row = 0; row < hypotheses.size(); ++row) {
        progress.step("Reading the results of " + column.label,
                      static_cast<double>(row) / static_cast<double>(hypotheses.size()));
        column.cells[row]->confidence =
            confidenceOf(hypotheses[row], column.cells[row]->text, runner.model());
        column.timing.words += static_cast<std::int64_t>(countWords(text.sources[row]));
    }
}

void timeSingleRows(Runner& runner, Column& column, const std::vector<std::string>& rows,
                    const Progress& progress) {
    std::vector<double> seconds;
    for (const std::string& row : rows) {
        progress.step(fmt::format("Timing {}, one sentence at a time", column.label),
                      static_cast<double>(seconds.size()) / static_cast<double>(rows.size()));
        seconds.push_back(runner.run({&row, 1}).seconds);
    }
    if (seconds.empty()) return;
    column.timing.medianSeconds = quantile(seconds, 0.5);
    column.timing.slowSeconds = quantile(seconds, 0.95);
}

}  // namespace

void measure(Column& column, const ParallelText& text, const MeasuringOptions& options,
             const std::function<void(RowCells)>& onCells, const Progress& progress) {
    if (!column.system.problem.empty()) throw Error("{}", column.system.problem);
    // A short row, so that the load time is mostly that of loading.
    const std::vector<std::string> sample = text.sample(cpuWarmUpRows).sources;
    const std::span first(std::to_address(std::ranges::min_element(sample, {}, std::ranges::size)), 1);
    // Untimed, since it may prepare the model, and it starts libraries that later columns would find ready.
    progress.step("Loading " + column.label, 0);
    Runner(column.system, progress.as("Preparing " + column.label)).run(first);

    const Engine::Pause pause = options.others != nullptr ? options.others->pause() : nullptr;
    const Stopwatch loading;
    std::optional<Runner> runner(std::in_place, column.system, progress);
    const bool isOnGpu = !runner->run(first).used.cards.empty();
    column.timing.loadSeconds = loading.seconds();

    progress.step("Warming up " + column.label, 0);
    runner->run(isOnGpu ? text.sample(gpuWarmUpRows).sources : sample);
    timeAllRows(*runner, column, text, onCells, progress);
    timeSingleRows(*runner, column, text.sample(options.singles).sources, progress);
    for (int run = 0; run < options.repeats; ++run) {
        progress.step(fmt::format("Timing {} again", column.label),
                      static_cast<double>(run) / options.repeats);
        column.timing.repeats.push_back(runner->run(sample).seconds);
    }
    // What it gives back is its own, whatever else the program has taken meanwhile.
    const std::uint64_t loaded = residentMemory();
    runner.reset();
    column.timing.memoryBytes = loaded - std::min(loaded, residentMemory());
}

}  // namespace dragoman
