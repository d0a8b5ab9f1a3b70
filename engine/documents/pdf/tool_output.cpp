#include <charconv>
#include <map>
#include <pugixml.hpp>

#include "engine/documents/pdf/stages.h"
#include "engine/support/progress.h"
#include "platform/error.h"

namespace dragoman::pdf {
namespace {

constexpr double farthest = 100'000;  // in points

struct Font {
    double size = 0;
    bool isBold = false;
    bool isItalic = false;
    bool isMonospaced = false;
    bool isSymbolic = false;
    bool isMath = false;
    Look look;
};

double numberOf(const pugi::xml_node& node, const char* name) {
    // Not as_double, which follows the locale's decimal mark.
    const std::string_view text = node.attribute(name).value();
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return std::isfinite(number) ? std::clamp(number, -farthest, farthest) : 0;
}

/// "TimesNewRomanPS-BoldMT" is of "TimesNewRoman", which Fontconfig finds without its spaces.
std::string familyOf(std::string_view name) {
    name = name.substr(0, name.find_first_of("-,"));
    for (const std::string_view ending : {"MT", "PS"})
        if (name.ends_with(ending)) name.remove_suffix(ending.size());
    return printable(name);
}

/// The tool knows only the commonest names for weight and slant.
Font fontOf(const pugi::xml_node& node, PdfReaderVersion version) {
    const std::string_view family = node.attribute("family").value();
    const std::string name = lowerCase(family.substr(family.find('+') + 1));
    const auto has = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != std::string::npos; });
    };
    // One is a maker of fonts, and the other a script.
    const bool onlySoundsMono = version > PdfReaderVersion::WithDrawing && has({"monotype", "monoton"});
    Font font{
        numberOf(node, "size"),
        has({"bold", "black", "heavy", "demi", "l-medi", "cmbx", "cmb10", "ssbx", "sfbx", "-bd", "tb-"}),
        has({"ital", "obli", "slant", "cmti", "cmsl", "bxti", "sfti", "-it"}),
        (has({"mono"}) && !onlySoundsMono) ||
            has({"courier", "consol", "nimbusmon", "cmtt", "sftt", "menlo"}),
        has({"symbol", "dings", "dingbats"}),
        has({"math", "cmmi", "cmsy", "cmex", "cmbsy", "msam", "msbm", "txmi", "txsy", "txex", "pxsy", "mtmi",
             "mtsy", "rsfs", "eufm", "stmary", "mt-extra", "emoji", "standardsym"})};
    const bool isSans =
        has({"sans", "arial", "helvet", "calibri", "carlito", "aptos", "verdana", "tahoma", "segoe", "roboto",
             "gothic", "cmss", "sfss", "sfsx", "nimbussan", "biolinum", "ubuntu", "lato"});
    const bool isSerif = name.starts_with("cm") || name.starts_with("sf") ||
                         has({"serif",    "times",    "roman",  "nimbusrom", "georgia", "cambria", "caladea",
                              "garamond", "palatino", "pallad", "antiqua",   "bookman", "century", "minion",
                              "libertin", "charter",  "termes", "pagella",   "utopia",  "baskerv", "caslon",
                              "stix",     "mincho",   "song",   "simsun",    "batang"});
    // A font of neither kind is left without a name, so that what the PDF says of it counts.
    font.look = {isSans || isSerif || font.isMonospaced ? familyOf(family.substr(family.find('+') + 1)) : "",
                 isSerif && !isSans, font.isMonospaced};
    if (const std::string_view colour = node.attribute("color").value(); !colour.empty())
        std::from_chars(colour.data() + 1, colour.data() + colour.size(), font.look.colour, 16);
    return font;
}

bool isPrivate(char32_t character) {
    return (character >= 0xE000 && character <= 0xF8FF) || character >= 0xF0000;
}

/// Old TeX fonts draw an accent by itself, and then its letter.
std::string withAccent(char32_t accent, char32_t letter) {
    constexpr std::u32string_view spacing = U"´¨ˆˇ˜¸˘˚˝¯˙";
    constexpr std::u32string_view combining =
        U"\u0301\u0308\u0302\u030C\u0303\u0327\u0306\u030A\u030B\u0304\u0307";
    const std::size_t at = spacing.find(accent);
    // In "it´s", it stands for an apostrophe.
    if (at == std::u32string_view::npos || (accent == U'´' && letter == 's') || !isLetter(letter)) return {};
    const std::string both = composed(utf8Of(letter == U'ı' ? 'i' : letter) + utf8Of(combining[at]));
    return countCharacters(both) == 1 ? both : std::string();
}

std::string cleaned(std::string_view raw, const Font& font, std::size_t& lostCharacters) {
    // Word processors draw bullets from private places in their fonts.
    if (const std::string_view body = trimmed(raw); countCharacters(body) == 1) {
        const char32_t only = characterAt(body, 0);
        if (isPrivate(only) && (font.isSymbolic || (only >= 0xF000 && only <= 0xF0FF))) return "•";
    }
    std::string text;
    for (std::size_t offset = 0; offset < raw.size();) {
        const char32_t each = nextCharacter(raw, offset);
        if (isSpace(each)) {
            text += ' ';
        } else if (each < ' ' || (each >= 0x7F && each < 0xA0) || (each >= 0xFFFD && each <= 0xFFFF) ||
                   isPrivate(each)) {
            ++lostCharacters;
        } else if (each >= 0xFB00 && each <= 0xFB06) {
            text += compatible(utf8Of(each));
        } else if (const std::string both = withAccent(each, characterAt(raw, offset)); !both.empty()) {
            text += both;
            nextCharacter(raw, offset);
        } else if (each != 0x200B) {
            text += utf8Of(each);
        }
    }
    return text;
}

/// The tool does not always nest its tags, so each becomes an empty element: <b/> starts and <end-b/> ends.
std::string withFlatTags(std::string_view line) {
    std::string flat;
    for (const char each : line) {
        if (each == '>' && !flat.ends_with('/')) flat += '/';
        if (each == '/' && flat.ends_with('<'))
            flat += "end-";
        else if (each != '\0')
            flat += each;
    }
    return flat;
}

void addFragment(const pugi::xml_node& start, const Font& font, SourcePage& page) {
    const double left = numberOf(start, "left");
    const double top = numberOf(start, "top");
    const double width = numberOf(start, "width");
    const double height = numberOf(start, "height");
    Fragment fragment{.box = {left + std::min(width, 0.0), top + std::min(height, 0.0),
                              left + std::max(width, 0.0), top + std::max(height, 0.0)},
                      .font = start.attribute("font").as_int(),
                      .isMonospaced = font.isMonospaced,
                      .isMath = font.isMath || font.isSymbolic};
    // Bitmap fonts tell no true size.
    fragment.size = std::max(font.size > 2 ? font.size : std::abs(height), 1.0);
    const std::size_t lostBefore = page.lostCharacters;
    PdfRun look{"", font.isBold, font.isItalic, false, font.look};
    for (pugi::xml_node node = start.next_sibling(); !node.empty(); node = node.next_sibling()) {
        const std::string_view name = node.name();
        if (name == "b" || name == "end-b") look.isBold = font.isBold || name == "b";
        if (name == "i" || name == "end-i") look.isItalic = font.isItalic || name == "i";
        appendText(fragment.runs, cleaned(node.value(), font, page.lostCharacters), look);
    }
    const std::string text = textOf(fragment.runs);
    // Text that runs up or down the page gets no width, and text upside down gets less.
    fragment.isTurned = width < 0.01 && hasLetter(text);
    const bool isBlank = trimmed(text).empty();
    page.hasLossInText |= !isBlank && !font.isMath && page.lostCharacters > lostBefore;
    if (!isBlank || (!text.empty() && !page.fragments.empty())) page.fragments.push_back(std::move(fragment));
}

}  // namespace

std::vector<SourcePage> parseToolOutput(std::string_view output, const std::stop_token& stop,
                                        PdfReaderVersion version) {
    std::vector<SourcePage> pages;
    std::map<int, Font> fonts;
    pugi::xml_document document;
    // Each element has a line of its own. Parsed by itself, a faulty one spoils no other.
    for (std::size_t begin = 0, end = 0; begin < output.size(); begin = end + 1) {
        if (stop.stop_requested()) throw Cancelled();
        end = std::min(output.find('\n', begin), output.size());
        const std::string_view line = output.substr(begin, end - begin);
        std::string flat = withFlatTags(line.substr(std::min(line.find('<'), line.size())));
        document.load_buffer_inplace(flat.data(), flat.size(),
                                     pugi::parse_escapes | pugi::parse_fragment | pugi::parse_ws_pcdata,
                                     pugi::encoding_utf8);
        const pugi::xml_node node = document.first_child();
        const std::string_view name = node.name();
        if (name == "page")
            pages.push_back({.number = static_cast<int>(pages.size()) + 1,
                             .width = numberOf(node, "width"),
                             .height = numberOf(node, "height"),
                             .version = version});
        else if (name == "fontspec")
            fonts[node.attribute("id").as_int()] = fontOf(node, version);
        else if (name == "text" && !pages.empty())
            addFragment(node, fonts[node.attribute("font").as_int()], pages.back());
    }
    return pages;
}

}  // namespace dragoman::pdf
