#include "engine/compare/runner.h"

#include "engine/support/stopwatch.h"

namespace dragoman {
namespace {

constexpr auto lookInterval = std::chrono::milliseconds(100);

struct SplitRow {
    std::vector<Segment> spans;
    std::size_t first = 0;  // of the job's segments
    std::size_t done = 0;
};

}  // namespace

Runner::Runner(const System& system, const Progress& progress)
    : options_(system.options), stop_(progress.stop), translator_(engine_.load(system.models, progress)) {
    options_.lineBreaks = LineBreaks::Keep;
}

JobReport Runner::run(std::span<const std::string> rows, const OnRow& onRow,
                      const std::function<void()>& onLook) {
    const Stopwatch stopwatch;
    Job job{.options = options_, .useCache = false, .measuresGpuMemory = onRow != nullptr, .stop = stop_};
    std::vector<SplitRow> split;
    std::vector<std::size_t> rowOf;  // by segment
    for (const std::string& row : rows) {
        split.push_back({translator_.split(row, job), job.segments.size()});
        job.add(row, split.back().spans);
        rowOf.resize(job.segments.size(), split.size() - 1);
    }
    std::vector<Translation> parts(rowOf.size());
    const auto giveIfDone = [&](std::size_t row) {
        const auto& [spans, first, done] = split[row];
        if (onRow && done == spans.size())
            onRow(row, combine(rows[row], spans, std::span(parts).subspan(first, done)));
    };
    JobHandle handle = translator_.submit(std::move(job));
    for (std::size_t row = 0; row < rows.size(); ++row) giveIfDone(row);
    double seconds = 0;
    for (bool hasEnded = false; !hasEnded;) {
        hasEnded = handle.waitFor(lookInterval);
        seconds = stopwatch.seconds();
        for (const auto& [index, each] : handle.takeFinished()) {
            parts[index] = {each->text, each->hypothesis, each->flags};
            ++split[rowOf[index]].done;
            giveIfDone(rowOf[index]);
        }
        if (onLook) onLook();
    }
    JobReport report = handle.wait();
    report.seconds = seconds;
    return report;
}

}  // namespace dragoman
