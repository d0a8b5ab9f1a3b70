#pragma once

#include <filesystem>

#include "engine/checkpoints/hints.h"
#include "engine/numbers/number_style.h"
#include "engine/quality/glossary.h"
#include "engine/segmentation/segments.h"
#include "engine/types/connection.h"
#include "engine/types/device_choice.h"
#include "engine/types/precision.h"
#include "engine/types/prompt_extras.h"

namespace dragoman {

/// Which model to load, and how.
struct ModelRequest {
    std::filesystem::path folder;  // or a model's file
    std::filesystem::path cacheFolder;
    Direction direction;                    // the nearest that the model has is taken
    Precision precision = Precision::Int8;  // on the CPU
    bool exact = false;                     // no shortcuts in the search
    int threads = 0;                        // for preparing
    bool onlyRaw = false;                   // it will get no job that needs its calibration
    DeviceChoice device;
    std::shared_ptr<Gpus> gpus = gpusOfThisComputer();
    /// Int8 or Float16: what a GPU has where the CPU has int8. Left open, it is float16 if that fits the
    /// card.
    std::optional<Precision> gpuPrecision;

    /// For a model that is read where it lies. All who load one at the same time must give the same.
    Hints hints;
    /// For a remote model, whose server settles all but the direction.
    Connection connection;

    Precision precisionOnGpu() const {
        return precision == Precision::Int8 ? gpuPrecision.value_or(Precision::Float16) : precision;
    }

    bool operator==(const ModelRequest&) const = default;
};

/// Auto is greedy, and tries again with a beam and by clauses where the checks find fault.
enum class SearchMode { Auto, Greedy, Beam };

/// What only a raw job heeds.
struct RawOptions {
    // In tokens. Without a maximum, the length of the source gives one.
    int minLength = 0;
    int maxLength = 0;
    /// Above 0, a translation has at most so many tokens for each of the source's, and five more.
    double maxLengthRatio = 0;
    /// The unknown token becomes the word of the source that it draws on most. The model must be calibrated.
    bool replacesUnknown = false;

    bool operator==(const RawOptions&) const = default;
};

inline constexpr int maxContextSentences = 20;
inline constexpr int maxAlternatives = 10;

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
    /// Of the whole text that the segments are from. It is found out unless the job is an excerpt.
    NumberStyle numberStyle;
    RawOptions whenRaw;
    // For a model that has the ability, and not in a raw job.
    std::optional<int> context;  // how many sentences before a segment it is told
    Formality formality = Formality::Any;

    /// Whether the first search of a sentence is a beam.
    bool startsWithBeam() const { return search == SearchMode::Beam || alternatives > 0; }

    bool needsAttention() const { return !raw || whenRaw.replacesUnknown; }

    bool operator==(const TranslationOptions&) const = default;
};

/// All but its own text and context that can change a segment's translation. Every cache and store of results
/// is keyed by it.
std::string cacheKeyOf(const std::string& modelIdentity, const TranslationOptions& options);

}  // namespace dragoman
