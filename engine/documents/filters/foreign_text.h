#pragma once

#include <map>
#include <set>

#include "engine/documents/pass.h"

namespace dragoman {

/// Finds the languages, other than the source's, that a document styles some of its words with. Such words
/// stay as they are. A style alone proves little, since editors set it by the keyboard or the template.
class ForeignText {
public:
    /// For all the text of the document, before the first has(). `tag` is blank for unmarked text.
    void add(const std::string& tag, std::string_view text);
    /// `declared` is what the document as a whole says it is in.
    void settle(const std::string& declared, Pass& pass);

    bool has(const std::string& tag) const { return !foreign_.empty() && foreign_.contains(languageOf(tag)); }

private:
    struct Sample {
        std::string text;
        std::size_t bytes = 0;  // of all its text
    };

    static std::string languageOf(const std::string& tag);

    std::map<std::string, Sample> samples_;
    std::set<std::string> foreign_;
};

/// Adds words of XML that a model must not see, and the spaces around them.
void addKeptWords(std::string_view text, PassageBuilder& builder);

}  // namespace dragoman
