#pragma once

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {

/// A table whose cells are drawn.
struct RuledTable {
    struct Member {
        Cell cell;
        Box box;
        std::vector<Line*> lines;
    };

    Box box;
    std::vector<Member> cells;  // row by row
};

/// No line is in two of them.
std::vector<RuledTable> ruledTablesOf(Page& page);

}  // namespace dragoman::pdf
