#include "engine/documents/filters/office/open_document_styles.h"

#include "engine/documents/filters/labels.h"
#include "engine/text/replacing.h"

namespace dragoman {

AutomaticStyles::AutomaticStyles(const MarkupTree& xml) {
    const Node* list = xml.root().find("office:automatic-styles");
    if (list == nullptr) return;
    for (const Node* element : list->children()) {
        if (!element->is("style:style")) continue;
        Style& style = styles_[xml.attribute(*element, "name")];
        style.parent = xml.attribute(*element, "parent-style-name");
        for (const Node* properties : element->children()) {
            const std::string markup =
                withoutAttributes(xml.markupOf(*properties), "rsid paragraph-rsid language country");
            if (properties->isElement() && !Tag(markup).attributes.empty()) style.properties += markup;
        }
    }
}

std::string AutomaticStyles::lookOf(const std::string& name) const {
    const auto found = styles_.find(name);
    return found == styles_.end() ? name : found->second.parent + found->second.properties;
}

bool AutomaticStyles::isCode(const std::string& name) const {
    const auto found = styles_.find(name);
    return isCodeStyle(found == styles_.end() ? name : found->second.parent);
}

bool AutomaticStyles::isRaised(const std::string& name) const {
    return contains(lookOf(name), "text-position=\"super");
}

}  // namespace dragoman
