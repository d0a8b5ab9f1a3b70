#pragma once

#include <mutex>
#include <set>
#include <unordered_map>

#include "engine/api/translator.h"
#include "engine/documents/document.h"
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
};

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

    struct Sentence : NumberedSentence {
        std::size_t paragraph = 0;  // where it comes first
        std::string place;
        PageBox onPage;  // as Document::placeOf() gives it
        std::size_t count = 0;
        bool isFormatted = false;
        SharedTranslation ofModel;
        SharedTranslation ofUser;
        bool wasStored = false;
        std::vector<TextSpan> unsure;  // where OCR may have misread it

        const SharedTranslation& translation() const { return ofUser ? ofUser : ofModel; }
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

    /// All the translations and corrections, once run() has ended. It holds no source text.
    std::string snapshot() const;

    const Direction& direction() const { return direction_; }
    const std::vector<Sentence>& sentences() const { return sentences_; }
    const std::vector<Occurrence>& sentencesOf(const Paragraph& paragraph) const {
        return splits_.at(paragraph.text);
    }
    std::size_t flaggedCount() const;

    /// Translates what is missing, and waits. After a stop it throws Cancelled, and can be called again with
    /// the same setup. A store or a memory that fails is reported, and done without.
    JobReport run(const DocumentSetup& setup, const Progress& progress);

    /// In place of run(): the model's translation of each sentence, in order.
    void adopt(std::span<const SharedTranslation> translations);

    /// Throws if the text lacks one of the sentence's objects.
    void correct(std::size_t sentence, std::string_view text);
    /// Back to the model's wording, or to an earlier correction. False if that would leave it with none.
    bool restore(std::size_t sentence, SharedTranslation correction = nullptr);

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
