#pragma once

#include "engine/api/segment_translator.h"

namespace dragoman {

struct TranslatedText {
    std::vector<Segment> spans;  // if the job was a text
    std::vector<SharedTranslation> sentences;
    JobReport report;
};

/// A route that is loaded and ready for jobs. It is cheap to copy, keeps its models in memory, and must not
/// be used once its Engine is gone. Any thread may use it.
class Translator {
public:
    Translator() = default;
    explicit Translator(SharedSegmentTranslator model) : model_(std::move(model)), info_(model_->info()) {}

    explicit operator bool() const { return model_ != nullptr; }
    const SegmentTranslator& model() const { return *model_; }
    /// As the free draftedBy().
    Translator withDraftsOf(const Translator& drafter) const {
        return Translator(draftedBy(model_, drafter.model_));
    }
    const TranslatorInfo& info() const { return info_; }
    const Direction& direction() const { return info_.direction; }

    /// The segments of a text, for a job with these options, origin and stop token. It takes as long as the
    /// text is, on the caller's thread.
    std::vector<Segment> split(std::string_view text, const Job& job) const;
    /// What the model is told before a segment that follows on these.
    std::string contextAfter(std::span<const std::string_view> segments,
                             const TranslationOptions& options) const;
    /// Returns at once.
    JobHandle submit(Job job) const;
    /// The same for a caller that takes the results on the engine's threads.
    void start(Job job, JobListener listener) const;

    /// Submits, and waits for all.
    TranslatedText run(Job job) const;
    /// The same with the segments of a text.
    TranslatedText translate(std::string_view text, Job job = {}) const;

private:
    SharedSegmentTranslator model_;
    TranslatorInfo info_;
};

}  // namespace dragoman
