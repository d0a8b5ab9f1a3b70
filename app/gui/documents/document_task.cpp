#include "app/gui/documents/document_task.h"

#include "engine/library/checksum.h"
#include "engine/service/documents/sentence_store.h"

namespace dragoman::gui {

const Document& DocumentTask::open(const std::stop_token& stop) {
    if (!document_) {
        if (!outcome_) translation_.reset();
        document_ = Document::open(source_, options(), stop);
    }
    return *document_;
}

void DocumentTask::reset() {
    document_.reset();
    translation_.reset();
    outcome_.reset();
}

std::vector<std::string> DocumentTask::translate(Translator& translator, const DocumentSetup& setup,
                                                 Replacing replacing, const Progress& progress) {
    if (outcome_) {
        document_.reset();
        return *outcome_;
    }
    const Document& document = open(progress.stop);
    result_ = resultBeside(source_, setup.model.direction().to, document.resultFormat());
    requireWritable(result_, source_, replacing);
    // The settings or the glossary may have changed during a pause.
    const std::string context = SentenceStore::contextOf(setup.model, setup.options);
    if (std::exchange(context_, context) != context || !translation_)
        translation_.emplace(document, setup.model, progress.stop);
    std::vector<std::string> notices;
    Progress own = progress;
    own.onNotice = [&](const std::string& message) { notices.push_back(message); };
    std::ranges::copy(translation_->run(translator, setup, own).notices, std::back_inserter(notices));
    progress.step(tr("Writing").toStdString(), 1);
    std::ranges::copy(write(document, replacing, progress.stop), std::back_inserter(notices));
    sourceDigest_ = sha256OfBytes(document.bytes());
    document_.reset();
    outcome_ = notices;
    return notices;
}

std::vector<std::string> DocumentTask::write(const Document& document, Replacing replacing,
                                             const std::stop_token& stop) {
    using enum DocumentTranslation::Languages;
    WrittenDocument written = translation_->write(document, choice_.isBilingual ? Both : Target, stop);
    saveResult(result_, written.bytes, source_, replacing);
    resultDigest_ = sha256OfBytes(written.bytes);
    return std::move(written.notices);
}

void DocumentTask::rewrite(Replacing replacing) {
    if (--plannedRewrites_ > 0 && replacing == Replacing::Refused) return;
    const Document document = Document::open(source_, options());
    if (sha256OfBytes(document.bytes()) != sourceDigest_)
        throw FileError(source_.filename(), "{}",
                        tr("has changed since it was translated; add it again").toStdString());
    if (replacing == Replacing::Refused && fs::exists(result_) && sha256Of(result_, {}) != resultDigest_)
        throw ResultExists(result_.filename(), "{}", tr("was changed by another program").toStdString());
    write(document, Replacing::Allowed, {});
}

}  // namespace dragoman::gui
