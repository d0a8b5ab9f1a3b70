#pragma once

#include "engine/documents/filters/office/box_sizes.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Shrinks the text of the shapes and text boxes of one part, where its translation would overflow. No font
/// is at hand, so widths are those of an average letter.
class BoxFitter {
public:
    /// Before the part is translated. A box may hold as much as it did then.
    BoxFitter(const std::string& part, Package& package);

    /// After it has been.
    void fit(MarkupTree& xml, Pass& pass) const;

private:
    InheritedSizes sizes_;
    std::vector<double> heights_;  // of the source's text in each box, in points
};

/// Whether the markup of a part may have a box to fit.
bool mayHaveBoxes(std::string_view markup);

}  // namespace dragoman
