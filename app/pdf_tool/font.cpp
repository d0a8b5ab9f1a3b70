#include "app/pdf_tool/font.h"

#include <qpdf/BufferInputSource.hh>
#include <qpdf/QPDFTokenizer.hh>

#include "engine/support/json_file.h"
#include "engine/support/resources.h"

namespace dragoman::pdf {
namespace {

constexpr double unitsInEm = 1000;
constexpr int serifFlag = 2;

std::uint32_t codeOf(std::string_view bytes) {
    std::uint32_t code = 0;
    for (const char each : bytes) code = code << 8 | static_cast<unsigned char>(each);
    return code;
}

std::uint32_t indexOf(const Object& number) {
    return static_cast<std::uint32_t>(std::max(numberOf(number), 0.0));
}

/// One line of a CMap: the codes from `first` to `last` stand for `value` and those after it.
struct Mapping {
    std::string section;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t value = 0;
    std::size_t codeBytes = 0;
};

std::vector<Mapping> mappingsOf(const Object& stream) {
    const auto input = std::make_shared<BufferInputSource>("CMap", dataOf(stream));
    QPDFTokenizer tokenizer;
    tokenizer.allowEOF();
    std::vector<Mapping> mappings;
    Mapping own;
    std::size_t operands = 0;
    bool isInList = false;
    for (QPDFTokenizer::Token token;
         (token = tokenizer.readToken(input, "", true)).getType() != QPDFTokenizer::tt_eof;) {
        const auto type = token.getType();
        if (type == QPDFTokenizer::tt_word) own.section = token.getValue();
        if (type == QPDFTokenizer::tt_word || type == QPDFTokenizer::tt_array_close) operands = 0;
        if (type != QPDFTokenizer::tt_string && type != QPDFTokenizer::tt_integer) {
            isInList = type == QPDFTokenizer::tt_array_open;
            continue;
        }
        const auto number = static_cast<std::uint32_t>(
            type == QPDFTokenizer::tt_string ? codeOf(token.getValue())
                                             : std::strtoul(token.getValue().c_str(), nullptr, 10));
        if (isInList) {
            mappings.push_back({own.section, own.first, own.first, number});
            ++own.first;
            continue;
        }
        if (operands == 0) own = {own.section, number, number, 0, token.getValue().size()};
        const bool isRange = own.section.ends_with("range");
        (isRange && operands == 1 ? own.last : own.value) = number;
        if (++operands < (isRange && own.section != "begincodespacerange" ? 3 : 2)) continue;
        mappings.push_back(own);
        operands = 0;
    }
    return mappings;
}

/// A PDF may leave out those of the 14 fonts that every viewer has. They are by code, from 32 on.
std::vector<double> standardWidthsOf(const std::string& name) {
    static const Json table = Json::parse(resource("resources/pdf/standard-widths.json"));
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (has("Courier")) return std::vector<double>(table.front().size(), 600);
    const std::string family = has("Symbol")  ? "Symbol"
                               : has("Zapf")  ? "Zapf"
                               : has("Times") ? "Times"
                                              : "Helvetica";
    const std::string weight = family + (has("Bold") ? "-Bold" : "");
    for (const std::string& key : {weight + (has("Italic") ? "-Italic" : ""), weight})
        if (table.contains(key)) return table[key];
    return table[family];
}

template <class Ranges>
auto rangeWith(const Ranges& ranges, std::uint32_t key) {
    auto found = ranges.upper_bound(key);
    return found == ranges.begin() || (--found)->second.last < key ? ranges.end() : found;
}

}  // namespace

Font::Font(const Object& dictionary) : object(dictionary) {
    nameOf(entryOf(object, {"/Subtype"})) == "/Type0" ? readComposite() : readSimple();
    if (coding_ != Coding::TwoBytes || !hasKnownCids_) spaces_.insert(' ');
    for (const Mapping& each : mappingsOf(entryOf(object, {"/ToUnicode"}))) {
        if (!each.section.starts_with("beginbf")) continue;
        if (each.first <= ' ' && each.last >= ' ') spaces_.erase(' ');
        for (const std::uint32_t space : {0x9U, 0x20U, 0xA0U})
            if (space >= each.value && space - each.value <= each.last - each.first)
                spaces_.insert(each.first + space - each.value);
    }
}

void Font::readSimple() {
    const bool isDrawn = nameOf(entryOf(object, {"/Subtype"})) == "/Type3";
    const double unit = isDrawn ? matrixOf(itemsOf(entryOf(object, {"/FontMatrix"}))).a : 1 / unitsInEm;
    const Object descriptor = entryOf(object, {"/FontDescriptor"});
    isSerif = (indexOf(entryOf(descriptor, {"/Flags"})) & serifFlag) != 0;
    usualWidth_ = numberOf(entryOf(descriptor, {"/MissingWidth"})) * unit;
    std::uint32_t code = indexOf(entryOf(object, {"/FirstChar"}));
    std::vector<double> widths;
    for (const Object& each : itemsOf(entryOf(object, {"/Widths"}))) widths.push_back(numberOf(each));
    if (widths.empty()) {
        code = ' ';
        widths = standardWidthsOf(nameOf(entryOf(object, {"/BaseFont"})));
    }
    for (const double width : widths) {
        widths_[code] = {code, width * unit};
        ++code;
    }
    std::erase(widths, 0);
    std::ranges::sort(widths);
    if (const double median = widths.empty() ? 0 : std::abs(widths[widths.size() / 2] * unit);
        isDrawn && median > 0 && (median < 0.2 || median > 1.5))
        em = 2 * median;
}

void Font::readComposite() {
    const std::vector<Object> descendants = itemsOf(entryOf(object, {"/DescendantFonts"}));
    const Object font = descendants.empty() ? Object::newNull() : descendants.front();
    isSerif = (indexOf(entryOf(font, {"/FontDescriptor", "/Flags"})) & serifFlag) != 0;
    usualWidth_ = numberOf(entryOf(font, {"/DW"}), unitsInEm) / unitsInEm;
    const std::vector<Object> widths = itemsOf(entryOf(font, {"/W"}));
    for (std::size_t i = 0; i + 1 < widths.size(); i += 2) {
        std::uint32_t cid = indexOf(widths[i]);
        if (Object next = widths[i + 1]; next.isArray()) {
            for (const Object& width : itemsOf(next)) {
                widths_[cid] = {cid, numberOf(width) / unitsInEm};
                ++cid;
            }
        } else if (++i + 1 < widths.size()) {
            widths_[cid] = {indexOf(next), numberOf(widths[i + 1]) / unitsInEm};
        }
    }
    Object encoding = entryOf(object, {"/Encoding"});
    const std::string name = nameOf(encoding);
    isVertical = name.ends_with("-V") || numberOf(entryOf(encoding, {"/WMode"})) == 1;
    hasKnownCids_ = name.empty() || name.starts_with("/Identity");
    Object ordering = entryOf(font, {"/CIDSystemInfo", "/Ordering"});
    isUnmapped = name.starts_with("/Identity") && ordering.isString() &&
                 ordering.getStringValue() == "Identity" && entryOf(object, {"/ToUnicode"}).isNull() &&
                 !entryOf(font, {"/CIDToGIDMap"}).isStream();
    coding_ = hasKnownCids_ || name.starts_with("/Uni") ? Coding::TwoBytes : Coding::Mixed;
    if (encoding.isStream()) readCMap(encoding);
}

void Font::readCMap(const Object& stream) {
    std::set<std::size_t> lengths;
    for (const Mapping& each : mappingsOf(stream)) {
        if (each.section == "begincodespacerange") lengths.insert(each.codeBytes);
        if (each.section.starts_with("begincid")) cids_[each.first] = {each.last, each.value};
    }
    if (lengths.contains(1)) coding_ = lengths.size() == 1 ? Coding::OneByte : Coding::Mixed;
}

Font::Character Font::firstOf(std::string_view string) const {
    constexpr std::uint32_t asciiEnd = 0x80;
    const bool isWide =
        coding_ == Coding::TwoBytes || (coding_ == Coding::Mixed && codeOf(string.substr(0, 1)) > asciiEnd);
    const std::string_view bytes = string.substr(0, isWide ? 2 : 1);
    const std::uint32_t code = codeOf(bytes);
    Character character{bytes, code, usualWidth_, spaces_.contains(code)};
    const auto cid = rangeWith(cids_, code);
    // East Asian fonts with a named encoding have letters of full or half width.
    if (!hasKnownCids_)
        character.width = code < asciiEnd ? 0.5 : 1;
    else if (const auto own =
                 rangeWith(widths_, cid == cids_.end() ? code : cid->second.value + code - cid->first);
             own != widths_.end())
        character.width = own->second.value;
    return character;
}

}  // namespace dragoman::pdf
