#pragma once

#include <chrono>

#include "engine/language/languages.h"
#include "engine/storage/database.h"
#include "engine/support/folders.h"

namespace dragoman {

/// The texts that were translated in the window, newest first.
class History {
public:
    static constexpr std::size_t maxEntries = 5000;
    static constexpr std::size_t maxSourceBytes = 50'000;

    struct Entry {
        Direction direction;
        std::string source;
        std::string translation;
        std::chrono::sys_seconds time;
        std::int64_t id = 0;
        bool isCorrected = false;  // it is not stored
    };

    /// Nothing is written before the first entry.
    explicit History(const Folders& folders) : file_(folders.settings / "history.sqlite") {}

    /// It takes the place of an equal entry, and of the newest if that is only its beginning or is being
    /// corrected. Another translation of the same source stays, since a person may have written it. A source
    /// that is blank or too long is passed over.
    void add(const Entry& entry) const;
    /// Those that hold every word of `words` on either side, in any case.
    std::vector<Entry> search(std::string_view words, std::size_t maximum = maxEntries) const;
    void remove(const std::vector<std::int64_t>& ids) const;
    /// Also one that cannot be read.
    void clear() const;

private:
    std::filesystem::path file_;
};

}  // namespace dragoman
