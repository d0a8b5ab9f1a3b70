#include "app/gui/documents/document_task.h"

#include "app/gui/parts/wording.h"
#include "engine/library/checksum.h"
#include "engine/storage/sentence_store.h"

namespace dragoman::gui {

namespace {

/// Sources from different folders may have the same name, and each must keep its result.
fs::path placeInOutputFolder(const fs::path& beside, const FinishedDocuments::Entry& own,
                             const FinishedDocuments& finished) {
    const std::vector<FinishedDocuments::Entry> others = finished.list();
    fs::path place = own.choice.outputFolder / beside.filename();
    const auto isTaken = [&](const FinishedDocuments::Entry& each) {
        return each.result == place && each.source != own.source && fs::exists(place);
    };
    for (int number = 2; std::ranges::any_of(others, isTaken); ++number)
        place.replace_filename(fmt::format("{} ({}){}{}", beside.stem().stem().string(), number,
                                           beside.stem().extension().string(), beside.extension().string()));
    return place;
}

QString revisionOf(const DocumentTranslation& translation) {
    const auto [fresh, changed, reused] = translation.countWordsByNovelty();
    // Any two documents share a heading or a date.
    if (changed + reused == 0 || 20 * (changed + reused) < fresh) return {};
    return DocumentTask::tr("%1 new, %L2 changed and %L3 reused.")
        .arg(counted(static_cast<qsizetype>(fresh), Noun::Word))
        .arg(changed)
        .arg(reused);
}

}  // namespace

const Document& DocumentTask::open(const Progress& progress) {
    if (!document_) {
        if (!outcome_) translation_.reset();
        record_.readerVersion = PdfReaderVersion::Newest;
        document_ = Document::open(source(), options(), progress);
    }
    return *document_;
}

void DocumentTask::reset() {
    document_.reset();
    dropPages();
    translation_.reset();
    outcome_.reset();
}

std::vector<std::string> DocumentTask::translate(const DocumentSetup& setup, Replacing replacing,
                                                 const Progress& progress) {
    if (outcome_) {
        document_.reset();
        return *outcome_;
    }
    const Document& document = open(progress);
    record_.result = resultBeside(source(), setup.translator.direction().to, document.resultFormat());
    if (!choice().outputFolder.empty())
        record_.result = placeInOutputFolder(result(), record_, FinishedDocuments(setup.folders));
    requireWritable(result(), source(), replacing);
    // The settings or the glossary may have changed during a pause.
    const std::string context = SentenceStore::contextOf(setup.translator.info().identity, setup.options);
    if (std::exchange(context_, context) != context || !translation_)
        translation_.emplace(document, setup.translator, progress.stop);
    std::vector<std::string> notices;
    Progress own = progress;
    own.onNotice = [&](const std::string& message) { notices.push_back(message); };
    std::ranges::copy(translation_->run(setup, own).notices, std::back_inserter(notices));
    try {
        translation_->compareWith(FinishedDocuments(setup.folders).snapshotOfEarlier(source(), choice()));
    } catch (const FileError& error) {
        notices.push_back(
            tr("it is not compared with an earlier version: %1").arg(error.what()).toStdString());
    }
    revision_ = revisionOf(*translation_);
    progress.step(tr("Writing").toStdString(), 1);
    if (replacing == Replacing::Allowed && fs::exists(result()) &&
        !isResultOurs(FinishedDocuments(setup.folders)))
        notices.push_back(tr("the earlier result is kept as %1")
                              .arg(keepCopyOf(result()).filename().c_str())
                              .toStdString());
    const WrittenDocument written = write(document, replacing, progress.stop);
    translation_->flagShrunk(written);
    shrunk_ = written.shrunk.size();
    std::ranges::copy(written.notices, std::back_inserter(notices));
    record_.sourceDigest = sha256OfBytes(document.bytes());
    document_.reset();
    outcome_ = notices;
    isOpen_ = true;
    return notices;
}

WrittenDocument DocumentTask::write(const Document& document, Replacing replacing,
                                    const std::stop_token& stop) {
    using enum DocumentTranslation::Languages;
    WrittenDocument written = translation_->write(document, choice().isBilingual ? Both : Target, stop);
    saveResult(result(), written.bytes, source(), replacing);
    const std::lock_guard lock(storing_);
    record_.resultDigest = sha256OfBytes(written.bytes);
    return written;
}

std::shared_ptr<const Document> DocumentTask::unchangedSource() {
    if (sha256Of(source(), {}) != record_.sourceDigest)
        throw FileError(source().filename(), "{}",
                        tr("has changed since it was translated; add it again").toStdString());
    std::shared_ptr<const Document> document = pages_;
    if (!document) document = std::make_shared<Document>(Document::open(source(), options()));
    if (document->format().hasFixedPages()) pages_ = document;
    return document;
}

QString DocumentTask::rewrite(Replacing replacing) {
    if (--plannedRewrites_ > 0 && replacing == Replacing::Refused) return {};
    const std::shared_ptr<const Document> document = unchangedSource();
    const bool isChanged = fs::exists(result()) && sha256Of(result(), {}) != record_.resultDigest;
    if (isChanged && replacing == Replacing::Refused)
        throw ResultExists(result().filename(), "{}", tr("was changed by another program").toStdString());
    QStringList remarks;
    if (isChanged)
        remarks += tr("The changed file is kept as %1.").arg(textOf(keepCopyOf(result()).filename()));
    const std::size_t shrunk = write(*document, Replacing::Allowed, {}).shrunk.size();
    if (std::exchange(shrunk_, shrunk) < shrunk)
        remarks +=
            tr("To fit its page, some text is now under 70% of its size. A shorter wording would help.");
    return remarks.join(' ');
}

void DocumentTask::reopen(const FinishedDocuments& finished) {
    if (isOpen_) return;
    translation_.emplace(*unchangedSource(), finished.snapshotOf(result()));
    isOpen_ = true;
}

void DocumentTask::keepIn(const FinishedDocuments& finished, const FinishedDocuments::Entry& shown) {
    const std::lock_guard lock(storing_);
    FinishedDocuments::Entry entry = record_;
    entry.languages = shown.languages;
    entry.notices = shown.notices;
    entry.flagged = shown.flagged;
    entry.confirmed = shown.confirmed;
    entry.sentences = shown.sentences;
    entry.revision = shown.revision;
    finished.put(entry, translation_->snapshot());
}

bool DocumentTask::isResultOurs(const FinishedDocuments& finished) const try {
    return std::ranges::any_of(
        finished.list(), [&, digest = sha256Of(result(), {})](const FinishedDocuments::Entry& each) {
            return each.resultDigest == digest && each.choice.project == choice().project &&
                   !DocumentTranslation::hasDrafts(finished.snapshotOf(each.result));
        });
} catch (const FileError&) {
    return false;
}

}  // namespace dragoman::gui
