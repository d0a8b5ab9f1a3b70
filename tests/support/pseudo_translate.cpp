// Translates a document with no model: pseudo-translate cyrillic|backwards SOURCE RESULT [LANGUAGE]

#include <iostream>

#include "platform/error.h"
#include "platform/files.h"
#include "tests/support/made_up_translation.h"

int main(int count, char** words) try {
    using namespace dragoman;
    if (count < 4) throw Error("too few arguments");
    const auto rule = std::string_view(words[1]) == "backwards" ? testing::backwards : testing::inCyrillic;
    const Direction direction = count > 4 ? Direction{"en", words[4]} : Direction{};
    const testing::MadeUpDocument result = testing::translatedBy(rule, Document::open(words[2]), {direction});
    writeFile(words[3], result.bytes);
    for (const std::string& notice : result.notices) std::cerr << notice << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
