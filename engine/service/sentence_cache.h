#pragma once

#include <unordered_map>
#include <utility>

#include "engine/service/translation.h"

namespace dragoman {

/// Recent translations. When the newer of its two generations is full, the older is forgotten.
class SentenceCache {
public:
    SharedTranslation find(const std::string& key) {
        if (const auto found = newer_.find(key); found != newer_.end()) return found->second;
        auto node = older_.extract(key);
        if (!node) return nullptr;
        insert(key, node.mapped());
        return node.mapped();
    }

    void insert(const std::string& key, const SharedTranslation& translation) {
        if (newer_.size() >= generationSize) older_ = std::exchange(newer_, {});
        newer_[key] = translation;
    }

private:
    static constexpr std::size_t generationSize = 30000;
    std::unordered_map<std::string, SharedTranslation> newer_;
    std::unordered_map<std::string, SharedTranslation> older_;
};

}  // namespace dragoman
