#include "app/server/forms.h"

#include <re2/re2.h>
#include <charconv>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman::server {
namespace {

constexpr std::size_t maxFields = 1000;

void add(Fields& fields, std::string name, std::string value) {
    if (fields.size() == maxFields)
        throw Refusal(BadRequest, "the request has more than {} fields", maxFields);
    fields.emplace(std::move(name), std::move(value));
}

Fields multipartFields(std::string_view body, const std::string& type) {
    static const RE2 boundaryPattern(R"re((?i);\s*boundary="?([^";]{1,70}))re", RE2::Latin1);
    static const RE2 namePattern(R"re((?i)content-disposition:[^\r\n]*?;\s*name="?([^";\r\n]*))re",
                                 RE2::Latin1);
    std::string boundary;
    if (!RE2::PartialMatch(type, boundaryPattern, &boundary))
        throw Refusal(BadRequest, "the form's content type names no boundary");
    const std::string divider = "\r\n--" + boundary;
    const auto past = [&](std::string_view mark) {
        const std::size_t at = body.find(mark);
        if (at == std::string_view::npos) throw Refusal(BadRequest, "the multipart form ends too early");
        std::string before(body.substr(0, at));
        body.remove_prefix(at + mark.size());
        return before;
    };
    Fields fields;
    for (past(std::string_view(divider).substr(2)); !body.starts_with("--");) {
        std::string name;
        if (!RE2::PartialMatch(past("\r\n\r\n"), namePattern, &name))
            throw Refusal(BadRequest, "a part of the form has no name");
        add(fields, name, past(divider));
    }
    return fields;
}

}  // namespace

std::string percentDecoded(std::string_view text) {
    std::string bytes;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char* digits = text.data() + i + 1;
        unsigned char byte = 0;
        const bool isEscape = text[i] == '%' && i + 2 < text.size() &&
                              std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        bytes += isEscape ? static_cast<char>(byte) : text[i];
        i += isEscape ? 2 : 0;
    }
    return bytes;
}

Fields urlEncodedFields(std::string_view text) {
    const auto decoded = [](std::string_view part) { return percentDecoded(replaced(part, "+", " ")); };
    Fields fields;
    while (!text.empty()) {
        const std::string_view pair = text.substr(0, text.find('&'));
        text.remove_prefix(std::min(pair.size() + 1, text.size()));
        const std::string_view name = pair.substr(0, pair.find('='));
        if (!name.empty())
            add(fields, decoded(name), decoded(pair.substr(std::min(name.size() + 1, pair.size()))));
    }
    return fields;
}

std::string mediaTypeOf(const HttpRequest& request) {
    const std::string type = valueOf(request.headers, "content-type");
    return lowerCase(trimmed(std::string_view(type).substr(0, type.find(';'))));
}

Fields formFieldsOf(const HttpRequest& request) {
    return mediaTypeOf(request) == "multipart/form-data"
               ? multipartFields(request.body, valueOf(request.headers, "content-type"))
               : urlEncodedFields(request.body);
}

}  // namespace dragoman::server
