#pragma once

#include "app/pdf_tool/objects.h"
#include "engine/documents/pdf/protocol/drawing.h"

namespace dragoman::pdf {

/// The links, highlights, notes and form fields of a file, numbered from 1.
class Annotations {
public:
    explicit Annotations(const std::vector<Object>& pages);

    /// Adds those that belong to words as anchors, and the others as shapes.
    void addTo(PageDrawing& drawing, std::size_t page) const;

    /// Lays one over `boxes`, which are on the page with this index.
    void move(std::int64_t id, std::size_t page, const std::vector<Box>& boxes);

private:
    struct Entry {
        Object annotation;
        std::size_t page = 0;
    };

    std::vector<Object> pages_;
    std::vector<Entry> entries_;
};

}  // namespace dragoman::pdf
