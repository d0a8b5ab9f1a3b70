#pragma once

#include <optional>

#include "engine/network/profile.h"
#include "engine/service/model.h"
#include "engine/service/translation.h"
#include "engine/text/glossary.h"
#include "engine/text/numbers/number_style.h"

namespace dragoman {

using JobId = std::uint64_t;

/// Auto is greedy, and tries again with a beam and by clauses where the checks find fault.
enum class SearchMode { Auto, Greedy, Beam };

struct TranslationOptions {
    SearchMode search = SearchMode::Auto;
    int beam = 4;
    int alternatives = 0;
    /// Each line goes to the model whole: no splitting, checks or cache.
    bool raw = false;
    int threads = 0;
    int batch = 0;
    /// For benchmarks: above 0, every sentence gets exactly this many tokens.
    int fixedLength = 0;
    LineBreaks lineBreaks = LineBreaks::Rejoin;
    std::shared_ptr<const Glossary> glossary;
    /// Of the whole text that the sentences are from. A job that splits its own text finds it out.
    NumberStyle numberStyle;

    /// Whether the first search of a sentence is a beam.
    bool startsWithBeam() const { return search == SearchMode::Beam || alternatives > 0; }

    bool operator==(const TranslationOptions&) const = default;
};

struct JobReport {
    enum class Outcome { Done, Cancelled, Failed };

    Outcome outcome = Outcome::Done;
    std::string error;
    /// Why a GPU was not used, or not to the end. Later jobs repeat them, so none is lost with a cancelled
    /// one.
    std::vector<std::string> notices;
    // Where the models ran at the end.
    std::string device;
    DevicesUsed used;
    Precision precision = Precision::Int8;  // of the first
    std::uint64_t gpuMemoryBytes = 0;       // if the job asked for it
    double seconds = 0;
    // Of what the model worked on; sentences from the cache are not counted.
    Index sentences = 0;
    Index sourceTokens = 0;
    Index targetTokens = 0;
    Profile profile;  // of the work on the CPU

    /// Adds another job's time and counts.
    void add(const JobReport& other);
};

/// Called on the engine's threads, one call at a time. They must be quick, and must not throw.
struct JobListener {
    std::function<void(JobId, const std::vector<Segment>& spans)> onSplit;
    std::function<void(JobId, std::size_t index, const SharedTranslation& sentence)> onSentence;
    /// Always comes, once, and last.
    std::function<void(JobId, const JobReport& report)> onEnd;
    /// Optional: a further segment for a place that has come free in the batch. It gets the next index. Raw
    /// jobs and chains do not ask.
    std::function<std::optional<std::string>()> onRoom;
};

struct Job {
    /// Each kind overtakes those before it. A typed job also cancels earlier typed jobs.
    enum class Kind { Background, Served, Typed };

    ModelChain model;
    std::string text;
    TranslationOptions options;
    Kind kind = Kind::Background;
    /// With `options.raw`: one translation for each line, to be scored instead of searched for.
    std::optional<std::vector<std::string>> targets;
    /// How errors name the text, and the number of its first line.
    std::string origin = "the text";
    std::size_t firstLine = 1;
    /// The text is a segment of an earlier job, and is not split again.
    bool isOneSegment = false;
    /// If there are any, the text has been split already.
    std::vector<Segment> segments;
    /// Off for fair timing. Raw jobs never use the cache.
    bool useCache = true;
    bool measuresGpuMemory = false;
    JobListener listener;
};

}  // namespace dragoman
