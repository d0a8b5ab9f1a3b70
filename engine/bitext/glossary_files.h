#pragma once

#include "engine/language/languages.h"
#include "engine/quality/glossary.h"
#include "engine/support/folders.h"

namespace dragoman {

/// The terms of a CSV or TSV file: its first two columns, or those that a header names by their languages.
std::vector<Term> importTerms(const std::filesystem::path& file, const Direction& direction);
void exportTerms(const std::filesystem::path& file, const Direction& direction,
                 const std::vector<Term>& terms);

/// The user's own glossary for a pair of languages. Empty if there is none. Throws if it is damaged or from a
/// later release.
std::vector<Term> loadSavedTerms(const Folders& folders, const Direction& direction);
/// Changes when the file does, and is quick to get. Blank if there is none.
std::string stampOfSavedTerms(const Folders& folders, const Direction& direction);
/// A file that loadSavedTerms() refuses is first renamed, not lost.
void saveTerms(const Folders& folders, const Direction& direction, const std::vector<Term>& terms);

}  // namespace dragoman
