#pragma once

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "engine/api/translation.h"

namespace dragoman {

/// Recent translations. When the newer of its two generations is full, the older is forgotten. Any thread may
/// use it.
class SentenceCache {
public:
    explicit SentenceCache(std::size_t generationSize) : generationSize_(generationSize) {}

    /// Makes room for a text that comes again at each edit, in a few models or languages.
    void growFor(std::size_t sentences) {
        constexpr std::size_t versions = 4;
        constexpr std::size_t maximum = 30000;
        const std::lock_guard lock(mutex_);
        generationSize_ = std::max(generationSize_, std::min(versions * sentences, maximum));
    }

    SharedTranslation find(const std::string& key) {
        const std::lock_guard lock(mutex_);
        if (const auto found = newer_.find(key); found != newer_.end()) return found->second;
        auto node = older_.extract(key);
        if (!node) return nullptr;
        keep(key, node.mapped());
        return node.mapped();
    }

    void insert(const std::string& key, const SharedTranslation& translation) {
        const std::lock_guard lock(mutex_);
        keep(key, translation);
    }

private:
    void keep(const std::string& key, const SharedTranslation& translation) {
        if (newer_.size() >= generationSize_) older_ = std::exchange(newer_, {});
        newer_[key] = translation;
    }

    std::mutex mutex_;
    std::size_t generationSize_;
    std::unordered_map<std::string, SharedTranslation> newer_;
    std::unordered_map<std::string, SharedTranslation> older_;
};

}  // namespace dragoman
