#pragma once

#include <QCoreApplication>
#include <atomic>

#include "engine/document_jobs/document_files.h"
#include "engine/document_jobs/document_translation.h"
#include "engine/document_jobs/finished_documents.h"
#include "engine/document_jobs/recall.h"
#include "engine/support/progress.h"

namespace dragoman::gui {

/// One file on its way to a result. Its methods are slow, and run on one other thread at a time.
class DocumentTask {
    Q_DECLARE_TR_FUNCTIONS(DocumentTask)

public:
    DocumentTask(fs::path source, DocumentChoice choice)
        : record_{.source = std::move(source), .choice = std::move(choice)} {}
    /// One that was finished before a restart.
    explicit DocumentTask(FinishedDocuments::Entry record) : record_(std::move(record)) {}

    const fs::path& source() const { return record_.source; }
    const DocumentChoice& choice() const { return record_.choice; }
    /// These are there once translate() has returned.
    const fs::path& result() const { return record_.result; }
    DocumentTranslation& translation() { return *translation_; }

    /// Of the memory that its corrections go to.
    Direction directionInMemory() const {
        return dragoman::directionInMemory(translation_->direction(), choice().direction);
    }
    /// How its words are new, changed and reused. Blank if nearly all are new.
    const QString& revision() const { return revision_; }
    /// After a restart, translation() is there only once reopen() has returned.
    bool needsReopening() const { return !isOpen_; }
    void reopen(const FinishedDocuments& finished);
    /// Stores it as it is now, with what the list shows of it.
    void keepIn(const FinishedDocuments& finished, const FinishedDocuments::Entry& shown);
    /// Whether the result that is there is one that the window wrote for this project, and holds no work that
    /// the memory lacks.
    bool isResultOurs(const FinishedDocuments& finished) const;

    /// Reads the file, unless that has been done.
    const Document& open(const Progress& progress);
    /// Goes on where it was stopped, writes the result, and lets go of the file. Returns what the user should
    /// know. A result that it replaces is kept as a copy, unless that is ours.
    std::vector<std::string> translate(const DocumentSetup& setup, Replacing replacing,
                                       const Progress& progress);
    /// Comes before each rewrite(), on any thread. Of those that wait, only the last need write.
    void planRewrite() { ++plannedRewrites_; }
    /// Writes the result again, with the corrections so far. Throws if the source has changed, and throws
    /// ResultExists if the result has, unless it may be replaced. Returns what the user should know.
    QString rewrite(Replacing replacing);
    /// A review keeps the pages of a PDF, which OCR may take long to read again. Any thread may let go of
    /// them.
    void dropPages() { pages_.store(nullptr); }
    /// Forgets all but which file it is.
    void reset();

private:
    DocumentOptions options() const {
        return {.language = choice().direction.from,
                .pdfResult = choice().pdfResult,
                .pdfReader = record_.readerVersion};
    }
    std::shared_ptr<const Document> unchangedSource();
    WrittenDocument write(const Document& document, Replacing replacing, const std::stop_token& stop);

    FinishedDocuments::Entry record_;
    std::atomic<bool> isOpen_ = false;
    std::mutex storing_;  // guards the result's digest
    std::optional<Document> document_;
    std::atomic<std::shared_ptr<const Document>> pages_;
    std::optional<DocumentTranslation> translation_;
    QString revision_;
    std::size_t shrunk_ = 0;  // sentences, when it was last written
    std::string context_;     // what that was begun with
    /// Once the result is written. A pause may come too late to stop that, and yet keep it from being heard.
    std::optional<std::vector<std::string>> outcome_;
    std::atomic<int> plannedRewrites_ = 0;
};

}  // namespace dragoman::gui
