#pragma once

#include <filesystem>
#include <stop_token>

#include "engine/language/languages.h"

namespace dragoman {

inline constexpr std::size_t maxComparedRows = 100'000;
inline constexpr std::size_t maxComparedRowLength = 100'000;  // bytes

/// The rows of a comparison, each on one line. There is a reference for each source, or none at all.
struct ParallelText {
    Direction direction;
    std::vector<std::string> sources;
    std::vector<std::string> references;

    /// Throws if there is nothing to translate, or more than the limits allow.
    void requireUsable() const;
    /// Sentences on what looks like a mistake in the files, and would make the results mislead.
    std::vector<std::string> doubts() const;
    /// Up to `most` rows that have text, spread evenly.
    ParallelText sample(std::size_t maximum) const;
};

std::vector<std::string> linesOf(std::string_view text);
/// With wrapped lines rejoined.
std::vector<std::string> sentencesOf(std::string_view text, const Direction& direction,
                                     const std::stop_token& stop = {});

/// Whether its name says that it is TSV or TMX, which hold sources and references together.
bool holdsPairs(const std::filesystem::path& file);

/// A file of references: TSV, TMX, or else one a line, which leaves the sources empty. A blank side of
/// `direction` is filled in if the file names it.
ParallelText readReferences(const std::filesystem::path& file, const Direction& direction);

/// The references with these sources. Throws, with both counts or the first line that differs, unless they
/// belong together. Surplus blank lines at the end of either do not count.
ParallelText aligned(ParallelText references, const std::string& referencesName,
                     std::vector<std::string> sources, const std::string& sourcesName);

}  // namespace dragoman
