#include <gtest/gtest.h>

#include <random>

#include "app/gui/translate/text_edit.h"
#include "app/gui/translate/translation_sheet.h"

namespace dragoman::gui {
namespace {

/// A sheet with a string for its editor, and capitals for its translations.
class Sheets : public ::testing::Test {
protected:
    void apply(const TranslationSheet::Replacement& change) {
        shown.replace(change.begin, change.end - change.begin, change.text);
    }

    std::string setSource(const std::string& text, qsizetype budget = 1'000'000) {
        const auto spans = splitSegments(text, {{"en"}});
        apply(sheet.setSource(std::make_shared<std::string>(text), spans));
        for (std::size_t i = 0; i < spans.size(); ++i) {
            const QString sentence = QString::fromStdString(std::string(spans[i].in(text)));
            sheet.setSentence(i,
                              std::make_shared<Translation>(Translation{sentence.toUpper().toStdString()}));
        }
        for (const auto& change : sheet.update(budget)) apply(change);
        return shown.toStdString();
    }

    void type(const TranslationSheet::Replacement& change) {
        apply(change);
        sheet.edit(change);
    }

    TranslationSheet sheet;
    QString shown;
};

TEST_F(Sheets, AnEditLastsUntilItsOwnSourceChanges) {
    setSource("One. Two. Three.");
    type({5, 8, "Zwei"});
    EXPECT_EQ(setSource("Zero. First. Two. Last."), "ZERO. FIRST. Zwei. LAST.");
    EXPECT_EQ(setSource("Zero. Second."), "ZERO. SECOND.");
    EXPECT_EQ(setSource("Two.\nZero."), "Zwei.\nZERO.");
}

TEST_F(Sheets, EditsAtEdgesAndAcrossSentencesSurvive) {
    setSource("One. Two. Three. Four.");
    type({4, 4, "!"});
    type({8, 13, "-"});
    EXPECT_EQ(setSource("New. One. Two. Three. Five."), "NEW. ONE.! TW-REE. FIVE.");
}

TEST_F(Sheets, AnEditOverSeveralSentencesNeverHidesOneOfThem) {
    setSource("One. Two. Three.");
    type({0, 16, "All in one."});
    EXPECT_EQ(setSource("Oh one. Two. Three."), "OH ONE. TWO. THREE.");
    EXPECT_EQ(setSource("Other."), "OTHER.");
    EXPECT_EQ(setSource("One. Two. Three."), "All in one.");
    EXPECT_EQ(setSource("One. New. Two. Three."), "ONE. NEW. TWO. THREE.");
}

TEST_F(Sheets, UndoingAnyRemovalLeavesNoEdit) {
    for (int begin = 0; begin < 16; ++begin) {
        for (int end = begin + 1; end <= 16; ++end) {
            setSource("One. Two. Three.");
            const QString removed = shown.mid(begin, end - begin);
            type({begin, end, ""});
            type({begin, begin, removed});
            ASSERT_EQ(sheet.tally().edited, 0) << begin << " " << end;
        }
    }
}

TEST_F(Sheets, ARemovalIsCountedAndDoesNotComeBack) {
    setSource("One. Two.");
    type({0, 9, ""});
    EXPECT_EQ(sheet.tally().edited, 2);
    setSource("");
    EXPECT_EQ(setSource("One. Two."), "ONE. TWO.");
    type({0, 3, "Eins"});
    sheet.revertAll();
    setSource("");
    EXPECT_EQ(setSource("One."), "ONE.");
}

TEST_F(Sheets, EditsBelongToTheirLanguage) {
    sheet.restart("de");
    setSource("One.");
    type({0, 3, "Eins"});
    sheet.restart("fr");
    EXPECT_EQ(setSource("One."), "ONE.");
    sheet.restart("de");
    EXPECT_EQ(setSource("One."), "Eins.");
    sheet.revert(1);
    EXPECT_EQ(setSource("One."), "ONE.");
}

TEST_F(Sheets, StayInStepWithTheEditorWhateverHappens) {
    const std::vector<std::string> atoms{"Aa. ", "Bb.", "\n", " ", "12 ", "Ünï 😀. "};
    std::mt19937 random(8);
    const auto below = [&](qsizetype limit) { return static_cast<int>(random() % limit); };
    for (int round = 0; round < 2000; ++round) {
        std::string source;
        for (int i = below(7); i > 0; --i) source += atoms[below(std::ssize(atoms))];
        setSource(source, 1 + below(300));
        const int begin = below(shown.size() + 1);
        type({begin, begin + below(shown.size() - begin + 1), QString(below(3), 'x')});
        QString joined;
        for (const auto& piece : sheet.pieces()) joined += piece.shown;
        ASSERT_TRUE(joined == shown) << round;
        setSource(source);
        ASSERT_TRUE(sheet.text() == shown) << round;
    }
}

TEST(SoftBreaks, BoundEveryBlockAndComeOutAgain) {
    const QString text = QString("word ").repeated(3000) + QString("😀").repeated(6000) + "\n";
    for (const QString& block : withSoftBreaks(text).split('\n')) {
        EXPECT_LT(block.size(), 2 * maxBlockLength);
        EXPECT_TRUE(block.isValidUtf16());
    }
    EXPECT_TRUE(withoutSoftBreaks(withSoftBreaks(text)) == text);
}

}  // namespace
}  // namespace dragoman::gui
