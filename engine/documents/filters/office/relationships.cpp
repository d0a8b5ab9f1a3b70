#include "engine/documents/filters/office/relationships.h"

#include <filesystem>

namespace dragoman {

std::map<std::string, std::string> relationshipsOf(const std::string& part, Package& package) {
    const std::filesystem::path path = "/" + part;
    const std::string list = (path.parent_path() / "_rels" / path.filename() += ".rels").relative_path();
    std::map<std::string, std::string> targets;
    if (!package.has(list)) return targets;
    package.rewriteXml(list, [&](MarkupTree& xml) {
        for (const Node& node : xml.root().descendants())
            if (localName(node.name) == "Relationship")
                targets[xml.attribute(node, "Id")] =
                    (path.parent_path() / xml.attribute(node, "Target")).lexically_normal().relative_path();
    });
    return targets;
}

}  // namespace dragoman
