#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// A reason to doubt a translation. Stored sentences hold their numbers, so a new one goes last.
enum class Flag {
    CutOff,
    Empty,
    UnknownInSource,
    UnknownInTarget,
    WrongLanguage,
    LowConfidence,
    Omission,
    Repetition,
    Length,
    Number,
    ProtectedSpan,
    Glossary,
    Untranslated,
    Addition,
    UnsureReading,
    Shrunk
};

using Flags = std::set<Flag>;

/// The words that a flag is about. A side that has none is empty, and with both empty it is the whole
/// sentence.
struct FlagSpan {
    Flag flag = Flag::LowConfidence;
    TextSpan source;
    TextSpan target;

    bool operator==(const FlagSpan&) const = default;
};

using FlagSpans = std::vector<FlagSpan>;

/// The stable name that programs see.
std::string_view nameOf(Flag flag);
/// Their names, with commas between them.
std::string listOf(const Flags& flags);
/// A sentence for people.
std::string_view explanationOf(Flag flag);

}  // namespace dragoman
