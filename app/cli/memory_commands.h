#pragma once

#include <CLI/CLI.hpp>

#include "engine/language/languages.h"
#include "engine/storage/translation_memory.h"

namespace dragoman::cli {

/// The commands `memory` and `store`, which manage what is kept of translated documents.
class MemoryCommands {
public:
    void addTo(CLI::App& app);

private:
    void addMemory(CLI::App& memory);
    void addStore(CLI::App& store);
    TranslationMemory openMemory() const;

    Direction direction_;
    std::string project_;
    std::string file_;
    std::string source_;
    std::string target_;
    bool json_ = false;
};

}  // namespace dragoman::cli
