#pragma once

namespace dragoman {

/// A rectangle on a page, in points from its top left corner.
struct PageBox {
    int page = 0;  // the first is 1
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;
};

}  // namespace dragoman
