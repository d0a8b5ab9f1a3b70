#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/service/translation.h"

namespace dragoman {

/// Recent translations. When the newer of its two generations is full, the older is forgotten.
class SentenceCache {
public:
    explicit SentenceCache(std::size_t generationSize) : generationSize_(generationSize) {}

    /// Makes room for a text that comes again at each edit, in a few models or languages.
    void growFor(std::size_t sentences) {
        constexpr std::size_t versions = 4;
        constexpr std::size_t most = 30000;
        generationSize_ = std::max(generationSize_, std::min(versions * sentences, most));
    }

    SharedTranslation find(const std::string& key) {
        if (const auto found = newer_.find(key); found != newer_.end()) return found->second;
        auto node = older_.extract(key);
        if (!node) return nullptr;
        insert(key, node.mapped());
        return node.mapped();
    }

    void insert(const std::string& key, const SharedTranslation& translation) {
        if (newer_.size() >= generationSize_) older_ = std::exchange(newer_, {});
        newer_[key] = translation;
    }

private:
    std::size_t generationSize_;
    std::unordered_map<std::string, SharedTranslation> newer_;
    std::unordered_map<std::string, SharedTranslation> older_;
};

}  // namespace dragoman
