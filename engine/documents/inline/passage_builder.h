#pragma once

#include <map>

#include "engine/documents/inline/passage.h"

namespace dragoman {

inline constexpr std::size_t maxNesting = 512;

/// Throws the error for markup that is deeper than that.
[[noreturn]] void refuseNesting();

class PassageBuilder {
public:
    /// A style that holds only text goes on where one with its key has just ended.
    void open(InlineStyle style);
    void close();

    void addText(std::string_view text);
    /// With one space for each run of white space, as in HTML.
    void addCollapsed(std::string_view text);
    /// With an inline object for each line feed, which is written as `lineFeed`.
    void addLines(std::string_view text, const std::string& lineFeed);
    void add(InlineObject inlineObject);

    /// Closes what is open.
    Passage finish();

private:
    void addCharacter(char32_t character);
    void addCell(char32_t character, int inlineObject);
    void settleLines();
    void lendLooksToObjects();

    Passage passage_;
    std::map<std::pair<int, std::string>, int> known_;  // styles that are not unique, by parent and key
    std::vector<std::size_t> starts_;                   // of the open styles, in cells
    int style_ = 0;
    char32_t last_ = 0;
};

/// Text with no markup.
Passage passageOf(std::string_view text);

}  // namespace dragoman
