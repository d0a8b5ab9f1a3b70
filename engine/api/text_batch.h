#pragma once

#include "engine/api/translator.h"

namespace dragoman {

/// Several texts as the segments of one job, and the way back from its results to each text.
class TextBatch {
public:
    /// A text with its translation.
    struct Item {
        std::string source;
        std::vector<Segment> spans;
        std::vector<SharedTranslation> sentences;

        std::string text() const { return assemble(source, spans, sentences); }
        /// The mean log-probability of all its tokens.
        double score() const;
        Flags flags() const;
    };

    /// Adds their segments to a job that has none. Throws BadInput for a text that is not UTF-8.
    TextBatch(std::vector<std::string> texts, const Translator& translator, Job& job);

    /// Several threads may call it at once.
    void take(std::size_t segment, SharedTranslation translation);
    const std::vector<Item>& items() const { return items_; }

private:
    std::vector<Item> items_;
    std::vector<std::pair<std::size_t, std::size_t>> places_;  // of each segment: its item and its sentence
};

}  // namespace dragoman
