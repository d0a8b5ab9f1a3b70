#pragma once

#include <filesystem>
#include <span>

#include "engine/documents/encoded_text.h"

namespace dragoman {

class Package;
class Pass;

/// A kind of document. It has one of the two filters, unless it has fixed pages.
struct DocumentFormat {
    std::string_view name;
    std::string_view title;       // with its article
    std::string_view extensions;  // with spaces between them, the usual one first
    std::string (*filterText)(std::string_view text, Pass& pass) = nullptr;
    Declaration declaration = Declaration::None;
    void (*filterPackage)(Package& package, Pass& pass) = nullptr;

    bool isText() const { return filterText != nullptr; }
    bool hasFixedPages() const { return name == "pdf" || name == "picture"; }
    /// With its dot.
    std::string extension() const { return "." + std::string(extensions.substr(0, extensions.find(' '))); }
};

std::span<const DocumentFormat> formats();
/// Throws if there is none.
const DocumentFormat& formatNamed(std::string_view name);
/// Null if the name says nothing.
const DocumentFormat* formatByExtension(const std::filesystem::path& file);

/// Such as that of a DOC or an RTF file, which is refused with advice and not passed over.
bool isOldOfficeName(const std::filesystem::path& file);

/// Whether the start of a file is that of an archive, a PDF, a picture or an old Office file.
bool isBinaryDocument(std::string_view start);

/// By the content, and among kinds of text by what the file is `said` to be, which may be null. Throws if the
/// two disagree, or it is nothing that can be translated.
const DocumentFormat& detectFormat(std::string_view bytes, const DocumentFormat* said);

}  // namespace dragoman
