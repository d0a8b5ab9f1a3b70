#pragma once

#include <optional>
#include <span>
#include <string>

namespace dragoman {

/// How one text writes numbers, where it plainly shows more than its language's rules do.
struct NumberStyle {
    bool swapsMarks = false;  // its decimal mark is the other one
    bool hasOutline = false;  // it numbers sections 1.1, 1.2 and so on, or has a column of versions
    std::optional<bool> isDayFirst;

    /// From the sentences of a text, or from the first of very many.
    static NumberStyle of(std::span<const std::string_view> sentences, const std::string& language);

    /// Differs between styles.
    int identity() const {
        return (swapsMarks ? 1 : 0) + (hasOutline ? 2 : 0) + (!isDayFirst ? 0 : *isDayFirst ? 4 : 8);
    }

    bool operator==(const NumberStyle&) const = default;
};

}  // namespace dragoman
