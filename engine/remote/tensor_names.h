#pragma once

#include <array>

// What a model on Triton takes and gives. Each tensor has one element for each text.
namespace dragoman::tensors {

inline constexpr int maxBatchSize = 1024;

inline constexpr const char* textInput = "text_input";
/// Each may also be a parameter of the request.
inline constexpr std::array optionalInputs{"source_language", "target_language", "search", "glossary"};
inline constexpr const char* textOutput = "text_output";
inline constexpr const char* score = "score";
inline constexpr const char* flags = "flags";

}  // namespace dragoman::tensors
