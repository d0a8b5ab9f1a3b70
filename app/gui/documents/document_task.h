#pragma once

#include <QCoreApplication>
#include <atomic>

#include "engine/service/documents/document_files.h"
#include "engine/service/documents/document_translation.h"
#include "engine/support/progress.h"

namespace dragoman::gui {

/// What was chosen when a file was added.
struct DocumentChoice {
    Direction direction;  // a blank source is detected
    std::string model;
    std::string pdfResult = "docx";
    bool isBilingual = false;

    bool operator==(const DocumentChoice&) const = default;
};

/// One file on its way to a result. Its methods are slow, and run on one other thread at a time.
class DocumentTask {
    Q_DECLARE_TR_FUNCTIONS(DocumentTask)

public:
    DocumentTask(fs::path source, DocumentChoice choice)
        : source_(std::move(source)), choice_(std::move(choice)) {}

    const fs::path& source() const { return source_; }
    const DocumentChoice& choice() const { return choice_; }
    /// These are there once translate() has returned.
    const fs::path& result() const { return result_; }
    DocumentTranslation& translation() { return *translation_; }

    /// Reads the file, unless that has been done.
    const Document& open(const std::stop_token& stop);
    /// Goes on where it was stopped, writes the result, and lets go of the file. Returns what the user should
    /// know.
    std::vector<std::string> translate(Translator& translator, const DocumentSetup& setup,
                                       Replacing replacing, const Progress& progress);
    /// Comes before each rewrite(), on any thread. Of those that wait, only the last need write.
    void planRewrite() { ++plannedRewrites_; }
    /// Writes the result again, with the corrections so far. Throws if the source has changed, and throws
    /// ResultExists if the result has.
    void rewrite(Replacing replacing);
    /// Forgets all but which file it is.
    void reset();

private:
    DocumentOptions options() const {
        return {.language = choice_.direction.from, .pdfResult = choice_.pdfResult};
    }
    std::vector<std::string> write(const Document& document, Replacing replacing,
                                   const std::stop_token& stop);

    fs::path source_;
    DocumentChoice choice_;
    std::optional<Document> document_;
    std::optional<DocumentTranslation> translation_;
    std::string context_;  // what that was begun with
    /// Once the result is written. A pause may come too late to stop that, and yet keep it from being heard.
    std::optional<std::vector<std::string>> outcome_;
    std::atomic<int> plannedRewrites_ = 0;
    fs::path result_;
    std::string sourceDigest_;
    std::string resultDigest_;
};

}  // namespace dragoman::gui
