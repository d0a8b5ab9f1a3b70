#pragma once

#include <optional>
#include <string>

namespace dragoman {

/// How gettext picks the form of a message for a number.
struct PluralForms {
    int count = 2;
    std::string rule = "(n != 1)";

    /// Of a language, if they are known.
    static std::optional<PluralForms> of(const std::string& language);
    /// From the value of a header's Plural-Forms, unless that is still a template's.
    static std::optional<PluralForms> read(const std::string& header);

    std::string header() const;
    /// The form for one thing, or -1 if there is only one form.
    int singular() const;
    /// Whether that form is for other numbers too, such as 21, and so must show the number.
    bool singularShowsNumber() const;
};

}  // namespace dragoman
