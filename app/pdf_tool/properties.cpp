#include "app/pdf_tool/properties.h"

#include <pugixml.hpp>
#include <set>
#include <sstream>

namespace dragoman::pdf {
namespace {

struct Label {
    Object owner;
    std::string key;
};

/// The nodes of a tree in depth-first order, each once, whatever its links claim.
std::vector<Object> nodesUnder(std::vector<Object> pending, const std::vector<std::string>& links) {
    std::vector<Object> nodes;
    std::set<QPDFObjGen> seen;
    while (!pending.empty()) {
        Object node = pending.back();
        pending.pop_back();
        if (node.isIndirect() && !seen.insert(node.getObjGen()).second) continue;
        std::ranges::copy(itemsOf(node), std::back_inserter(pending));
        if (!node.isDictionary()) continue;
        nodes.push_back(node);
        for (const std::string& link : links) pending.push_back(node.getKey(link));
    }
    return nodes;
}

std::vector<Label> labelsOf(QPDF& file) {
    std::vector<Label> labels{{entryOf(file.getTrailer(), {"/Info"}), "/Title"}};
    for (const Object& item :
         nodesUnder({entryOf(file.getRoot(), {"/Outlines", "/First"})}, {"/Next", "/First"}))
        labels.push_back({item, "/Title"});
    for (const Object& page : file.getAllPages())
        for (const Object& each : itemsOf(entryOf(page, {"/Annots"}))) {
            // Free text shows a picture of its words, which would then differ from them.
            const std::string kind = nameOf(entryOf(each, {"/Subtype"}));
            if (kind != "/FreeText" && kind != "/Link")
                labels.push_back({each, kind == "/Widget" ? "/TU" : "/Contents"});
        }
    std::erase_if(labels, [](const Label& each) { return !entryOf(each.owner, {each.key}).isString(); });
    return labels;
}

/// XMP has the title once more, and viewers prefer that one.
void updateMetadata(Object metadata, Object title) {
    const std::string data = dataOf(metadata);
    pugi::xml_document xmp;
    if (!xmp.load_buffer(data.data(), data.size(), pugi::parse_default | pugi::parse_pi)) return;
    if (title.isString())
        for (const pugi::xpath_node& each : xmp.select_nodes("//*[name()='dc:title']//*[name()='rdf:li']"))
            each.node().text().set(title.getUTF8Value().c_str());
    const char* claims =
        "//*[starts-with(name(),'pdfaid:') or starts-with(name(),'pdfuaid:')] | "
        "//@*[starts-with(name(),'pdfaid:') or starts-with(name(),'pdfuaid:')]";
    while (const pugi::xpath_node claim = xmp.select_node(claims))
        claim.node().empty() ? claim.parent().remove_attribute(claim.attribute())
                             : claim.parent().remove_child(claim.node());
    std::ostringstream text;
    xmp.save(text, " ", pugi::format_indent | pugi::format_no_declaration);
    metadata.replaceStreamData(text.str(), Object::newNull(), Object::newNull());
}

}  // namespace

Properties propertiesOf(QPDF& file) {
    const Object root = file.getRoot();
    Properties properties{
        .isTagged = entryOf(root, {"/StructTreeRoot"}).isDictionary(),
        .isArchival = dataOf(entryOf(root, {"/Metadata"})).find("pdfaid:part") != std::string::npos};
    for (const Label& label : labelsOf(file))
        properties.labels.push_back(entryOf(label.owner, {label.key}).getUTF8Value());
    for (const Object& field : nodesUnder({entryOf(root, {"/AcroForm", "/Fields"})}, {"/Kids"}))
        properties.isSigned |= entryOf(field, {"/V", "/ByteRange"}).isArray();
    return properties;
}

void setProperties(QPDF& file, const std::vector<std::string>& labels, const std::string& language) {
    std::vector<Label> places = labelsOf(file);
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (labels.at(i).empty()) continue;
        places[i].owner.replaceKey(places[i].key, Object::newUnicodeString(labels[i]));
        // The same note with its formatting.
        places[i].owner.removeKey("/RC");
    }
    Object root = file.getRoot();
    for (const char* key : {"/StructTreeRoot", "/MarkInfo", "/Perms"}) root.removeKey(key);
    if (!language.empty()) root.replaceKey("/Lang", Object::newString(language));
    updateMetadata(entryOf(root, {"/Metadata"}), entryOf(file.getTrailer(), {"/Info", "/Title"}));
}

}  // namespace dragoman::pdf
