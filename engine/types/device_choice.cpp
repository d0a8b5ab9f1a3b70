#include "engine/types/device_choice.h"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>

namespace dragoman {

std::optional<DeviceChoice> DeviceChoice::parse(std::string_view text) {
    if (text == "auto") return DeviceChoice{Kind::Auto};
    if (text == "cpu") return DeviceChoice{Kind::Cpu};
    DeviceChoice choice{Kind::Gpu};
    if (text == "cuda") return choice;
    if (!text.starts_with("cuda:")) return {};
    const char* end = text.data() + text.size();
    for (const char* separator = &text[4]; separator != end;) {
        int card = -1;
        separator = std::from_chars(separator + 1, end, card).ptr;
        if (card < 0 || (separator != end && *separator != ',') || std::ranges::count(choice.cards, card) > 0)
            return {};
        choice.cards.push_back(card);
    }
    return choice;
}

std::string DeviceChoice::text() const {
    if (kind != Kind::Gpu) return kind == Kind::Auto ? "auto" : "cpu";
    return cards.empty() ? "cuda" : fmt::format("cuda:{}", fmt::join(cards, ","));
}

}  // namespace dragoman
