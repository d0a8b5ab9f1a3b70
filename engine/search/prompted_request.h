#pragma once

#include "engine/checkpoints/checkpoint.h"
#include "engine/search/request.h"

namespace dragoman {

/// The most tokens of text that a model takes, or writes, with a prompt.
inline Index maxTextTokens(const ModelSpec& spec, const Prompt& prompt) {
    return spec.maxTokens - std::max(std::ssize(prompt.before) + std::ssize(prompt.after),
                                     std::ssize(prompt.decoderPrefix) + 1);
}

/// `text` inside a prompt. The result may have `maxTokens`, if the model has room for them.
inline SearchRequest promptedRequest(const ModelSpec& spec, const Prompt& prompt, const Tokens& text,
                                     int maxTokens) {
    SearchRequest request{
        .source = prompt.before,
        .decoderPrefix = prompt.decoderPrefix,
        .maxTokens = std::min(maxTokens, spec.maxTokens - static_cast<int>(prompt.decoderPrefix.size())),
        .instructionTokens = static_cast<int>(prompt.before.size())};
    request.source.insert(request.source.end(), text.begin(), text.end());
    request.source.insert(request.source.end(), prompt.after.begin(), prompt.after.end());
    return request;
}

}  // namespace dragoman
