#include "engine/documents/pdf/protocol/messages.h"

#include <cstring>

#include "engine/support/json_file.h"

namespace dragoman::pdf {
namespace {

/// A page has thousands of these, so they go as they lie in memory.
template <class Item>
Json packed(const std::vector<Item>& items) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(items.data());
    return Json::binary({first, first + items.size() * sizeof(Item)});
}

template <class Item>
void unpack(const Json& json, std::vector<Item>& items) {
    const Json::binary_t& bytes = json.get_binary();
    items.resize(bytes.size() / sizeof(Item));
    std::copy_n(bytes.data(), items.size() * sizeof(Item), reinterpret_cast<std::uint8_t*>(items.data()));
}

/// Each as CBOR of its own, since a tree of JSON for all would take ten times their memory.
template <class Item>
Json eachEncoded(const std::vector<Item>& items) {
    Json all = Json::array();
    for (const Item& item : items) all.push_back(Json::binary(Json::to_cbor(item)));
    return all;
}

template <class Item>
void decodeEach(const Json& json, std::vector<Item>& items) {
    items.reserve(json.size());
    for (const Json& each : json) items.push_back(Json::from_cbor(each.get_binary()).get<Item>());
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage, readability-identifier-naming): the library finds them by these
// names
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, left, top, right, bottom)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Matrix, a, b, c, d, e, f)

void to_json(Json& json, const PageDrawing& page) {
    json = {page.width,          page.height,         page.visible,
            packed(page.glyphs), packed(page.shapes), packed(page.anchors)};
}

void from_json(const Json& json, PageDrawing& page) {
    page = {json.at(0), json.at(1), json.at(2)};
    unpack(json.at(3), page.glyphs);
    unpack(json.at(4), page.shapes);
    unpack(json.at(5), page.anchors);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Properties, labels, isSigned, isTagged, isArchival)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Look, family, isSerif, isMonospaced, colour, isUnderlined, isStruck,
                                   anchor, highlight)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SheetPlan::Patch, box, colour)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SheetPlan, page, toPage, glyphs, shapes, patches, isScan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cutout, sheet, box, baseline, colour, glyphs, rules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, end, look, isBold, isItalic, cutout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Text, text, spans, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, text, sheet, share, room, exclusions, firstBaseline, lastBaseline,
                                   pitch, indent, align, isJustified, isCentredInHeight, follows, group,
                                   marker, markerLeft, hasLeaders)

void to_json(Json& json, const Plan& plan) {
    json = {plan.language,
            plan.isRightToLeft,
            plan.isBilingual,
            plan.turns,
            plan.labels,
            eachEncoded(plan.sheets),
            eachEncoded(plan.cutouts),
            eachEncoded(plan.texts),
            eachEncoded(plan.frames)};
}

void from_json(const Json& json, Plan& plan) {
    plan = {.language = json.at(0),
            .isRightToLeft = json.at(1),
            .isBilingual = json.at(2),
            .turns = json.at(3),
            .labels = json.at(4)};
    decodeEach(json.at(5), plan.sheets);
    decodeEach(json.at(6), plan.cutouts);
    decodeEach(json.at(7), plan.texts);
    decodeEach(json.at(8), plan.frames);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, missing, scales)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TurnedPage, page, turns)
// NOLINTEND(misc-use-internal-linkage, readability-identifier-naming)

template <class Message>
std::string encoded(const Message& message) {
    std::string bytes(sizeof(std::uint64_t), '\0');
    Json::to_cbor(message, bytes);
    const std::uint64_t length = bytes.size() - sizeof length;
    std::memcpy(bytes.data(), &length, sizeof length);
    return bytes;
}

template <class Message>
Message decoded(std::string_view& bytes) {
    std::uint64_t length = 0;
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&length), sizeof length));
    const std::string_view own = bytes.substr(0, length);
    bytes.remove_prefix(own.size());
    return Json::from_cbor(own).get<Message>();
}

template std::string encoded(const Properties&);
template std::string encoded(const PageDrawing&);
template std::string encoded(const Plan&);
template std::string encoded(const Outcome&);
template std::string encoded(const std::vector<TurnedPage>&);
template Properties decoded(std::string_view&);
template PageDrawing decoded(std::string_view&);
template Plan decoded(std::string_view&);
template Outcome decoded(std::string_view&);
template std::vector<TurnedPage> decoded(std::string_view&);

}  // namespace dragoman::pdf
