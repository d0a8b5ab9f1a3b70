#pragma once

#include "engine/api/job.h"
#include "engine/api/routing.h"
#include "engine/bitext/parallel_text.h"
#include "engine/metrics/significance.h"

namespace dragoman {

inline constexpr std::size_t maxSystems = 4;
/// Two runs of one system differ by about this factor.
inline constexpr double sameSpeed = 1.1;

/// A model, or a chain of two, with its precision, its search, and a device that is not left to choice.
struct System {
    std::string name;
    std::vector<ModelRequest> models;
    TranslationOptions options;
    std::string problem;  // if it is known already that it cannot run

    bool isRemote() const { return !models.empty() && models.front().connection.isRemote(); }
    /// Such as "CPU", "int8" and "beam 4", as they were asked for.
    std::array<std::string, 3> settings() const;

    bool operator==(const System&) const = default;
};

struct Confidence {
    TextSpan span;
    float probability = 1;
};

/// One system's translation of one row.
struct Cell {
    std::string text;
    Flags flags;
    double score = 0;  // the mean log-probability of its tokens
    // The rest comes when the column has been timed.
    std::vector<Confidence> confidence;  // of each token that can be found in the text
    std::vector<TextSpan> differing;
    std::optional<double> chrf;
    std::optional<double> bleu;
};

struct Timing {
    double loadSeconds = 0;  // from opening the prepared model until a first row is out
    double seconds = 0;      // of all rows, in batches
    // Of a sample of rows, one at a time. 0 if that was not measured.
    double medianSeconds = 0;
    double slowSeconds = 0;   // the 95th percentile
    std::int64_t tokens = 0;  // that the model wrote
    std::int64_t words = 0;   // of the source, and so the same for every system
    std::uint64_t memoryBytes = 0;
    std::uint64_t gpuMemoryBytes = 0;

    /// Of each of several runs of one sample, which is the same for every system.
    std::vector<double> repeats;

    double wordsPerSecond() const { return static_cast<double>(words) / seconds; }
    double tokensPerSecond() const { return static_cast<double>(tokens) / seconds; }
};

struct Quality {
    double chrf = 0;
    double bleu = 0;
    // How far the column with the best chrF is ahead.
    Gap chrfGap;
    Gap bleuGap;
};

struct Column {
    enum class Stage { Waiting, Running, Done, Stopped, Failed };

    System system;
    std::string label;  // unique in its comparison
    Stage stage = Stage::Waiting;
    std::string error;
    std::vector<std::string> notices;
    std::vector<std::optional<Cell>> cells;
    // These hold once it is done.
    std::string device;
    bool ranOnGpu = false;
    Precision precision = Precision::Int8;
    Timing timing;
    std::optional<Quality> quality;

    bool isDone() const { return stage == Stage::Done; }
    std::size_t flaggedRows() const;
};

/// How the finished columns differ in one row.
struct RowSummary {
    double difference = 0;  // from 0, for the same text, to 1
    double scoreGap = 0;    // in chrF, or without references in the models' own scores
};

struct Comparison {
    Comparison() = default;
    /// With no results yet.
    Comparison(ParallelText given, const std::vector<System>& systems);

    std::shared_ptr<const ParallelText> text = std::make_shared<ParallelText>();
    std::vector<Column> columns;
    std::vector<RowSummary> rows;
    std::vector<std::string> doubts;  // about the text

    // Among the finished columns; null if there is none.
    const Column* fastest() const;
    const Column* best() const;

    /// How many times as long as the fastest a finished column took.
    double slownessOf(const Column& column) const {
        return column.timing.seconds / fastest()->timing.seconds;
    }
    /// Whether one finished column beat another by a margin that matters, and in every one of the repeated
    /// runs.
    static bool isSurelyFaster(const Column& one, const Column& other);
    /// Whether it has a quality, and no other column is both as good and as fast.
    bool isBestTradeOff(const Column& column) const;
    std::size_t finishedColumns() const;
    std::size_t differingRows() const;
};

/// Those of the routes whose models are usable, in their order.
std::vector<System> systemsFor(const std::vector<Route>& routes, const TranslationOptions& options,
                               const std::function<ModelRequest(const InstalledModel&)>& requestFor);

/// Each system's name, with those settings in which it differs from its namesakes.
std::vector<std::string> labelsFor(const std::vector<System>& systems);

}  // namespace dragoman
