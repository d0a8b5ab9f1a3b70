#pragma once

#include <map>

#include "app/pdf_tool/fitting.h"
#include "app/pdf_tool/objects.h"

namespace dragoman::pdf {

/// The new text, as a PDF of its own with a page for each of the source's.
struct Overlay {
    struct Move {
        int cutout = 0;
        Matrix toPage;  // from its own sheet
    };
    struct Anchoring {
        std::size_t page = 0;
        std::vector<Box> boxes;
    };

    std::string pdf;
    std::vector<std::vector<Move>> moves;  // by page
    /// Where the words of each annotation have come to lie.
    std::map<std::int64_t, Anchoring> anchors;
};

Overlay drawOverlay(const Plan& plan, const std::vector<View>& pages, const Shaper& shaper,
                    const std::vector<SetFrame>& frames);

}  // namespace dragoman::pdf
