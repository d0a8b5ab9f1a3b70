#pragma once

#include "engine/documents/package.h"

namespace dragoman {

/// In points. 0 is unknown.
struct BoxSize {
    double width = 0;
    double height = 0;
    double fontSize = 0;
    bool grows = false;  // the box follows its text
};

/// The sizes that shapes and text take from elsewhere in an Office file: from the layout and the master of a
/// slide, or from Word's styles.
class InheritedSizes {
public:
    InheritedSizes(const std::string& part, Package& package);

    /// Of the room for text in a shape.
    BoxSize of(const MarkupTree& xml, const Node& shape) const;
    double fontSizeOf(const MarkupTree& xml, const Node& paragraph, const Node& run) const;

private:
    struct Style {
        std::string parent;
        double fontSize = 0;
    };

    void readPlaceholders(const std::string& part, std::string_view kind, Package& package);
    void readStyles(const MarkupTree& xml);

    std::map<std::string, BoxSize> placeholders_;  // by index, and by type
    std::map<std::string, Style> styles_;
    double defaultFontSize_ = 10;  // Word's, where a file names none
};

}  // namespace dragoman
