#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "engine/api/translator.h"
#include "engine/document_jobs/carrying_over.h"
#include "engine/documents/document.h"
#include "engine/storage/near_matches.h"
#include "engine/support/folders.h"

namespace dragoman {

/// What a document is translated with.
struct DocumentSetup {
    Translator translator;
    TranslationOptions options;
    Folders folders;
    bool usesStore = true;
    bool usesMemory = true;
    Priority priority = Priority::Document;
    /// As the user named them, which may be with a region that the model lacks.
    Direction wanted;
    /// The index of the memory, if a near match is to be taken where its change can be carried over.
    std::shared_ptr<NearMatches> nearMatches;
};

/// Whether a sentence, or one like it, has been translated before. Snapshots hold the numbers.
enum class Novelty { New, Changed, Reused };

struct WrittenDocument {
    std::string bytes;
    std::vector<std::string> notices;
    /// The sentences that were set too small.
    std::set<std::size_t> shrunk;
};

/// The sentences of a document, each once, and their translations so far. It holds neither the document nor
/// the model. One thread may write() while another corrects.
class DocumentTranslation {
public:
    enum class Origin { Model, Store, Memory };

    /// What a review can change of a sentence.
    struct Wording {
        SharedTranslation ofUser;
        /// A wording that is not the model's, and that nobody has confirmed.
        SharedTranslation draft;
        CarriedOver carried;  // what a near match gave, if the draft began as that
        std::string covered;  // the confirmed wording under the draft, which the memory still has
    };

    struct Sentence : NumberedSentence, Wording {
        std::size_t paragraph = 0;  // where it comes first
        std::string place;
        PageBox onPage;  // as Document::placeOf() gives it
        std::size_t count = 0;
        bool isFormatted = false;
        SharedTranslation ofModel;
        bool wasStored = false;
        std::vector<TextSpan> unsure;        // where OCR may have misread it
        std::vector<EmphasisSpan> emphases;  // where it comes first
        Novelty novelty = Novelty::New;

        bool isCarriedOver() const { return !ofUser && draft && !carried.text.empty(); }

        bool needsALook() const {
            return isCarriedOver() || (translation() && !translation()->flags.empty());
        }
        const SharedTranslation& translation() const { return ofUser ? ofUser : draft ? draft : ofModel; }
        Origin origin() const { return ofUser ? Origin::Memory : wasStored ? Origin::Store : Origin::Model; }
    };

    struct Occurrence {
        Segment segment;
        std::size_t sentence = 0;
    };

    DocumentTranslation(const Document& document, const Translator& translator,
                        const std::stop_token& stop = {});

    /// From what snapshot() gave for the same document. Throws if that is damaged, or has other sentences.
    DocumentTranslation(const Document& document, std::string_view snapshot);

    /// All the translations and corrections, once run() has ended. Of the source, it holds only hashes.
    std::string snapshot() const;
    static bool hasDrafts(std::string_view snapshot);

    const Direction& direction() const { return direction_; }
    const std::vector<Sentence>& sentences() const { return sentences_; }
    const std::vector<Occurrence>& sentencesOf(const Paragraph& paragraph) const {
        return splits_.at(paragraph.text);
    }
    /// Those that need a look.
    std::size_t flaggedCount() const;

    /// Translates what is missing, and waits. After a stop it throws Cancelled, and can be called again with
    /// the same setup. A store or a memory that fails is reported, and done without.
    JobReport run(const DocumentSetup& setup, const Progress& progress);

    /// In place of run(): the model's translation of each sentence, in order.
    void adopt(std::span<const SharedTranslation> translations);

    /// Throws if the text lacks one of the sentence's objects.
    void correct(std::size_t sentence, std::string_view text);
    /// The same for a wording that is not confirmed. Its numbers are checked, and other doubts stay.
    void draft(std::size_t sentence, std::string_view text, bool isNearMatch = false);
    /// Where the numbers of a wording are not those of the source.
    FlagSpans checkNumbersOf(std::size_t sentence, std::string_view text) const;
    /// Back to an earlier wording; a blank one is the model's. False if that would leave it with none.
    bool restore(std::size_t sentence, Wording wording);

    /// After run(), with the snapshot of what may be an earlier version of the document. If it is one, it
    /// tells which sentences are changed or reused, and those get back their drafts.
    void compareWith(std::string_view snapshot);
    /// Of the source, by Novelty.
    std::array<std::size_t, 3> countWordsByNovelty() const;

    enum class Languages { Target, Both };
    /// The document must be the one that this was made from.
    WrittenDocument write(const Document& document, Languages languages,
                          const std::stop_token& stop = {}) const;
    /// Flags what a write() found.
    void flagShrunk(const WrittenDocument& written);

private:
    void flag(Sentence& sentence, const FlagSpan& span);
    void split(const Document& document, const std::function<bool(const std::string&)>& fitsWhole,
               const std::stop_token& stop);

    Direction direction_;
    bool aligns_ = false;
    std::set<std::string> tooLong_;  // the checksums of what the model could not take at once
    std::vector<Sentence> sentences_;
    std::unordered_map<std::string, std::vector<Occurrence>> splits_;  // by the text of a paragraph
    mutable std::mutex corrections_;
};

}  // namespace dragoman
