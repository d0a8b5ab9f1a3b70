#pragma once

#include "engine/documents/paragraph.h"

namespace dragoman {

/// Markup around text, such as bold or a link.
struct InlineStyle {
    std::string open;
    std::string close;
    /// It must stay in one piece, as a link must. Others may be closed and opened again.
    bool isUnique = false;
    /// It is closed before an inline object, as a run of an office document is.
    bool holdsOnlyText = false;
    /// Styles with the same key look the same. By default it is `open`.
    std::string key;
    int parent = 0;
    Emphasis emphasis;
};

/// Markup between characters.
struct InlineObject {
    enum class Kind {
        Object,   // takes a word's place in the sentence
        Break,    // no sentence runs over it
        Wrap,     // takes a space's place, as far into the translation as it was into the source
        Line,     // a Wrap if a sentence plainly runs over it, and else a Break
        Opening,  // has no width, and stays before the next word
        Closing,  // has no width, and stays after the last word
    };

    Kind kind = Kind::Object;
    std::string markup;
    /// What a bilingual result has for it in the copy of the source.
    std::string shown;
    /// An Opening and a Closing that share it stay around their words.
    std::string pair;
    bool isText = false;     // it may stand in a style that holds only text
    bool mayRepeat = false;  // the copy of the source has its markup, and not what it shows
};

/// A character or an inline object, and the innermost style around it.
struct TextCell {
    char32_t character = 0;  // as in the paragraph's text; 0 if it has no width
    int style = 0;
    int inlineObject = -1;

    bool isInlineObject() const { return inlineObject >= 0; }
    bool operator==(const TextCell&) const = default;
};

using TextCells = std::vector<TextCell>;

/// A paragraph with its markup. Its translation is other cells with the same styles and inline objects.
struct Passage : Paragraph {
    std::vector<InlineStyle> styles{InlineStyle{}};  // a tree, whose root is no markup at all
    std::vector<InlineObject> inlineObjects;
    TextCells cells;

    bool isWithin(int style, int outer) const {
        while (style > outer) style = styles[style].parent;
        return style == outer;
    }

    /// The innermost that both are within.
    int sharedStyle(int one, int other) const {
        while (!isWithin(other, one)) one = styles[one].parent;
        return one;
    }

    /// Whether `style` is only the look of a run of text that stands directly in `outer`.
    bool isRunIn(int style, int outer) const {
        return styles[style].holdsOnlyText && !styles[style].isUnique && styles[style].parent == outer;
    }
};

}  // namespace dragoman
