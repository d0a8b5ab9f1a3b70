#include "engine/document_jobs/document_run.h"

#include <cmath>

#include "engine/document_jobs/carrying_over.h"
#include "engine/document_jobs/corrections.h"
#include "engine/document_jobs/recall.h"
#include "engine/storage/sentence_store.h"
#include "engine/support/stopwatch.h"

namespace dragoman {
namespace {

using Sentence = DocumentTranslation::Sentence;

// So much work is lost at most when the program is killed, besides the sentences in flight.
constexpr std::chrono::milliseconds storingInterval(500);
// Before this, the pace says little.
constexpr double secondsToEstimate = 3;
constexpr double bytesToEstimate = 10'000;  // or a tenth of the text; the first batch ends all at once

std::string timeLeftText(double seconds) {
    const int minutes = static_cast<int>(std::lround(seconds / 60));
    if (seconds < 55) return fmt::format("about {} s left", 5 * (1 + static_cast<int>(seconds / 5)));
    return minutes < 90 ? fmt::format("about {} min left", minutes)
                        : fmt::format("about {:.1f} h left", seconds / 3600);
}

class DocumentRun {
public:
    DocumentRun(std::vector<Sentence>& sentences, const DocumentSetup& setup, const Progress& progress)
        : sentences_(sentences), setup_(setup), progress_(progress), options_(setup.options) {
        texts_.reserve(sentences.size());
        for (const Sentence& sentence : sentences) texts_.emplace_back(sentence.text);
        options_.numberStyle = NumberStyle::of(texts_, setup.translator.direction().from);
        commonKey_ = SentenceStore::contextOf(setup.translator.info().identity, options_);
    }

    JobReport run() {
        const std::vector<std::optional<Remembered>> remembered = recallAll();
        if (setup_.usesStore) withStore([&] { store_.emplace(setup_.folders); });
        for (std::size_t i = 0; i < sentences_.size(); ++i) {
            Sentence& sentence = sentences_[i];
            if (progress_.stop.stop_requested()) throw Cancelled();
            if (!sentence.ofModel && store_)
                withStore([&] {
                    sentence.ofModel = store_->find(keyOf(i), sentence.text);
                    sentence.wasStored = sentence.ofModel != nullptr;
                });
            totalBytes_ += sentence.text.size();
            // The formatting of a remembered sentence is placed by way of the model's translation.
            if (!sentence.ofModel &&
                (!remembered[i] || sentence.isFormatted || !remembered[i]->rivals.empty()))
                missing_.push_back(i);
        }
        JobReport report = missing_.empty() ? JobReport{} : translateMissing();
        for (std::size_t i = 0; i < sentences_.size(); ++i)
            if (remembered[i] &&
                (remembered[i]->rivals.empty() || !remembered[i]->isRefutedBy(sentences_[i].ofModel->text)))
                sentences_[i].ofUser = std::make_shared<Translation>(
                    corrected(remembered[i]->text, sentences_[i].ofModel.get()));
        for (Sentence& sentence : sentences_)
            if (sentence.ofUser) sentence.novelty = Novelty::Reused;
        if (setup_.nearMatches) withMemory(std::bind_front(&DocumentRun::takeNearMatches, this));
        return report;
    }

private:
    std::string contextOf(std::size_t sentence) const {
        return setup_.translator.contextAfter(std::span(texts_).first(sentence), options_);
    }

    std::string keyOf(std::size_t sentence) const {
        const std::string context = contextOf(sentence);
        return SentenceStore::keyOf(context.empty() ? commonKey_ : commonKey_ + context + '\0',
                                    texts_[sentence]);
    }

    void withMemory(const std::function<void(TranslationMemory&, const Direction&)>& work) {
        if (!usesMemory_) return;
        try {
            if (!memory_) memory_.emplace(setup_.folders);
            work(*memory_, directionInMemory(setup_.translator.direction(), setup_.wanted));
        } catch (const FileError& error) {
            usesMemory_ = false;
            progress_.notice(fmt::format("the translation memory is not used: {}", error.what()));
        }
    }

    std::vector<std::optional<Remembered>> recallAll() {
        std::vector<std::optional<Remembered>> found(sentences_.size());
        withMemory([&](TranslationMemory& memory, const Direction& direction) {
            for (std::size_t i = 0; i < sentences_.size(); ++i) {
                found[i] = recall(memory, direction, sentences_[i].text);
                const std::string fault =
                    found[i] ? faultOfCorrection(found[i]->text, sentences_[i].objects) : "";
                if (fault.empty()) continue;
                progress_.notice("a remembered translation is not used: " + fault);
                found[i].reset();
            }
        });
        return found;
    }

    void takeNearMatches(TranslationMemory& memory, const Direction& direction) {
        for (std::size_t i = 0; i < sentences_.size(); ++i) {
            Sentence& sentence = sentences_[i];
            progress_.step("Looking for near matches",
                           static_cast<double>(i) / static_cast<double>(sentences_.size()));
            const auto match =
                sentence.ofUser ? std::nullopt : setup_.nearMatches->find(memory, direction, sentence.text);
            if (!match) continue;
            sentence.novelty = std::max(sentence.novelty, Novelty::Changed);
            const auto carried = carriedOver(memory, match->unit, sentence.text, sentence.ofModel->text);
            if (!carried || !faultOfCorrection(carried->text, sentence.objects).empty()) continue;
            sentence.draft = std::make_shared<Translation>(corrected(carried->text, sentence.ofModel.get()));
            sentence.carried = {sentence.draft->text, carried->changes};
        }
    }

    void withStore(const std::function<void()>& work) {
        try {
            work();
        } catch (const FileError& error) {
            store_.reset();
            const bool isDamaged = dynamic_cast<const DamagedDatabase*>(&error) != nullptr;
            if (std::error_code ignored; isDamaged)
                std::filesystem::remove(SentenceStore::fileIn(setup_.folders), ignored);
            progress_.notice(fmt::format("sentences are not stored {}: {}",
                                         isDamaged ? "until the next document" : "for later", error.what()));
        }
    }

    void take(const JobHandle::Finished& finished) {
        std::vector<SentenceStore::Entry> entries;
        for (const auto& [index, translation] : finished) {
            Sentence& sentence = sentences_[missing_[index]];
            sentence.ofModel = translation;
            leftBytes_ -= sentence.text.size();
            if (store_) entries.push_back({keyOf(missing_[index]), sentence.text, translation});
        }
        if (!entries.empty()) withStore([&] { store_->add(entries); });
    }

    void show(std::size_t firstBytes, double seconds) const {
        const auto done = static_cast<double>(firstBytes - leftBytes_);
        const auto left = static_cast<double>(leftBytes_);
        if (progress_.onStep)
            progress_.onStep(seconds < secondsToEstimate || done <= std::min(bytesToEstimate, left / 9)
                                 ? "Translating"
                                 : "Translating, " + timeLeftText(seconds * left / done),
                             1 - left / static_cast<double>(totalBytes_));
    }

    JobReport translateMissing() {
        Job job{.options = options_,
                .priority = setup_.priority,
                .isExcerpt = true,
                .useCache = setup_.priority == Priority::Typed,
                .stop = progress_.stop};
        for (const std::size_t index : missing_) {
            job.segments.push_back({sentences_[index].text, contextOf(index)});
            leftBytes_ += sentences_[index].text.size();
        }
        JobHandle handle = setup_.translator.submit(std::move(job));
        const std::size_t firstBytes = leftBytes_;
        const Stopwatch stopwatch;
        for (bool hasEnded = false; !hasEnded; take(handle.takeFinished())) {
            show(firstBytes, stopwatch.seconds());
            hasEnded = handle.waitFor(storingInterval);
        }
        return handle.wait();
    }

    std::vector<Sentence>& sentences_;
    const DocumentSetup& setup_;
    const Progress& progress_;
    TranslationOptions options_;
    std::vector<std::string_view> texts_;
    std::string commonKey_;
    std::optional<SentenceStore> store_;
    bool usesMemory_ =
        setup_.usesMemory && std::filesystem::exists(TranslationMemory::fileIn(setup_.folders));
    std::optional<TranslationMemory> memory_;
    std::vector<std::size_t> missing_;
    std::size_t totalBytes_ = 0;
    std::size_t leftBytes_ = 0;
};

}  // namespace

JobReport runDocument(std::vector<Sentence>& sentences, const DocumentSetup& setup,
                      const Progress& progress) {
    return DocumentRun(sentences, setup, progress).run();
}

}  // namespace dragoman
