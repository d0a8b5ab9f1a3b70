#pragma once

#include <unordered_set>

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {

/// Puts a paragraph on one line. The document's own words tell which hyphens belong to a word.
class LineJoiner {
public:
    explicit LineJoiner(const std::vector<Passage>& passages);

    std::vector<PdfRun> join(const std::vector<const Line*>& lines) const;

private:
    enum class Joint { Space, Nothing, DropHyphen };

    void learnWords(const Passage& passage);
    Joint jointOf(const Line& line, const Line& next) const;
    Joint jointAtHyphen(const Line& line, const Line& next) const;

    /// In lower case, and pairs such as "well-known" too.
    std::unordered_set<std::string> words_;
    bool hyphenates_ = true;
};

}  // namespace dragoman::pdf
