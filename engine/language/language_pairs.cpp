#include "engine/language/language_pairs.h"

#include <fmt/core.h>
#include <unicode/locid.h>
#include <algorithm>
#include <set>

namespace dragoman {
namespace {

enum class Side { Source, Target };
enum Closeness { Unrelated, Unnamed, OtherScript, OtherRegion, NoRegion, SameRegion, Equal };

constexpr std::size_t maxListed = 6;

Closeness closenessOf(const std::string& offered, const std::string& wanted, Side side) {
    if (offered == wanted || wanted.empty()) return Equal;
    if (offered.empty()) return Unnamed;
    if (baseLanguage(offered) != baseLanguage(wanted)) return Unrelated;
    const icu::Locale named(offered.c_str());
    icu::Locale have = named;
    icu::Locale want(wanted.c_str());
    UErrorCode status = U_ZERO_ERROR;
    have.addLikelySubtags(status);
    want.addLikelySubtags(status);
    const std::string_view script = have.getScript();
    if (script != want.getScript() && !script.empty() && *want.getScript() != '\0')
        return side == Side::Source && *named.getScript() == '\0' ? OtherScript : Unrelated;
    if (std::string_view(have.getCountry()) == want.getCountry()) return SameRegion;
    return *named.getCountry() == '\0' ? NoRegion : OtherRegion;
}

struct Choice {
    std::string code;
    Closeness closeness = Unrelated;
};

/// Left open, it is English if that is there, and otherwise the first. It is never `other`, if there is a
/// choice.
Choice nearest(const std::vector<std::string>& codes, const std::string& wanted, Side side,
               const std::string& other = {}) {
    Choice best;
    for (const std::string& code : codes) {
        if (wanted.empty() && codes.size() > 1 && !other.empty() && baseLanguage(code) == baseLanguage(other))
            continue;
        const Closeness closeness = closenessOf(code, wanted, side);
        if (closeness > best.closeness || (wanted.empty() && code == "en")) best = {code, closeness};
    }
    return best;
}

bool isPairOf(const LanguagePairs::Block& block, const Direction& direction) {
    return direction.from != direction.to || direction.from.empty() ||
           block.from.size() * block.to.size() == 1;
}

void addNamed(std::vector<std::string>& all, const std::vector<std::string>& codes,
              const std::string& except) {
    for (const std::string& code : codes)
        if (!code.empty() && code != except && std::ranges::count(all, code) == 0) all.push_back(code);
}

}  // namespace

std::optional<Direction> LanguagePairs::match(const Direction& wanted) const {
    std::optional<Direction> best;
    int bestCloseness = 0;
    for (const Block& block : blocks) {
        const std::string& target = block.to.size() == 1 ? block.to.front() : wanted.to;
        const Choice from = nearest(block.from, wanted.from, Side::Source, target);
        const Choice to = nearest(block.to, wanted.to, Side::Target, from.code);
        const Direction direction{from.code, to.code};
        if (from.closeness * to.closeness <= bestCloseness || !isPairOf(block, direction)) continue;
        best = direction;
        bestCloseness = from.closeness * to.closeness;
    }
    return best;
}

bool LanguagePairs::names(const Direction& wanted) const {
    const auto found = match(wanted);
    return found && !found->from.empty() && !found->to.empty();
}

std::vector<std::string> LanguagePairs::sources(const std::string& to) const {
    std::vector<std::string> all;
    for (const Block& block : blocks)
        if (nearest(block.to, to, Side::Target).closeness != Unrelated) addNamed(all, block.from, to);
    return all;
}

std::vector<std::string> LanguagePairs::targets(const std::string& from) const {
    std::vector<std::string> all;
    for (const Block& block : blocks)
        if (nearest(block.from, from, Side::Source).closeness != Unrelated) addNamed(all, block.to, from);
    return all;
}

std::vector<Direction> LanguagePairs::directions() const {
    std::vector<Direction> all;
    for (const Block& block : blocks)
        for (const std::string& from : block.from)
            for (const std::string& to : block.to)
                if (isPairOf(block, {from, to})) all.push_back({from, to});
    return all;
}

bool LanguagePairs::isBilingual() const {
    const auto areOne = [](const std::vector<std::string>& codes) {
        return !codes.empty() && std::ranges::all_of(codes, [&](const std::string& code) {
            return baseLanguage(code) == baseLanguage(codes.front());
        });
    };
    return areOne(sources()) && areOne(targets());
}

std::string LanguagePairs::summary() const {
    const std::vector<std::string> from = sources();
    const std::vector<std::string> to = targets();
    if (std::max(from.size(), to.size()) <= maxListed)
        if (const auto all = directions(); all.size() <= maxListed) return describe(all);
    if (std::set(from.begin(), from.end()) == std::set(to.begin(), to.end()))
        return fmt::format("{} languages", from.size());
    const auto counted = [](const std::vector<std::string>& codes) {
        return codes.empty()       ? "any"
               : codes.size() == 1 ? codes.front()
                                   : fmt::format("{} languages", codes.size());
    };
    return fmt::format("{} into {}", counted(from), counted(to));
}

}  // namespace dragoman
