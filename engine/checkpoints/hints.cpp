#include "engine/checkpoints/hints.h"

#include "engine/support/json_file.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr int hintsVersion = 1;

template <class SomeHints>
auto savedFieldsOf(SomeHints& hints) {
    return std::array{std::pair{"from", &hints.direction.from},
                      std::pair{"to", &hints.direction.to},
                      std::pair{"prompt", &hints.prompt},
                      std::pair{"source_words", &hints.source.words},
                      std::pair{"target_words", &hints.target.words},
                      std::pair{"recipe", &hints.recipe}};
}

}  // namespace

Hints Hints::withSaved(const fs::path& file) const {
    const JsonFile saved(file);
    saved.requireVersion(hintsVersion);
    Hints all = *this;
    for (const auto& [key, field] : savedFieldsOf(all))
        if (field->empty() && (!isComplete || field == &all.direction.from || field == &all.direction.to))
            *field = saved.get<std::string>(key, "");
    return all;
}

void Hints::save(const fs::path& folder) const {
    Json saved{{"version", hintsVersion}};
    for (const auto& [key, field] : savedFieldsOf(*this))
        if (!field->empty()) saved[key] = *field;
    if (saved.size() > 1) writeFile(folder / hintsName, jsonText(saved, 2) + "\n");
}

}  // namespace dragoman
