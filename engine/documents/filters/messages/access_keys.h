#pragma once

#include <optional>
#include <string>

namespace dragoman {

/// The sign before the letter that a menu underlines, as in "&File" and "E_xit". The other messages of a
/// file tell it from "rock&roll" and "file_name".
class AccessKeys {
public:
    /// With `areUsual`, an ampersand or an underscore in a capitalised word needs no other evidence.
    explicit AccessKeys(bool areUsual) : areUsual_(areUsual) {}

    /// For each message, before the first find().
    void note(std::string_view message);
    std::optional<std::size_t> find(std::string_view message) const;

private:
    bool areUsual_;
    std::string signs_;  // those that the file plainly uses
};

/// Before the first letter. Chinese, Japanese and Korean keep the source's `letter`, in brackets.
std::string withAccessKey(std::string translation, char sign, char32_t letter);

}  // namespace dragoman
