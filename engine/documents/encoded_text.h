#pragma once

#include <string>

namespace dragoman {

/// How a kind of text names its own encoding.
enum class Declaration { None, Xml, Html, Xhtml, Gettext };

/// A file as UTF-8, and the way back to how it was stored.
class EncodedText {
public:
    /// Goes by a byte order mark, the declaration, and the bytes. `language` may be blank.
    EncodedText(std::string_view bytes, Declaration declaration, const std::string& language = {});

    /// Without a byte order mark. Where all lines end the same way, they end in a line feed.
    const std::string& text() const { return text_; }
    /// The legacy encoding that was taken, if nothing said so.
    std::string guess() const { return isGuessed_ ? encoding_ : ""; }

    /// A changed text in the file's encoding, or else in UTF-8 and declared as that.
    std::string encode(std::string text) const;

private:
    void decode(std::string_view bytes, const std::string& language);
    void adopt(std::string encoding, std::string_view bytes);

    Declaration declaration_;
    std::string text_;
    std::string encoding_ = "UTF-8";
    bool isGuessed_ = false;
    bool hasByteOrderMark_ = false;
    std::string lineEnd_ = "\n";
};

/// "UTF-16LE" or the like, by a byte order mark or the pattern of zeros. Blank for any other text.
std::string wideEncodingOf(std::string_view bytes);

}  // namespace dragoman
