#include "engine/bitext/tmx.h"

#include <fmt/format.h>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "engine/text/unicode.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {
namespace {

// About half a million units, which take several times this while they are read.
constexpr std::uint64_t maxTmxBytes = 256'000'000;

using Unit = std::map<std::string, std::string>;  // by language

/// On one line. Only <hi> holds text for the reader; the other elements hold another format's codes.
std::string textOf(pugi::xml_node segment) {
    std::string text;
    for (pugi::xml_node node = segment.first_child(); node;) {
        if (node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata) text += node.value();
        if (std::string_view(node.name()) == "hi" && node.first_child()) {
            node = node.first_child();
            continue;
        }
        while (!node.next_sibling() && node.parent() != segment) node = node.parent();
        node = node.next_sibling();
    }
    std::string line;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
        line += end > at ? ' ' : text[at];
        at = std::max(end, at + 1);
    }
    return std::string(trimmed(line));
}

/// The language itself, or else a regional form of it.
const std::string* textIn(const Unit& unit, const std::string& language) {
    auto found = unit.find(language);
    if (found == unit.end())
        found = std::ranges::find_if(
            unit, [&](const auto& each) { return baseLanguage(each.first) == baseLanguage(language); });
    return found == unit.end() ? nullptr : &found->second;
}

std::string languageOf(pugi::xml_node variant) {
    return variant.attribute("xml:lang").as_string(variant.attribute("lang").value());
}

std::vector<Unit> unitsOf(pugi::xml_node body, const fs::path& file) {
    std::map<std::string, std::string> codes;
    std::vector<Unit> units;
    for (const pugi::xml_node node : body.children("tu")) {
        Unit& unit = units.emplace_back();
        for (const pugi::xml_node variant : node.children("tuv")) {
            const std::string given = languageOf(variant);
            const std::string text = textOf(variant.child("seg"));
            if (!isUtf8(text) || !isUtf8(given))
                throw FileError(file, "unit {} has characters that cannot be read; save it in UTF-8",
                                units.size());
            if (!codes.contains(given)) codes[given] = canonicalLanguage(given);
            unit.emplace(codes[given], text);
        }
    }
    return units;
}

pugi::xml_document load(const fs::path& file) {
    const std::string bytes = readFile(file, maxTmxBytes);
    pugi::xml_document document;
    if (const auto result =
            document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata);
        !result)
        throw FileError(file, "is not well-formed XML, at byte {}: {}", result.offset,
                        lowerCase(result.description()));
    if (!document.child("tmx")) throw FileError(file, "is XML, but not TMX");
    return document;
}

}  // namespace

std::vector<ParallelText> readAllOfTmx(const fs::path& file) {
    const pugi::xml_document document = load(file);
    const pugi::xml_node root = document.child("tmx");
    const std::vector<Unit> units = unitsOf(root.child("body"), file);
    std::map<Direction, ParallelText> texts;
    auto unit = units.begin();
    for (const pugi::xml_node node : root.child("body").children("tu")) {
        std::string from = canonicalLanguage(
            node.attribute("srclang").as_string(root.child("header").attribute("srclang").value()));
        if (textIn(*unit, from) == nullptr) from = canonicalLanguage(languageOf(node.child("tuv")));
        const std::string* source = textIn(*unit, from);
        for (const auto& [to, target] : *unit++) {
            if (source == nullptr || &target == source || from.empty() || to.empty()) continue;
            ParallelText& text = texts.try_emplace({from, to}, ParallelText{{from, to}}).first->second;
            text.sources.push_back(*source);
            text.references.push_back(target);
        }
    }
    if (texts.empty()) throw FileError(file, "has no unit with two languages");
    std::vector<ParallelText> all;
    all.reserve(texts.size());
    for (auto& [direction, text] : texts) all.push_back(std::move(text));
    return all;
}

ParallelText readTmx(const fs::path& file, Direction direction) {
    const pugi::xml_document document = load(file);
    const pugi::xml_node root = document.child("tmx");
    const std::vector<Unit> units = unitsOf(root.child("body"), file);
    std::set<std::string> languages;
    for (const Unit& unit : units)
        for (const auto& [language, text] : unit) languages.insert(baseLanguage(language));
    const std::string has =
        languages.empty() ? "no text" : printable(fmt::format("{}", fmt::join(languages, ", ")));

    const std::string named =
        baseLanguage(canonicalLanguage(root.child("header").attribute("srclang").value()));
    if (direction.from.empty() && languages.contains(named) && named != baseLanguage(direction.to))
        direction.from = named;
    for (const auto& [side, other] :
         {std::pair(&direction.from, &direction.to), {&direction.to, &direction.from}}) {
        if (!side->empty()) continue;
        if (languages.size() != 2 || !languages.contains(baseLanguage(*other)))
            throw FileError(file, "has {}; say which two languages are meant", has);
        *side = *languages.begin() == baseLanguage(*other) ? *languages.rbegin() : *languages.begin();
    }
    ParallelText text{direction};
    for (const Unit& unit : units) {
        const std::string* source = textIn(unit, direction.from);
        const std::string* reference = textIn(unit, direction.to);
        if (source == nullptr || reference == nullptr || source == reference) continue;
        text.sources.push_back(*source);
        text.references.push_back(*reference);
    }
    if (text.sources.empty()) throw FileError(file, "has no unit for {}; it has {}", inWords(direction), has);
    return text;
}

}  // namespace dragoman
