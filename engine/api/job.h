#pragma once

#include <chrono>
#include <exception>
#include <map>

#include "engine/api/options.h"
#include "engine/api/translation.h"
#include "engine/support/progress.h"
#include "engine/types/profile.h"

namespace dragoman {

/// What a model translates at once: a sentence, or a part of a long one.
struct SegmentInput {
    std::string text;
    /// The text before it. Translator::submit() sets it, unless the job is an excerpt.
    std::string context;
    /// If there are any, they take the place of the job's glossary.
    std::vector<Term> terms;
    /// In a raw job: a translation to score instead of searching for one.
    std::optional<std::string> target;
    std::string prefix;        // in a raw job: what the translation is to start with
    std::size_t position = 0;  // among the segments of its text; Translator::submit() sets it
    std::string draft;         // another model's translation, which may make the search faster
    bool startsText = false;   // those before it are of another text, and no context
    /// Unless the job is raw: a person's words, with which the translation must start. They may end within a
    /// word. Alternatives then differ in the next word, or in the end of that one.
    std::optional<std::string> typed;
};

/// Each overtakes those before it, at the next decoding step. The lower ones still get a share of the time.
enum class Priority { Document, LongRequest, Request, Typed };

struct Job {
    TranslationOptions options;
    /// A large Request counts as a LongRequest.
    Priority priority = Priority::Document;
    std::vector<SegmentInput> segments;
    /// The segments are a part of a text, whose number style the options hold.
    bool isExcerpt = false;
    /// How errors name the text, and the number of its first line.
    std::string origin = "the text";
    std::size_t firstLine = 1;
    /// Off for fair timing. Raw jobs never use the cache.
    bool useCache = true;
    bool measuresGpuMemory = false;
    std::stop_token stop;  // cancels it
    /// For a text that comes in parts: its last segments so far.
    std::vector<std::string> earlier;
    /// Whether a slow model is to tell what it has of a segment so far.
    bool wantsProvisional = false;

    /// Whether a step has time for rows that may be wasted, if so many segments are searched.
    bool gainsByDrafts(std::size_t searched) const;
    /// As a text of their own.
    void add(std::string_view text, std::span<const Segment> spans);
    std::shared_ptr<const Glossary> glossaryOf(const SegmentInput& segment,
                                               const std::string& language) const;
};

struct JobReport {
    /// Why a GPU was not used, or not to the end. Later jobs repeat them, so none is lost with a cancelled
    /// one.
    std::vector<std::string> notices;
    // Where the models ran at the end.
    std::string device;
    DevicesUsed used;
    Precision precision = Precision::Int8;  // of the first
    std::uint64_t gpuMemoryBytes = 0;       // if the job asked for it
    double seconds = 0;                     // from the start of its first segment
    // Of what the model worked on; sentences from the cache are not counted.
    std::int64_t sentences = 0;
    std::int64_t sourceTokens = 0;
    std::int64_t targetTokens = 0;
    Profile profile;  // on a GPU, only its steps

    /// Adds a later job's time, counts and notices, and takes its devices.
    void add(const JobReport& later);
};

/// Where a job's results go. All are called on the engine's threads, must be quick, and must not throw.
struct JobListener {
    /// Several calls may run at once.
    std::function<void(std::size_t index, SharedTranslation translation)> onSegment;
    /// Always comes, once, and last. `failure` is null if every segment is done.
    std::function<void(JobReport report, std::exception_ptr failure)> onEnd;
    /// Optional: unchecked text to show until the segment is done. After a cancellation one may come late.
    std::function<void(std::size_t index, std::string text)> onProvisional;
};

/// A job that has been submitted. Destroying the handle cancels it. Any thread may use it.
class JobHandle {
public:
    using Finished = std::vector<std::pair<std::size_t, SharedTranslation>>;

    /// `start` is given the job, with the handle's own stop token, and where its results go.
    JobHandle(Job job, const std::function<void(Job, JobListener)>& start);
    JobHandle(JobHandle&&) noexcept = default;
    ~JobHandle();

    /// The segments that have been done since the last call, by index, in any order.
    Finished takeFinished();
    /// The newest provisional text of each segment that has had any since the last call.
    std::map<std::size_t, std::string> takeProvisional();
    /// Whether it has ended.
    bool waitFor(std::chrono::milliseconds time) const;
    /// Throws what made it fail, or Cancelled.
    JobReport wait() const;
    void cancel();

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace dragoman
