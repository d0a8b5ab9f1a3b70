#pragma once

#include <set>
#include <string_view>

namespace dragoman {

/// A reason to doubt a translation.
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
    Untranslated
};

using Flags = std::set<Flag>;

/// The stable name that programs see.
std::string_view nameOf(Flag flag);
/// A sentence for people.
std::string_view explanationOf(Flag flag);

}  // namespace dragoman
