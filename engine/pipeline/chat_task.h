#pragma once

#include "engine/pipeline/attempt.h"
#include "engine/pipeline/segment_task.h"

namespace dragoman {

/// For a decoder-only model. It is told the context, the terms and the formality, and is also checked for
/// what only a model that chats does wrong. The segment and the model must outlive the task.
std::unique_ptr<SegmentTask> makeChatTask(const SegmentInput& segment, const Model& model,
                                          const TranslationOptions& options);

/// A preamble, a note, an echo of the instruction, an answer to a question, or the wrong language.
/// `firstLine` is the length of the answer's first line, if it had several.
FlagSpans checkChatAnswer(std::string_view source, std::string_view answer,
                          std::optional<std::size_t> firstLine, std::string_view instruction,
                          const Direction& direction);

/// How such a model is asked for that segment.
Strategy chatStrategyFor(const SegmentInput& segment, const Model& model, const TranslationOptions& options);

}  // namespace dragoman
