#pragma once

#include "engine/api/job.h"

namespace dragoman {

/// Typed text is worked on in groups of segments that start this small, so that it fills in from the top.
inline constexpr std::size_t firstTypedGroup = 8;

/// What a translator is, and where it is meant to run.
struct TranslatorInfo {
    std::string name;
    Direction direction;
    /// Differs between any two that could translate differently.
    std::string identity;
    /// Whether its translations come with an alignment.
    bool aligns = false;
    Precision precision = Precision::Int8;  // on the CPU
    DevicesUsed devices;
    std::vector<std::string> notices;  // why a GPU was passed over
    PromptAbilities abilities;
    std::string hosts;  // where the text goes, if it leaves this computer
};

/// What was measured of one model when it was prepared.
struct ModelFacts {
    struct LowRank {
        std::int64_t rank = 0;
        float margin = 0;
        double recall = 0;
    };

    std::string name;
    Direction direction;
    std::string format;
    std::uint64_t memoryBytes = 0;
    // How far a token's log-probability is from that of float32, on average: all in int8, and as it runs.
    std::optional<double> int8Error;  // not measured for a decoder-only model
    double error = 0;
    std::vector<std::string> float16Layers;
    bool needsFloat16KvCache = false;
    std::optional<LowRank> lowRank;  // its low-rank shortlist
    // As in Calibration.
    std::vector<int> alignmentHeads;
    double alignmentAccuracy = 0;
    std::string placeholder;
    double placeholdersCopied = 0;
    std::optional<double> usualScore;
    std::string calibrationSummary;
    int targetPieces = 0;
};

/// Whatever translates segments in one direction: a local or remote model, or a pivot of two. Any thread may
/// use it.
class SegmentTranslator {
public:
    SegmentTranslator() = default;
    SegmentTranslator(const SegmentTranslator&) = delete;
    SegmentTranslator& operator=(const SegmentTranslator&) = delete;
    virtual ~SegmentTranslator() = default;

    virtual TranslatorInfo info() const = 0;
    /// Of each of its models, in the order of their use.
    virtual std::vector<ModelFacts> facts() const = 0;
    /// Whether it can take a text at once, with room for a longer translation.
    virtual bool fits(std::string_view text) const = 0;
    /// Returns at once. A job with no segments only brings the models to their devices.
    virtual void start(Job job, JobListener listener) const = 0;

    // For the tokens of its hypotheses.
    virtual std::string pieceOf(std::int32_t token) const = 0;
    virtual TokenizedText spell(const Tokens& tokens) const = 0;
};

using SharedSegmentTranslator = std::shared_ptr<const SegmentTranslator>;

/// Translates into a third language with `first`, and from that with `onward`.
SharedSegmentTranslator pivotOf(SharedSegmentTranslator first, SharedSegmentTranslator onward);

/// Speculative decoding: `model` checks several tokens of the faster `drafter`'s translation at a step, and
/// gives what it would give alone. The drafts are also its provisional text.
SharedSegmentTranslator draftedBy(SharedSegmentTranslator model, SharedSegmentTranslator drafter);

}  // namespace dragoman
