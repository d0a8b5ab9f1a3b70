#pragma once

#include "engine/documents/pass.h"

namespace dragoman {

/// What became of the messages of a PO or XLIFF file.
struct MessageCounts {
    int translatedBefore = 0;
    int empty = 0;
    int leftEmpty = 0;  // since their placeholders would not have worked

    /// Whether the file's target language may be changed to that of the pass.
    bool allowRetagging(const Pass& pass) const {
        return !pass.direction.to.empty() && (translatedBefore == 0 || pass.declared.to.empty());
    }
    void report(Pass& pass) const;
};

}  // namespace dragoman
