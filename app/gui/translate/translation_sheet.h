#pragma once

#include <QStringList>
#include <functional>
#include <map>
#include <optional>

#include "app/gui/translate/text_edit.h"
#include "engine/api/translation.h"

namespace dragoman::gui {

/// The translation as it is shown: sentences and the gaps between them, each with the source that it stands
/// for and what the user has made of it. It says how the shown text must change, and touches no widget.
class TranslationSheet {
public:
    /// Even pieces are gaps, and odd ones are sentences.
    struct Piece {
        std::string_view source;
        SharedTranslation translation;
        QString shown;
        std::optional<QString> edit;
        bool absorbed = false;  // an edit ran into it, so its text is part of the piece before
        bool outdated = true;   // `shown` is not yet what it should be
        bool breaksLine = false;
        std::string_view joint;     // what a gap becomes
        QString provisional;        // stands in until there is a translation
        bool isRemembered = false;  // its translation is from the memory
        SharedTranslation ofEdit;   // if the model wrote the end of the edit

        /// The translation whose flags and alignment hold for what is shown. Null if none does.
        const Translation* checked() const {
            return outdated ? nullptr : edit ? ofEdit.get() : translation.get();
        }
    };
    struct Replacement {
        int begin = 0;
        int end = 0;
        QString text;
    };
    struct Tally {
        qsizetype sentences = 0;
        qsizetype untranslated = 0;
        qsizetype flagged = 0;
        qsizetype edited = 0;
        qsizetype remembered = 0;
        qsizetype provisional = 0;  // of the untranslated
    };

    static bool isSentence(std::size_t piece) { return piece % 2 == 1; }
    const std::vector<Piece>& pieces() const { return pieces_; }
    Tally tally() const;
    /// In the shown text.
    Range placeOf(std::size_t piece) const;
    /// Whether a piece is a sentence that no edit has joined to another.
    bool standsAlone(std::size_t piece) const {
        return isSentence(piece) && !isAbsorbed(piece) && !isAbsorbed(piece + 1);
    }
    /// The whole text as it should be, without soft breaks.
    QString text() const;

    /// Pieces whose source is unchanged keep their translations and edits.
    Replacement setSource(std::shared_ptr<const std::string> source, std::span<const Segment> spans);
    void setSentence(std::size_t sentence, SharedTranslation translation, bool isRemembered = false);
    /// Says where the edit of a piece came from.
    void vouchFor(std::size_t piece, SharedTranslation translation);
    void setProvisional(std::size_t sentence, QString text);
    /// Drops the translations. Edits belong to a target language, and come back with it.
    void restart(std::string language);

    /// Brings about `budget` characters up to date. Replacements are to be applied in order.
    std::vector<Replacement> update(qsizetype budget);
    /// Records what the user changed in the shown text.
    void edit(const Replacement& change);
    /// Shows a stored translation as edits: one for each piece, or one for all. An edit goes when the model
    /// turns out to have the same words.
    void adopt(const QStringList& stored);
    void revert(std::size_t piece);
    void revertAll();

private:
    /// An edit, with the sources of the further pieces that it absorbed.
    struct OldEdit {
        QString text;
        std::vector<std::string> absorbed;
    };

    bool isAbsorbed(std::size_t piece) const { return piece < pieces_.size() && pieces_[piece].absorbed; }
    std::optional<qsizetype> keepAt(std::size_t piece, const std::function<bool(const QString&)>& isThere);
    void distribute(std::size_t first, std::size_t last, QStringView text);
    QString original(std::size_t piece) const;
    std::string keyOf(std::size_t piece) const;
    void setEditsAside(std::size_t begin, std::size_t end);
    void restoreEdits(std::size_t begin, std::size_t end);
    void placeSoftBreaks();

    std::shared_ptr<const std::string> source_;
    std::vector<Piece> pieces_{Piece{}};
    std::string language_;
    /// Of sentences that have left the source, for when they are pasted back or their removal is undone.
    std::multimap<std::string, OldEdit> oldEdits_;
};

}  // namespace dragoman::gui
