#pragma once

#include "engine/documents/pdf/reader_version.h"
#include "engine/language/languages.h"
#include "engine/storage/database.h"
#include "engine/support/folders.h"

namespace dragoman {

/// What was chosen when a file was added.
struct DocumentChoice {
    Direction direction;  // a blank source is detected
    std::string model;
    std::string pdfResult = "docx";
    bool isBilingual = false;
    std::string project;                 // its id
    std::filesystem::path outputFolder;  // blank: beside the source

    bool operator==(const DocumentChoice&) const = default;
};

/// The documents that the window has translated, and what it takes to review them after a restart.
class FinishedDocuments {
public:
    static constexpr int maxEntries = 200;

    struct Entry {
        std::filesystem::path source;
        std::filesystem::path result;
        DocumentChoice choice;
        std::string sourceDigest;
        std::string resultDigest;
        std::string languages;  // for people
        std::vector<std::string> notices;
        std::size_t flagged = 0;
        PdfReaderVersion readerVersion = PdfReaderVersion::Newest;
        std::size_t confirmed = 0;
        std::size_t sentences = 0;
        std::string revision;  // for people
    };

    /// Nothing is written before the first entry.
    explicit FinishedDocuments(const Folders& folders) : file_(folders.settings / "documents.sqlite") {}

    /// The oldest first.
    std::vector<Entry> list() const;
    /// It takes the place of an entry with the same result. Beyond the limit, the oldest are forgotten.
    void put(const Entry& entry, std::string_view snapshot) const;
    /// Blank if there is none.
    std::string snapshotOf(const std::filesystem::path& result) const;
    /// That of the document whose name is most like this one's, in the same project. Blank if none is much
    /// like it.
    std::string snapshotOfEarlier(const std::filesystem::path& source, const DocumentChoice& choice) const;
    void remove(const std::filesystem::path& result) const;
    void clear() const;
    /// Makes way for a new file, in place of a damaged one.
    void setAside() const noexcept;

private:
    std::filesystem::path file_;
};

}  // namespace dragoman
