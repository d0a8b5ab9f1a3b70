#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "kernels/ops.h"

namespace dragoman {

inline constexpr std::uint64_t maxVocabularyBytes = 64'000'000;
/// Models pad their vocabulary with sentinels and filler, but never by this much.
inline constexpr int maxFillerTokens = 1024;

/// A model's own numbering of pieces, where that is not its subword model's.
struct Vocabulary {
    std::filesystem::path file;
    std::vector<std::string> pieces;
    std::unordered_map<std::string, TokenId> ids;
    std::string unknown = "<unk>";

    /// Of two pieces with one spelling, the first is found.
    void add(std::string piece);
    /// Throws if the id lies far beyond `expectedSize`.
    void place(std::string piece, std::uint64_t id, std::size_t expectedSize);

    /// A JSON object of pieces and ids, or a JSON array of pieces.
    static Vocabulary readJson(const std::filesystem::path& file);
    /// One piece a line.
    static Vocabulary readLines(const std::filesystem::path& file);
    /// fairseq's four control tokens, and then its lines of `piece count`.
    static Vocabulary readFairseq(const std::filesystem::path& file);
    /// Marian's lines of `piece: id`.
    static Vocabulary readYaml(const std::filesystem::path& file);
};

using SharedVocabulary = std::shared_ptr<const Vocabulary>;

inline constexpr std::array fairseqControls{"<s>", "<pad>", "</s>", "<unk>"};

/// The lines of a list of pieces or rules, without spaces around them or blank lines after them.
std::vector<std::string_view> entryLines(std::string_view text, const std::filesystem::path& origin);

/// The entries of Marian's file. YAML libraries would take pieces such as `null` and `1` for other things.
std::vector<std::pair<std::string, std::uint64_t>> parseYamlVocabulary(std::string_view text,
                                                                       const std::filesystem::path& origin);

}  // namespace dragoman
