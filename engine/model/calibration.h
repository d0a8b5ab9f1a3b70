#pragma once

#include <optional>

#include "engine/quality/placeholder_styles.h"
#include "engine/support/progress.h"

namespace dragoman {

class Model;

/// What the text layer learns of a model in one direction, by having it translate the sentences of
/// resources/calibration.
struct Calibration {
    /// The cross-attention heads that align best. None if even those align poorly.
    std::vector<int> heads;
    /// The share of copied names and numbers that those heads trace to their source.
    double alignmentAccuracy = 0;
    PlaceholderStyle placeholder = placeholderStyles.front();
    double placeholdersCopied = 0;
    /// The median of a sentence's mean log-probability. Absent if the language has no calibration sentences.
    std::optional<double> usualScore;
    /// The same for strings of a word or two, of which models are less sure.
    double usualShortScore = 0;
    /// What a beam adds to a sentence's mean log-probability, on average.
    double beamGain = 0;
    /// Nine in ten words of a sound translation have more support in the source than this.
    double minSupport = 0;

    bool aligns() const { return !heads.empty(); }
    /// Whether it is worth a beam on a whole sentence that has no fault, only a low score.
    bool gainsByBeam() const;
    /// How far a total log-probability is below the usual for its length. From 1 on, it is flagged.
    double doubtOf(double total, double tokens) const;
    /// Sentences for people about what this means.
    std::string summary() const;
};

/// Reads it from the model's cache, first measuring it if that has not been done. `usual` may give that
/// of another direction, to take from it what does not depend on the languages.
Calibration loadCalibration(const Model& model, int threads, const Progress& progress,
                            const std::function<Calibration()>& usual = {});

}  // namespace dragoman
