#pragma once

#include <vector>

#include "engine/documents/formats.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {

inline constexpr std::size_t maxDocumentsInFolder = 10'000;

struct FolderContents {
    std::vector<fs::path> documents;
    /// Tells of the files that were left out, if that could surprise.
    std::string notice;
};

/// The files in a folder and below it whose names say that they are documents, in order. Hidden files, lock
/// files and the results of others are left out: those for `to`, or for any language with a code of two
/// letters.
FolderContents documentsIn(const fs::path& folder, const std::string& to = {});

/// NAME.<to>.<ext>, beside the source.
fs::path resultBeside(const fs::path& source, const std::string& to, const DocumentFormat& resultFormat);

/// What a PDF is to become, by the name of its result. Blank if that does not say.
std::string pdfResultNamed(const fs::path& result);
/// Throws BadInput if a name says that a result is what it is not.
void requireFittingName(const fs::path& result, const DocumentFormat& format);

class ResultExists : public FileError {
    using FileError::FileError;
};

enum class Replacing { Refused, Allowed };

/// Throws if the result is the source, cannot be written, or has content that may not be replaced.
void requireWritable(const fs::path& result, const fs::path& source, Replacing replacing);
/// Checks that again, and then writes the whole file or nothing. It is as private as the source.
void saveResult(const fs::path& result, std::string_view bytes, const fs::path& source, Replacing replacing);

/// Copies a result that a person may have worked on to NAME.backup.<ext>, and returns that path.
fs::path keepCopyOf(const fs::path& result);

}  // namespace dragoman
