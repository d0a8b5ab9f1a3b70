#pragma once

#include <string>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// A keyword of a PO file and its strings.
struct GettextField {
    TextSpan span;
    std::string text;
};

struct GettextEntry {
    TextSpan flags;       // the comment line that has them, if there is one
    TextSpan afterFlags;  // the line before which that comes
    GettextField id;
    GettextField plural;
    std::vector<GettextField> translations;
    bool hasContext = false;

    bool isHeader() const { return id.text.empty() && !hasContext; }
};

/// Without the obsolete ones. Throws, naming the line, at what gettext would not read.
std::vector<GettextEntry> readGettext(std::string_view text);

/// A keyword and its text, with a string for each line of that.
std::string gettextField(std::string_view keyword, std::string_view text);

}  // namespace dragoman
