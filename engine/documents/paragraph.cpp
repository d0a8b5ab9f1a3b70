#include "engine/documents/paragraph.h"

#include "engine/text/unicode.h"

namespace dragoman {

NumberedSentence::NumberedSentence(std::string_view sentence) {
    const std::string object = utf8Of(objectCharacter);
    const bool hasBraces = sentence.find('{') != std::string_view::npos;
    int number = 0;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = sentence.find(object, done)) != std::string_view::npos;) {
        std::string name;
        do name = "{" + std::to_string(++number) + "}";
        while (hasBraces && sentence.find(name) != std::string_view::npos);
        text.append(sentence.substr(done, at - done)).append(name);
        objects.push_back(std::move(name));
        done = at + object.size();
    }
    text += sentence.substr(done);
}

}  // namespace dragoman
