#pragma once

#include "engine/documents/filters/messages/message_syntax.h"

namespace dragoman {

/// What a program fills into a message: %s, %(name)s, {0} and the like.
class Placeholders {
public:
    struct Syntax {
        bool isPrintf = false;     // even a lone percent sign is a placeholder
        bool takesNumbers = true;  // %2$s may be written
        bool isInXml = false;
    };

    /// `message` is all the text that addText() will be given.
    Placeholders(std::string_view message, Syntax syntax);

    /// Those that a model could spoil or confuse become objects.
    void addText(std::string_view text, PassageBuilder& builder);

    /// Numbers those that have changed places. False if the program would fail with this translation.
    bool settle(Passage& passage, const TextCells& translation) const;

    bool areSameIn(std::string_view other) const;

private:
    void addWords(std::string_view text, PassageBuilder& builder) const;

    Syntax syntax_;
    std::vector<std::string> all_;  // sorted
    std::size_t unnamed_ = 0;
    MessageSyntax structure_;
};

}  // namespace dragoman
