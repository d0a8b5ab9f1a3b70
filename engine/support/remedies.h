#pragma once

#include <string_view>

/// How the engine's messages name a way out. A front end that has its own name for one, such as a flag, may
/// add that to a message that holds the words.
namespace dragoman::remedy {

inline constexpr std::string_view listModels = "see the list of models";
inline constexpr std::string_view importArchive = "import it first";
inline constexpr std::string_view nameTokenizers = "name the file when you import the model";
inline constexpr std::string_view nameDictionaries = "name the dictionaries when you import the model";
inline constexpr std::string_view nameLanguages = "name both languages";
inline constexpr std::string_view namePrompt = "give its prompt when you import it";
inline constexpr std::string_view testGpus = "the GPUs are tested again";
inline constexpr std::string_view readAsText = "read it as plain text";
inline constexpr std::string_view chooseColumns = "columns can be chosen";
inline constexpr std::string_view keepLayout = "choose PDF as the result";
inline constexpr std::string_view nameSource = "name its language";
inline constexpr std::string_view nameEncoding = "name its encoding";

}  // namespace dragoman::remedy
