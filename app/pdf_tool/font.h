#pragma once

#include <map>
#include <set>

#include "app/pdf_tool/objects.h"

namespace dragoman::pdf {

/// What it takes to follow a font's strings along a line. Poppler reads their characters.
class Font {
public:
    struct Character {
        std::string_view bytes;
        std::uint32_t code = 0;
        double width = 0;  // in units of the font's size
        bool isSpace = false;
    };

    explicit Font(const Object& dictionary);

    /// The first of a string that is not empty.
    Character firstOf(std::string_view string) const;

    const Object object;
    bool isVertical = false;
    bool isSerif = false;
    /// Its codes only number its glyphs, and Poppler would take them for characters.
    bool isUnmapped = false;
    /// The true size of its letters in units of the size that it is set in, which says little of a bitmap
    /// font.
    double em = 1;

private:
    template <class Value>
    struct Range {
        std::uint32_t last = 0;
        Value value{};
    };

    void readSimple();
    void readComposite();
    void readCMap(const Object& stream);

    enum class Coding { OneByte, TwoBytes, Mixed } coding_ = Coding::OneByte;
    bool hasKnownCids_ = true;
    double usualWidth_ = 0;
    std::map<std::uint32_t, Range<double>> widths_;  // by the first code or CID
    std::map<std::uint32_t, Range<std::uint32_t>> cids_;
    std::set<std::uint32_t> spaces_;
};

}  // namespace dragoman::pdf
