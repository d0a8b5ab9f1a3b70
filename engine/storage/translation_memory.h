#pragma once

#include "engine/language/languages.h"
#include "engine/storage/database.h"
#include "engine/support/folders.h"

namespace dragoman {

/// Translations that the user has corrected or imported. In a document, one takes the place of the model's
/// where a sentence is the same but for its spaces.
class TranslationMemory {
public:
    struct Unit {
        Direction direction;
        std::string source;
        std::string target;
        std::int64_t id = 0;  // a newer unit has a higher one
    };

    /// What restore() takes to undo something, in the other order.
    struct Changes {
        std::vector<Unit> removed;
        std::vector<Unit> added;
    };

    static std::filesystem::path fileIn(const Folders& folders) {
        return folders.projectFolder() / "memory.sqlite";
    }
    /// The form in which sentences are compared.
    static std::string keyOf(std::string_view source);

    /// Whether a unit for one pair of languages is also for the other, in whatever region.
    static bool serves(const Direction& unit, const Direction& wanted);

    explicit TranslationMemory(const Folders& folders);

    /// For these languages, or else for the same ones in the closest other regions.
    std::optional<std::string> find(const Direction& direction, std::string_view source);
    /// If this pair was only inferred from a paragraph, the translations of that paragraph's other sentences.
    std::vector<std::string> rivalsOf(std::string_view source, std::string_view target);
    /// In all languages, the newest first.
    std::vector<Unit> unitsOf(std::string_view source);
    /// Back to what unitsOf() gave.
    void reset(std::string_view source, const std::vector<Unit>& units);
    /// Each replaces an earlier one with its languages and its source.
    void add(const std::vector<Unit>& units);
    /// Whether there was one.
    bool remove(const Direction& direction, std::string_view source);

    /// Takes out these very units and adds those. Throws, and does neither, if that would overwrite another.
    void replace(const std::vector<Unit>& removed, const std::vector<Unit>& added);
    /// The same to undo or redo a change. A pair that was inferred stays in doubt, and a translation that has
    /// come since stays in place. Returns the number of those.
    std::size_t restore(const std::vector<Unit>& removed, std::vector<Unit> added);

    std::optional<Unit> at(std::int64_t id);
    /// In order.
    std::vector<Unit> after(std::int64_t id, std::size_t maximum);
    /// The newest of those that hold every word of `words` on either side, in any case. A plain letter also
    /// finds those with accents.
    std::vector<Unit> search(std::string_view words, std::size_t maximum);
    std::size_t size();

    // A blank side of `direction` is any language.
    std::vector<Unit> list(const Direction& direction = {});
    std::size_t clear(const Direction& direction = {});
    /// These return the number of units.
    std::size_t importTmx(const std::filesystem::path& file, const Direction& direction = {},
                          Changes* changes = nullptr);
    std::size_t exportTmx(const std::filesystem::path& file, const Direction& direction = {});

private:
    /// `rest` is the end of the statement, from FROM on.
    std::vector<Unit> select(const std::string& rest, const std::vector<std::string_view>& values = {});
    /// The unit that this one would overwrite.
    std::optional<Unit> inPlaceOf(const Unit& unit);
    void erase(const std::vector<Unit>& units);
    bool hasInferred();
    void insert(const Unit& unit);
    void insertGiven(const std::vector<Unit>& units);

    Database database_;
};

}  // namespace dragoman
