#pragma once

#include "engine/pipeline/segment_task.h"

namespace dragoman {

/// For a decoder-only model. Beyond all that a SentenceTask does, it looks for what only a model that chats
/// does wrong. The source and the model must outlive the task.
std::unique_ptr<SegmentTask> makeChatTask(std::string_view source, const Model& model,
                                          const TranslationOptions& options);

/// A preamble, a note, an echo of the instruction, an answer to a question, or the wrong language.
/// `firstLine` is the length of the answer's first line, if it had several.
FlagSpans checkChatAnswer(std::string_view source, std::string_view answer,
                          std::optional<std::size_t> firstLine, std::string_view instruction,
                          const Direction& direction);

}  // namespace dragoman
