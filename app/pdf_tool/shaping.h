#pragma once

#include <pango/pangocairo.h>

#include <memory>

#include "engine/documents/pdf/protocol/plan.h"

namespace dragoman::pdf {

template <class Type>
using Owned = std::unique_ptr<Type, void (*)(void*)>;

/// A text on one line, at its full size, in points.
struct Measures {
    /// The place before a character, or after the last.
    struct Stop {
        std::size_t offset = 0;  // in bytes
        double x = 0;
        bool isBreak = false;
        bool isBetweenLetters = false;  // and not within one, as before an accent
        bool isAfterSpace = false;
    };

    std::vector<Stop> stops;
    double ascent = 0;
    double descent = 0;
    char32_t missing = 0;  // a character that no font has
};

/// Pango chooses the fonts, shapes the text, orders its directions and finds where a line may break.
class Shaper {
public:
    /// All text is shaped at this size, and scaled to its own.
    static constexpr double shapingSize = 32;

    explicit Shaper(const Plan& plan);

    Measures measure(const Text& text) const;
    /// One line of the bytes from `begin` to `end`. Each of its runs lies within one span.
    Owned<PangoLayout> shape(const Text& text, std::size_t begin, std::size_t end) const;

private:
    void addAttributes(PangoAttrList* list, const Text& text, const Span& span, std::size_t begin,
                       std::size_t end) const;

    const Plan& plan_;
    Owned<PangoContext> context_;
};

}  // namespace dragoman::pdf
