#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// A start tag of XML or HTML, read as leniently as a browser does.
struct Tag {
    struct Attribute {
        std::string_view name;
        TextSpan whole;  // with the space before it
        TextSpan value;  // without its quotes
    };

    std::string_view name;
    std::vector<Attribute> attributes;
    std::size_t size = 0;  // 0 if it does not end
    bool closesItself = false;

    /// Reads the tag that `text` starts with.
    explicit Tag(std::string_view text);
};

/// Without its prefix.
std::string_view localName(std::string_view name);
bool equalsIgnoringCase(std::string_view ours, std::string_view theirs);
/// Whether a name is in a list of names with spaces between them.
bool isAmong(std::string_view name, std::string_view list);

// These take markup that starts with a tag. They know an attribute by its local name, in any case.

/// With its references resolved.
std::optional<std::string> attributeIn(std::string_view markup, std::string_view name);
std::string withAttribute(std::string markup, std::string_view name, std::string_view value);
/// `names` has spaces between them.
std::string withoutAttributes(std::string markup, std::string_view names);

}  // namespace dragoman
