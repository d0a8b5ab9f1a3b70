#pragma once

#include "engine/text/encodings.h"

namespace dragoman {

/// How a kind of text names its own encoding.
enum class Declaration { None, Xml, Html, Xhtml, Gettext };

/// A file as UTF-8, and the way back to how it was stored.
class EncodedText {
public:
    EncodedText(std::string_view bytes, Declaration declaration, EncodingHints hints = {});

    /// Without a byte order mark. Where all lines end the same way, they end in a line feed.
    const std::string& text() const { return text_; }
    /// As in DecodedText.
    const std::string& notice() const { return notice_; }

    /// A changed text in the file's encoding, or else in UTF-8 and declared as that.
    std::string encode(std::string text) const;

private:
    Declaration declaration_;
    std::string text_;
    std::string encoding_;
    std::string notice_;
    bool hasByteOrderMark_ = false;
    std::string lineEnd_ = "\n";
};

}  // namespace dragoman
