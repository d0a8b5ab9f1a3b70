#pragma once

#include "engine/tokenizer/tokenizer.h"

namespace dragoman {

/// From the text of a YouTokenToMe model. Its control tokens are spelled <pad>, <unk>, <s> and </s>.
SharedTokenizer makeYouTokenToMe(std::string_view model, const std::filesystem::path& file);

}  // namespace dragoman
