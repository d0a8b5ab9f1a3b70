#pragma once

#include <algorithm>
#include <string_view>

namespace dragoman {

/// A range of bytes in a text.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
    std::size_t size() const { return end - begin; }
    bool empty() const { return begin == end; }
    bool overlaps(const TextSpan& other) const {
        return std::max(begin, other.begin) < std::min(end, other.end);
    }
    TextSpan shifted(std::size_t by) const { return {begin + by, end + by}; }

    /// The least span that holds both. An empty one counts as nothing.
    TextSpan with(const TextSpan& other) const {
        if (empty() || other.empty()) return empty() ? other : *this;
        return {std::min(begin, other.begin), std::max(end, other.end)};
    }

    /// Where `part`, which must be a view into `text`, lies in it.
    static TextSpan of(std::string_view part, std::string_view text) {
        const auto begin = static_cast<std::size_t>(part.data() - text.data());
        return {begin, begin + part.size()};
    }

    auto operator<=>(const TextSpan&) const = default;
};

}  // namespace dragoman
