// For comparisons with other tokenizers: print-tokens MODEL FROM TO [SUBWORDS WORDS]
//
// Each line in is `{"text": …}`, for the source, or `{"pieces": […]}`, for the target. The line out has both.
// Given only a language model's tokenizer.json or GGUF file, it prints the ids of each text, with no prompt.

#include <iostream>

#include "engine/checkpoints/containers/gguf.h"
#include "engine/checkpoints/decoders/decoders.h"

namespace dragoman {
namespace {

int printPlainIds(const fs::path& file) {
    const auto bpe = file.extension() == ".json"
                         ? readTokenizerJson(JsonFile(file))
                         : readGgufTokenizer(readGguf(Storage::ofFile(file)).metadata);
    const SharedTokenizer tokenizer =
        makeByteBpeTokenizer(bpe, bpe->spacePrefix != ByteBpe::SpacePrefix::None);
    for (std::string line; std::getline(std::cin, line);) {
        Json record = Json::parse(line);
        const Tokens tokens = tokenizer->encode(record["text"].get<std::string>());
        record.update({{"ids", tokens}, {"decoded", tokenizer->decode(tokens)}});
        std::cout << record << '\n';
    }
    return 0;
}

}  // namespace
}  // namespace dragoman

int main(int count, char** words) try {
    using namespace dragoman;
    if (count == 2) return printPlainIds(words[1]);
    if (count != 4 && count != 6) throw Error("it takes one, three or five arguments");
    const Hints hints{
        .direction = {words[2], words[3]},
        .source = count == 6 ? Hints::Side{.subwords = words[4], .words = words[5]} : Hints::Side()};
    const Checkpoint checkpoint = openCheckpoint(words[1], hints);
    const SharedTokenizer source = checkpoint.tokenizerFor(hints.direction, ModelFiles::Side::Source);
    const SharedTokenizer target = checkpoint.tokenizerFor(hints.direction, ModelFiles::Side::Target);
    const Prompt prompt = checkpoint.promptFor(hints.direction);
    for (std::string line; std::getline(std::cin, line);) {
        Json record = Json::parse(line);
        Tokens tokens;
        if (record.contains("text")) {
            tokens = source->encode(record["text"].get<std::string>());
            record["pieces"] = Json::array();
            for (const TokenId token : tokens) record["pieces"].push_back(source->piece(token));
            tokens.insert(tokens.begin(), prompt.before.begin(), prompt.before.end());
            tokens.insert(tokens.end(), prompt.after.begin(), prompt.after.end());
            record["ids"] = tokens;
        } else {
            for (const Json& piece : record["pieces"]) tokens.push_back(target->require(piece));
            record["text"] = target->decode(tokens);
        }
        std::cout << record << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
