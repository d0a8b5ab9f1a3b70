#pragma once

#include <filesystem>
#include <string>
#include <unordered_set>

#include "engine/tokenizer/merge_table.h"

namespace dragoman {

/// The merge rules that subword-nmt, fastBPE and OpenNMT's tokenizer learn.
class BpeCodes {
public:
    /// OpenNMT's tokenizer never parts a combining mark from its letter.
    enum class Marks { Apart, WithTheirLetters };

    /// `file` is for messages.
    BpeCodes(std::string_view text, const std::filesystem::path& file);

    /// The pieces of a word.
    std::vector<TextSpan> split(std::string_view word, Marks marks = Marks::Apart) const;
    /// Whether merging can give this piece, at a word's end or elsewhere.
    bool gives(const std::string& piece) const;

private:
    int symbolOf(const std::string& spelling) const;

    std::unordered_map<std::string, int> symbols_;
    std::unordered_set<int> merged_;
    MergeTable merges_;
    bool endIsSymbol_ = false;  // in the oldest form, the end of a word is not glued to its last letter
};

}  // namespace dragoman
