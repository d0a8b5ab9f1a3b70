// How many tokens a second the host can feed a GPU that takes no time: instant-gpu MODEL TO TEXT THREADS
//
// The text is first translated on the CPU, which notes each search's final record. The timed runs get those
// records back after the same number of steps, so that the checks and retries are the real ones.

#include <cstring>
#include <ctime>
#include <iostream>

#include "engine/api/engine.h"
#include "engine/devices/self_test.h"
#include "engine/support/json_file.h"
#include "engine/support/stopwatch.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/host_backend.h"
#include "kernels/packing.h"
#include "kernels/search/search_view.h"
#include "platform/files.h"

namespace dragoman {
namespace {

struct Answer {
    std::vector<RecordUnit> record;
    int steps = 0;
};

struct Answers {
    std::mutex mutex;
    std::unordered_map<std::string, Answer> byRequest;
    bool isComplete = false;
};

std::string requestOf(const SearchRecord& record) {
    const auto* start = reinterpret_cast<const char*>(&record);
    return fmt::format("{} {} {} ", record.beam, record.maxTokens, record.forced.count) +
           std::string(start + sizeof record, start + record.shortlist.first * sizeof(RecordUnit));
}

class InstantBackend final : public HostBackend {
public:
    InstantBackend(Answers& answers, const BatchLimits& limits) : answers_(answers), limits_(limits) {}

    std::string description() const override { return "instant"; }
    BatchLimits batchLimits() const override { return answers_.isComplete ? limits_ : BatchLimits(); }
    std::vector<std::unique_ptr<Backend>> lanes() const override {
        std::vector<std::unique_ptr<Backend>> both(2);
        for (auto& lane : both) lane = std::make_unique<InstantBackend>(answers_, limits_);
        return both;
    }

    void embed(const EmbedOp& op) override { compute(&Backend::embed, op); }
    void normalize(const NormOp& op) override { compute(&Backend::normalize, op); }
    void linear(const LinearOp& op) override { compute(&Backend::linear, op); }
    void writeKvCache(const KvCacheWriteOp& op) override { compute(&Backend::writeKvCache, op); }
    void attend(const AttendOp& op) override { compute(&Backend::attend, op); }
    void recur(const RecurOp& op) override { compute(&Backend::recur, op); }

    void predict(const PredictOp& op) override {
        if (answers_.isComplete) return;
        if (!panels_) panels_ = panelsOf(op.projection.weights);
        cpu_->predict({op.input,
                       {panels_, op.projection.bias},
                       nullptr,
                       op.constraints,
                       op.best,
                       op.results,
                       op.weightRows});
    }

    void openSearches(const SearchOp& op) override {
        if (!answers_.isComplete) return HostBackend::openSearches(op);
        for (const int start : op.starts)
            running_[start] = &answers_.byRequest.at(requestOf(SearchView(op, start).record));
    }

    Index planSearches(const SearchOp& op) override {
        return answers_.isComplete ? op.rows.size() : HostBackend::planSearches(op);
    }

    void advanceSearches(const SearchOp& op) override {
        if (!answers_.isComplete) HostBackend::advanceSearches(op);
        for (std::size_t i = 0; i < op.starts.size() && op.starts[i] >= 0; ++i) {
            SearchRecord& record = SearchView(op, op.starts[i]).record;
            answers_.isComplete ? replayStep(record, op.starts[i]) : noteStep(record, op.starts[i]);
            op.statuses[i] = record.status;
        }
    }

    void closeSearches(const SearchOp& /*op*/) override {}

private:
    template <class Op>
    void compute(void (Backend::*member)(const Op&), const Op& op) {
        if (!answers_.isComplete) (*cpu_.*member)(op);
    }

    /// A GPU is given the output layer only in rows.
    Tensor panelsOf(const Tensor& rows) {
        const Tensor panels = allocate({Format::Int8Panels, rows.rows, rows.columns});
        std::vector<float> values(rows.columns);
        for (Index row = 0; row < rows.rows; ++row) {
            unpackRow(rows, rows.data<std::byte>(), row, values.data());
            packRows(panels, row, values, panels.data<std::byte>());
        }
        return panels;
    }

    void noteStep(const SearchRecord& record, int start) {
        ++steps_[start];
        if (record.status.state == SearchState::Running) return;
        const auto* units = reinterpret_cast<const RecordUnit*>(&record);
        const std::lock_guard lock(answers_.mutex);
        answers_.byRequest[requestOf(record)] = {{units, units + record.status.usedUnits},
                                                 std::exchange(steps_[start], 0)};
    }

    void replayStep(SearchRecord& record, int start) {
        if (record.status.state != SearchState::Running) return;
        const Answer& answer = *running_[start];
        record.status.rows = record.beam;
        if (++record.length == answer.steps)
            std::ranges::copy(answer.record, reinterpret_cast<RecordUnit*>(&record));
    }

    Answers& answers_;
    BatchLimits limits_;
    std::unique_ptr<Backend> cpu_ = makeCpuBackend({.threads = 1});
    Tensor panels_;
    // By the start of a record.
    std::unordered_map<int, int> steps_;
    std::unordered_map<int, const Answer*> running_;
};

class InstantPlugin final : public GpuPlugin {
public:
    GpuSurvey survey() const override {
        return {.cards = {{.name = "instant", .memoryBytes = 80'000'000'000}}};
    }
    std::unique_ptr<Backend> open(const GpuCard& /*card*/) const override {
        return std::make_unique<InstantBackend>(answers, limits_);
    }

    mutable Answers answers;

private:
    static BatchLimits limitsOfARealOne() {
        Gpus emulated(EMULATED_PLUGINS "/libemulated_plugin.so");
        return emulated.open(emulated.survey().cards.at(0))->batchLimits();
    }

    BatchLimits limits_ = limitsOfARealOne();
};

}  // namespace
}  // namespace dragoman

int main(int count, char** words) try {
    using namespace dragoman;
    if (count != 5) throw Error("it takes four arguments");
    const InstantPlugin plugin;
    const ModelRequest request{.folder = words[1],
                               .cacheFolder = Folders::fromEnvironment().cache,
                               .direction = {"en", words[2]},
                               .device = {DeviceChoice::Kind::Gpu},
                               .gpus = std::make_shared<Gpus>(plugin),
                               .gpuPrecision = Precision::Int8};
    Verdicts(request.cacheFolder, request.gpus->setupOf(plugin.survey().cards[0])).findOrReach({}, [] {
        return "";
    });
    const std::string text = readFile(words[3], 1 << 24);
    const Job job{.options = {.threads = std::stoi(words[4]), .lineBreaks = LineBreaks::Keep},
                  .useCache = false};
    const std::int64_t tokens = Engine().load({request}).translate(text, job).report.targetTokens;
    plugin.answers.isComplete = true;

    Engine engine;
    const Translator translator = engine.load({request});
    for (int round = 0; round < 9; ++round) {
        const std::clock_t before = std::clock();
        const Stopwatch stopwatch;
        if (translator.translate(text, job).report.targetTokens != tokens) throw Error("the answers differ");
        std::cout << Json{{"tokens", tokens},
                          {"seconds", stopwatch.seconds()},
                          {"processor_seconds", static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC}}
                  << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
