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
        style.element = element;
        for (const Node* properties : element->children()) {
            if (properties->is("style:text-properties"))
                style.language = xml.attribute(*properties, "language");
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

std::string AutomaticStyles::languageOf(const std::string& name) const {
    const auto found = styles_.find(name);
    return found == styles_.end() ? "" : found->second.language;
}

const Node* AutomaticStyles::elementOf(const std::string& name) const {
    const auto found = styles_.find(name);
    return found == styles_.end() ? nullptr : found->second.element;
}

bool AutomaticStyles::isRaised(const std::string& name) const {
    return contains(lookOf(name), "text-position=\"super");
}

}  // namespace dragoman
