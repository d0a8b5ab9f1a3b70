#pragma once

#include <functional>
#include <stop_token>

#include "engine/language/languages.h"
#include "engine/segmentation/layout.h"

namespace dragoman {

/// What becomes of the text between a segment and the one before it.
enum class Joint { Copy, Space, None };

/// What a model is given at once: a sentence, or a part of a long one. It may hold line breaks that wrapping
/// put there.
struct Segment : TextSpan {
    Joint joint = Joint::Copy;

    /// What a translation has in place of `gap`, the text before this segment.
    std::string_view joining(std::string_view gap) const {
        return joint == Joint::Copy ? gap : joint == Joint::Space ? " " : "";
    }
};

struct SplitOptions {
    Direction direction;
    LineBreaks lineBreaks = LineBreaks::Rejoin;
    /// Whether the model can take this much at once. What it cannot is split at clauses, then at words.
    std::function<bool(std::string_view)> fits;
    std::stop_token stop;  // the result is then incomplete
    /// Whether a number alone on a line is a segment. One in a cell of a row always is.
    bool takesBareNumbers = false;
};

/// The segments of valid UTF-8, in order and in linear time. Layout, emoji at either end of a sentence, and
/// stretches with neither a letter nor a number to rewrite lie between them.
std::vector<Segment> splitSegments(std::string_view text, const SplitOptions& options);

/// One segment, split at each clause that is long enough to stand alone. With no punctuation to go by, it
/// is split into short runs of words.
std::vector<Segment> splitClauses(std::string_view segment, const Direction& direction);

}  // namespace dragoman
