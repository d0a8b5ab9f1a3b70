#include "engine/checkpoints/model_spec.h"

#include "platform/error.h"

namespace dragoman {

void ModelSpec::requireSound(const std::filesystem::path& origin) const {
    const auto require = [&](const char* what, int value, int minimum, int maximum) {
        if (value < minimum || value > maximum)
            throw FileError(origin, "its {} is {}, but must be from {} to {}", what, value, minimum, maximum);
    };
    require("width", width, hasPositionTable ? 4 : 1, maxWidth);
    if (hasPositionTable && width % 2 != 0) throw FileError(origin, "its width must be even");
    require("length limit", maxTokens, 8, isDecoderOnly ? maxPromptTokens : maxPositions);
    for (const StackSpec& stack : {isDecoderOnly ? decoder : encoder, decoder}) {
        require("vocabulary", stack.vocabulary, 2, maxVocabulary);
        require("number of layers", stack.layers, 1, maxLayers);
        require("number of heads", stack.heads, 1, maxHeads);
        require("head size", stack.headSize, 1, maxWidth);
        require("feed-forward width", stack.feedForward, 1, 4 * maxWidth);
    }
}

}  // namespace dragoman
