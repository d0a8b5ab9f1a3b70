#pragma once

#include <gmock/gmock.h>

#include "engine/documents/package.h"
#include "tests/support/fixtures.h"
#include "tests/support/made_up_translation.h"

namespace dragoman::testing {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

using Parts = std::vector<std::pair<std::string, std::string>>;

/// The name of the file gives its format.
inline std::string translated(const std::string& name, const std::string& bytes,
                              const SentenceRule& rule = inCapitals, const MadeUpOptions& options = {}) {
    return translatedBy(rule, Document(bytes, name), options).bytes;
}

inline std::vector<std::string> textsOf(const Document& document) {
    std::vector<std::string> texts;
    texts.reserve(document.paragraphs().size());
    for (const Paragraph& paragraph : document.paragraphs()) texts.push_back(paragraph.text);
    return texts;
}

/// Gives this text for every sentence, with no links.
inline SentenceRule always(const std::string& text) {
    return [text](const std::string&) { return MadeUpSentence{text}; };
}

inline MadeUpOptions into(const std::string& language) {
    return {{"en", language}};
}

inline std::string wordFile(const std::string& body, Parts others = {}) {
    others.emplace_back("[Content_Types].xml", "<Types/>");
    others.emplace_back(
        "word/document.xml",
        R"(<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>)" +
            body + "</w:body></w:document>");
    return Package::of(others);
}

}  // namespace dragoman::testing
