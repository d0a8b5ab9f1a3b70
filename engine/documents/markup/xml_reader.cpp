#include <expat.h>

#include <memory>

#include "engine/documents/markup/markup_tree.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr char nameSeparator = '\1';

/// The usual prefix, by a part that all versions of a namespace's name have. A blank one is a default
/// namespace.
std::string prefixFor(std::string_view space) {
    static const std::vector<std::pair<std::string_view, const char*>> known{
        {"/wordprocessingml/", "w:"},
        {"/word/2010/wordml", "w14:"},
        {"wordprocessingDrawing", "wp:"},
        {"/chart", "c:"},
        {"/drawingml/2006/main", "a:"},
        {"/drawingml/main", "a:"},
        {"/presentationml/", "p:"},
        {"/spreadsheetml/", "x:"},
        {"/excel/2006/main", "x:"},
        {"/math", "m:"},
        {"markup-compatibility", "mc:"},
        {":vml", "v:"},
        {"/dc/elements/", "dc:"},
        {"opendocument:xmlns:text:", "text:"},
        {"opendocument:xmlns:table:", "table:"},
        {"opendocument:xmlns:office:", "office:"},
        {"opendocument:xmlns:style:", "style:"},
        {"opendocument:xmlns:drawing:", "draw:"},
        {"opendocument:xmlns:svg-", "svg:"},
        {":xliff:document:", ""}};
    for (const auto& [part, prefix] : known)
        if (space.find(part) != std::string_view::npos) return prefix;
    return "other:";
}

class XmlReader {
public:
    explicit XmlReader(std::string_view source) : source_(source), builder_(source) {
        XML_Parser parser = parser_.get();
        if (parser == nullptr) throw std::bad_alloc();
        XML_SetUserData(parser, this);
        XML_SetElementHandler(
            parser, [](void* self, const char* name, const char**) { handle(self, &XmlReader::start, name); },
            [](void* self, const char*) { handle(self, &XmlReader::end); });
        XML_SetCommentHandler(parser, [](void* self, const char*) { handle(self, &XmlReader::other); });
        XML_SetProcessingInstructionHandler(
            parser, [](void* self, const char*, const char*) { handle(self, &XmlReader::other); });
        XML_SetCdataSectionHandler(
            parser, [](void* self) { handle(self, &XmlReader::startData); },
            [](void* self) { handle(self, &XmlReader::endData); });
        XML_SetEntityDeclHandler(
            parser, [](void* self, const char*, int, const char*, int, const char*, const char*, const char*,
                       const char*) { handle(self, &XmlReader::refuseEntity); });
    }

    MarkupTree read() {
        if (XML_Parse(parser_.get(), source_.data(), static_cast<int>(source_.size()), 1) == XML_STATUS_OK)
            return builder_.finish();
        if (failure_) std::rethrow_exception(failure_);
        const XML_Error error = XML_GetErrorCode(parser_.get());
        if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
            error == XML_ERROR_PARTIAL_CHAR)
            throw Error("is cut short: its XML ends in the middle");
        throw Error("is not well-formed XML, at line {}: {}", XML_GetCurrentLineNumber(parser_.get()),
                    XML_ErrorString(error));
    }

private:
    /// No exception may pass through the parser.
    template <class... Arguments>
    static void handle(void* self, void (XmlReader::*method)(Arguments...), Arguments... arguments) {
        XmlReader& reader = *static_cast<XmlReader*>(self);
        try {
            if (!reader.failure_) (reader.*method)(arguments...);
        } catch (...) {
            reader.failure_ = std::current_exception();
            XML_StopParser(reader.parser_.get(), XML_FALSE);
        }
    }

    TextSpan event() const {
        const auto begin = static_cast<std::size_t>(XML_GetCurrentByteIndex(parser_.get()));
        return {begin, begin + XML_GetCurrentByteCount(parser_.get())};
    }

    void start(const char* expanded) {
        const std::string_view name = expanded;
        auto known = names_.find(name);
        if (known == names_.end()) {
            const std::size_t local = name.rfind(nameSeparator) + 1;
            known =
                names_
                    .emplace(name,
                             (local == 0 ? "" : prefixFor(name.substr(0, local))).append(name.substr(local)))
                    .first;
        }
        builder_.open(known->second, event());
    }

    void end() { builder_.close(event()); }
    void other() { builder_.addLeaf(Node::Kind::Other, event()); }
    void startData() { dataStart_ = event(); }
    void endData() {
        builder_.addLeaf(Node::Kind::CharacterData, dataStart_.with(event()),
                         {dataStart_.end, event().begin});
    }
    void refuseEntity() { refuseEntities(); }

    std::string_view source_;
    TreeBuilder builder_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{
        XML_ParserCreateNS("UTF-8", nameSeparator), XML_ParserFree};
    std::map<std::string, std::string, std::less<>> names_;
    TextSpan dataStart_;
    std::exception_ptr failure_;
};

}  // namespace

MarkupTree readXml(std::string_view source) {
    return XmlReader(source).read();
}

}  // namespace dragoman
