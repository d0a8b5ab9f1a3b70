#pragma once

#include <span>

#include "engine/api/job.h"
#include "engine/storage/database.h"
#include "engine/support/folders.h"

namespace dragoman {

/// The sentences that models have finished, so that a job that was stopped goes on, and a revised document
/// costs only its changes. It is safe to delete.
class SentenceStore {
public:
    struct Entry {
        std::string key;
        std::string source;
        SharedTranslation translation;
    };

    struct Size {
        std::uint64_t sentences = 0;
        std::uint64_t bytes = 0;
    };

    static std::filesystem::path fileIn(const Folders& folders) { return folders.cache / "sentences.sqlite"; }
    static Size sizeIn(const Folders& folders);
    /// Also one that cannot be read.
    static void clear(const Folders& folders);

    /// What the keys of sentences start from: all that could change their translations.
    static std::string contextOf(const std::string& modelIdentity, const TranslationOptions& options);
    static std::string keyOf(const std::string& context, std::string_view source);

    explicit SentenceStore(const Folders& folders);

    /// Null if it is not there, or is damaged. The next add() then takes its place.
    SharedTranslation find(const std::string& key, std::string_view source);
    /// Beyond its limit, the oldest are forgotten.
    void add(std::span<const Entry> entries);

    /// Files that Dragoman wrote are known by their content.
    void noteResult(std::string_view bytes);
    bool isResult(std::string_view bytes);

private:
    Database database_;
};

}  // namespace dragoman
