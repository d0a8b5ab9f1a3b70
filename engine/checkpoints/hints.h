#pragma once

#include <filesystem>

#include "engine/language/languages.h"

namespace dragoman {

/// What a user says of a model whose files do not.
struct Hints {
    /// Each is blank unless it is given. What the target lacks, it takes from the source.
    struct Side {
        std::filesystem::path subwords;    // a SentencePiece model, or BPE codes
        std::filesystem::path dictionary;  // fairseq's
        /// How text becomes words first: "none", "moses", a mode of OpenNMT's tokenizer, or its options in
        /// JSON.
        std::string words;

        bool operator==(const Side&) const = default;
    };

    Direction direction;
    std::string prompt;
    Side source;
    Side target;
    /// As in OpenNMT's server: no tokenizer is looked for, and nothing is put around the text.
    bool isComplete = false;
    /// As Checkpoint::recipe. It is known by a name, which an import may change.
    std::string recipe;

    /// With the gaps filled from what an import left in `file`.
    Hints withSaved(const std::filesystem::path& file) const;
    /// Writes those that name no file beside a model, if there are any.
    void save(const std::filesystem::path& folder) const;

    bool operator==(const Hints&) const = default;
};

inline constexpr const char* hintsName = "dragoman-hints.json";

}  // namespace dragoman
