#include "engine/tokenizer/merge_table.h"

#include <queue>

namespace dragoman {
namespace {

std::uint64_t pairKey(int left, int right) {
    return std::uint64_t{static_cast<std::uint32_t>(left)} << 32 | static_cast<std::uint32_t>(right);
}

}  // namespace

void MergeTable::add(int left, int right, int merged) {
    rules_.try_emplace(pairKey(left, right), Rule{rules_.size(), merged});
}

/// With a heap and a linked list, since a word may be a whole text without spaces.
void MergeTable::apply(std::vector<Symbol>& word) const {
    constexpr int gone = -2;
    const auto count = static_cast<int>(word.size());
    struct Links {
        int previous = 0;
        int next = 0;
    };
    std::vector<Links> links(count);
    const auto ruleAt = [&](int left) -> const Rule* {
        if (left < 0 || links[left].next == count) return nullptr;
        const auto found = rules_.find(pairKey(word[left].id, word[links[left].next].id));
        return found == rules_.end() ? nullptr : &found->second;
    };
    using Candidate = std::pair<std::size_t, int>;  // the rank, and the left symbol
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    const auto consider = [&](int left) {
        if (const Rule* rule = ruleAt(left)) candidates.emplace(rule->rank, left);
    };
    for (int i = 0; i < count; ++i) {
        links[i] = {i - 1, i + 1};
        consider(i);
    }
    while (!candidates.empty()) {
        const auto [rank, left] = candidates.top();
        candidates.pop();
        const Rule* rule = ruleAt(left);
        if (rule == nullptr || rule->rank != rank) continue;
        const int right = links[left].next;
        word[left] = {rule->merged, word[left].span.with(word[right].span)};
        word[right].id = gone;
        links[left].next = links[right].next;
        if (links[left].next < count) links[links[left].next].previous = left;
        consider(links[left].previous);
        consider(left);
    }
    std::erase_if(word, [](const Symbol& each) { return each.id == gone; });
}

}  // namespace dragoman
