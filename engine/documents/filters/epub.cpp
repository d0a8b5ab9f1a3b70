#include <charconv>
#include <filesystem>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/labels.h"
#include "engine/text/replacing.h"
#include "platform/error.h"

namespace dragoman {
namespace {

/// A link from one part, as the name of another.
std::string partAt(const std::string& from, std::string_view link) {
    std::string path;
    for (std::size_t at = 0; at < link.size(); ++at) {
        unsigned char byte = link[at];
        if (byte == '%' && at + 2 < link.size() &&
            std::from_chars(&link[at + 1], &link[at + 2] + 1, byte, 16).ptr == &link[at + 2] + 1)
            at += 2;
        path += static_cast<char>(byte);
    }
    return (std::filesystem::path(from).parent_path() / path).lexically_normal().generic_string();
}

/// Fonts may be scrambled, but text that is encrypted cannot be read.
void refuseProtection(Package& package) {
    if (!package.has("META-INF/encryption.xml")) return;
    bool isProtected = false;
    package.rewriteXml("META-INF/encryption.xml", [&](MarkupTree& xml) {
        for (const Node& node : xml.root().descendants())
            if (const std::string method = xml.attribute(node, "Algorithm");
                localName(node.name) == "EncryptionMethod")
                isProtected |= !contains(method, "idpf.org") && !contains(method, "ns.adobe.com/pdf/enc");
    });
    if (isProtected) throw Error("is encrypted (DRM), so its text cannot be read");
}

struct Item {
    std::string part;
    std::string type;
};

/// Returns the book's parts, those of its spine first.
std::vector<Item> translateContents(MarkupTree& xml, const std::string& name, Pass& pass) {
    std::map<std::string, Item> manifest;
    std::vector<Item> items;
    bool isVersion3 = false;
    for (const Node& node : xml.root().descendants()) {
        const std::string_view element = localName(node.name);
        translateProperty(xml, node, pass);
        if (element == "item")
            manifest[xml.attribute(node, "id")] = {partAt(name, xml.attribute(node, "href")),
                                                   xml.attribute(node, "media-type")};
        if (auto item = element == "itemref" ? manifest.extract(xml.attribute(node, "idref"))
                                             : decltype(manifest)::node_type())
            items.push_back(std::move(item.mapped()));
        if (element == "reference") translateAttributes(xml, node, "title", pass);
        if (!pass.retags() || !node.isElement()) continue;
        if (!xml.attribute(node, "xml:lang").empty() && isAmong(element, "package title description"))
            xml.setAttribute(node, "xml:lang", pass.direction.to);
        if (element == "package") isVersion3 = xml.attribute(node, "version").starts_with('3');
        if (element == "spine" && pass.isIntoRightToLeft() && isVersion3)
            xml.setAttribute(node, "page-progression-direction", "rtl");
        if (element == "spine" && !pass.isIntoRightToLeft() && pass.turns())
            xml.removeAttributes(node, "page-progression-direction");
    }
    for (auto& [id, item] : manifest) items.push_back(std::move(item));
    return items;
}

void translateNavigation(MarkupTree& xml, Pass& pass) {
    for (const Node& node : xml.root().descendants()) {
        const std::string_view element = localName(node.name);
        if (element == "ncx" && pass.retags()) xml.setAttribute(node, "xml:lang", pass.direction.to);
        if (element != "navLabel" && element != "docTitle") continue;
        for (const Node* child : node.children())
            if (localName(child->name) == "text") translateContent(xml, *child, pass);
    }
}

}  // namespace

void filterEpub(Package& package, Pass& pass) {
    refuseProtection(package);
    std::string contents;
    package.rewriteXml("META-INF/container.xml", [&](MarkupTree& xml) {
        for (const Node& node : xml.root().descendants())
            if (contents.empty() && localName(node.name) == "rootfile")
                contents = xml.attribute(node, "full-path");
    });
    if (contents.empty()) throw Error("is damaged: it does not say where its contents are");
    std::vector<Item> items;
    pass.place = contents;
    package.rewriteXml(contents, [&](MarkupTree& xml) { items = translateContents(xml, contents, pass); });
    std::set<std::string> done;
    for (const Item& item : items) {
        const bool isPage = isAmong(item.type, "application/xhtml+xml text/html image/svg+xml");
        if ((!isPage && item.type != "application/x-dtbncx+xml") || !done.insert(item.part).second) continue;
        pass.place = item.part;
        if (!package.has(item.part))
            pass.notice(fmt::format("lists a part that it lacks, {}", printable(item.part)));
        else if (!isPage)
            package.rewriteXml(item.part, [&](MarkupTree& xml) { translateNavigation(xml, pass); });
        else if (item.type != "image/svg+xml" || !contains(package.read(item.part), "<!ENTITY"))
            package.rewriteText(item.part, Declaration::Xhtml,
                                [&](std::string_view text) { return filterXhtml(text, pass); });
    }
}

}  // namespace dragoman
