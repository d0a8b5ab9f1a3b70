#include "engine/document_jobs/finished_documents.h"

#include "engine/support/json_file.h"
#include "platform/files.h"

namespace dragoman {
namespace {

// Paths have columns of their own, since they need not be UTF-8.
constexpr Database::Schema documentsSchema{
    0x44724644, 1,
    "CREATE TABLE documents (result TEXT NOT NULL UNIQUE, "
    "source TEXT NOT NULL, about TEXT NOT NULL, snapshot BLOB NOT NULL)"};

}  // namespace

std::vector<FinishedDocuments::Entry> FinishedDocuments::list() const {
    if (!fs::exists(file_)) return {};
    std::vector<Entry> entries;
    for (const Database::Row& row :
         Database(file_, documentsSchema)
             .query("SELECT source, result, about FROM documents ORDER BY rowid")) {
        const JsonFile about(file_, parseJsonObject(row[2], file_));
        const auto text = [&](const char* key) { return about.get<std::string>(key); };
        entries.push_back({row[0],
                           row[1],
                           {{text("from"), text("to")},
                            text("model"),
                            text("pdf_result"),
                            about.get<bool>("bilingual"),
                            about.get<std::string>("project", ""),
                            about.get<std::string>("output_folder", "")},
                           text("source_digest"),
                           text("result_digest"),
                           text("languages"),
                           about.get<std::vector<std::string>>("notices"),
                           about.get<std::size_t>("flagged"),
                           static_cast<PdfReaderVersion>(std::clamp(
                               about.get("reader", 1), 1, static_cast<int>(PdfReaderVersion::Newest))),
                           about.get<std::size_t>("confirmed", 0),
                           about.get<std::size_t>("sentences", 0),
                           about.get<std::string>("revision", "")});
    }
    return entries;
}

void FinishedDocuments::put(const Entry& entry, std::string_view snapshot) const {
    const Json about{{"from", entry.choice.direction.from},
                     {"to", entry.choice.direction.to},
                     {"model", entry.choice.model},
                     {"pdf_result", entry.choice.pdfResult},
                     {"bilingual", entry.choice.isBilingual},
                     {"source_digest", entry.sourceDigest},
                     {"result_digest", entry.resultDigest},
                     {"languages", entry.languages},
                     {"notices", entry.notices},
                     {"flagged", entry.flagged},
                     {"reader", entry.readerVersion},
                     {"project", entry.choice.project},
                     {"output_folder", entry.choice.outputFolder},
                     {"confirmed", entry.confirmed},
                     {"sentences", entry.sentences},
                     {"revision", entry.revision}};
    Database database(file_, documentsSchema);
    database.transact([&] {
        database.query(
            "INSERT INTO documents VALUES (?1, ?2, ?3, CAST(?4 AS BLOB)) ON CONFLICT (result) DO UPDATE "
            "SET source = ?2, about = ?3, snapshot = CAST(?4 AS BLOB)",
            {entry.result.native(), entry.source.native(), jsonText(about), snapshot});
        database.query(
            fmt::format("DELETE FROM documents WHERE rowid <= (SELECT rowid FROM documents ORDER BY rowid "
                        "DESC LIMIT 1 OFFSET {})",
                        maxEntries));
    });
}

std::string FinishedDocuments::snapshotOf(const fs::path& result) const {
    if (!fs::exists(file_)) return {};
    return Database(file_, documentsSchema)
        .find("SELECT snapshot FROM documents WHERE result = ?", {result.native()})
        .value_or("");
}

std::string FinishedDocuments::snapshotOfEarlier(const fs::path& source, const DocumentChoice& choice) const {
    // A revision keeps the name, or gets an ending such as "-v2".
    const std::string name = source.stem();
    std::pair<std::size_t, int> best;
    fs::path result;
    for (const Entry& entry : list()) {
        const std::string other = entry.source.stem();
        const auto shared = static_cast<std::size_t>(std::ranges::mismatch(name, other).in1 - name.begin());
        const std::pair rank(shared, (entry.source == source ? 1 : 0) +
                                         (entry.source.filename() == source.filename() ? 1 : 0));
        if (entry.choice.project != choice.project || entry.choice.direction.to != choice.direction.to ||
            2 * shared < std::min(name.size(), other.size()) || rank < best)
            continue;
        best = rank;
        result = entry.result;
    }
    return result.empty() ? "" : snapshotOf(result);
}

void FinishedDocuments::remove(const fs::path& result) const {
    if (fs::exists(file_))
        Database(file_, documentsSchema).query("DELETE FROM documents WHERE result = ?", {result.native()});
}

void FinishedDocuments::setAside() const noexcept {
    std::error_code stays;
    fs::rename(file_, fs::path(file_) += ".unreadable", stays);
}

void FinishedDocuments::clear() const {
    fs::remove(file_);
}

}  // namespace dragoman
