// Translates a document with no model: pseudo-translate cyrillic|backwards|RECORDS SOURCE RESULT [LANGUAGE]
// RECORDS has a line of JSON with the "source" and the "text" of each sentence. For a PDF, it prints the
// share of its size that each paragraph kept.

#include <fstream>
#include <iostream>

#include "engine/document_jobs/document_files.h"
#include "engine/support/json_file.h"
#include "platform/files.h"
#include "tests/support/made_up_translation.h"

namespace dragoman::testing {
namespace {

SentenceRule ruleNamed(const std::string& name) {
    if (name == "backwards" || name == "cyrillic") return name == "backwards" ? backwards : inCyrillic;
    std::map<std::string, std::string> texts;
    std::ifstream records(name);
    for (std::string line; std::getline(records, line);) {
        const Json record = Json::parse(line);
        texts[record["source"]] = record["text"];
    }
    return [texts](const std::string& source) {
        return MadeUpSentence{texts.contains(source) ? texts.at(source) : source};
    };
}

}  // namespace
}  // namespace dragoman::testing

int main(int count, char** words) try {
    using namespace dragoman;
    if (count < 4) throw Error("too few arguments");
    const Direction direction = count > 4 ? Direction{"en", words[4]} : Direction{};
    const testing::MadeUpDocument result = testing::translatedBy(
        testing::ruleNamed(words[1]),
        Document::open(words[2], {.language = direction.from, .pdfResult = pdfResultNamed(words[3])}),
        {direction});
    writeFile(words[3], result.bytes);
    for (const std::string& notice : result.notices) std::cerr << notice << '\n';
    for (const auto& [text, scale] : result.scales) std::cout << scale << ' ' << text << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
