#pragma once

#include <mutex>

#include "engine/metrics/similar_sentences.h"
#include "engine/storage/translation_memory.h"

namespace dragoman {

struct NearMatch {
    TranslationMemory::Unit unit;
    double similarity = 0;
};

/// An index of one translation memory, which finds the unit that is most like a sentence. The first look-up
/// reads the whole memory, and later ones only what is new. Any thread may use it.
class NearMatches {
public:
    /// A unit with that very source is passed over.
    std::optional<NearMatch> find(TranslationMemory& memory, const Direction& direction,
                                  std::string_view source);

private:
    struct Place {
        std::int64_t id = 0;
        std::size_t direction = 0;
    };

    /// Nothing if the memory no longer has what was indexed.
    std::optional<TranslationMemory::Unit> unitAt(TranslationMemory& memory, std::size_t index) const;
    void catchUp(TranslationMemory& memory);

    std::mutex mutex_;
    SimilarSentences sources_;
    std::vector<Place> places_;
    std::vector<Direction> directions_;
};

}  // namespace dragoman
