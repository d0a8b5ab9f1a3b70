#pragma once

#include "engine/documents/markup/markup_tree.h"

namespace dragoman {

/// What the automatic styles of one part of an OpenDocument file come to.
class AutomaticStyles {
public:
    explicit AutomaticStyles(const MarkupTree& xml);

    /// The same for styles that differ only in their language or revision ids, and blank for one that has
    /// nothing else.
    std::string lookOf(const std::string& name) const;
    bool isCode(const std::string& name) const;
    bool isRaised(const std::string& name) const;
    /// Blank if it names none.
    std::string languageOf(const std::string& name) const;
    /// Null if there is no such style.
    const Node* elementOf(const std::string& name) const;

private:
    struct Style {
        std::string parent;
        std::string properties;
        std::string language;
        const Node* element = nullptr;
    };

    std::map<std::string, Style> styles_;
};

}  // namespace dragoman
