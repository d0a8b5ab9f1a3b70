#pragma once

#include <optional>

#include "engine/language/languages.h"

namespace dragoman {

/// The directions that a model translates in. The codes are canonical, and a blank one stands for a language
/// that the model does not name.
struct LanguagePairs {
    /// From each of some languages into each of some others.
    struct Block {
        std::vector<std::string> from;
        std::vector<std::string> to;

        bool operator==(const Block&) const = default;
    };

    std::vector<Block> blocks;

    static LanguagePairs of(const Direction& only) { return {{{{only.from}, {only.to}}}}; }

    /// The direction nearest to `wanted`, whose blank sides are left open. Another region will do, and for a
    /// source that names no script, another script.
    std::optional<Direction> match(const Direction& wanted) const;
    bool serves(const Direction& wanted) const { return match(wanted).has_value(); }
    /// Whether it serves `wanted` with languages that it names.
    bool names(const Direction& wanted) const;

    /// The named sources that it translates into `to`, and the named targets that it reaches from `from`.
    std::vector<std::string> sources(const std::string& to = {}) const;
    std::vector<std::string> targets(const std::string& from = {}) const;
    /// Every pair: tens of thousands for some models.
    std::vector<Direction> directions() const;
    /// Whether it is made for one language, or its variants, on each side.
    bool isBilingual() const;
    /// With more targets, its first is unlikely to be the one that is wanted.
    bool hasFewTargets() const { return targets().size() <= 8; }
    /// Such as "en-de, en-fr" or "100 languages".
    std::string summary() const;

    bool operator==(const LanguagePairs&) const = default;
};

}  // namespace dragoman
