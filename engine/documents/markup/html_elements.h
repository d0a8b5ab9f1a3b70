#pragma once

#include "engine/documents/markup/tag.h"

namespace dragoman {

/// Whether an element can stand within a sentence. One that HTML does not know can.
inline bool isInlineElement(std::string_view name) {
    return !isAmong(name,
                    "address article aside blockquote body button caption center col colgroup dd details "
                    "dialog dir div dl dt "
                    "fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header "
                    "hgroup hr html legend li link "
                    "main menu meta nav noframes noscript ol optgroup option p pre section select summary "
                    "table tbody td template "
                    "textarea tfoot th thead title tr ul desc text");
}

inline bool isVoidElement(std::string_view name) {
    return isAmong(name,
                   "area base basefont br col embed frame hr img input link meta param source track wbr");
}

}  // namespace dragoman
