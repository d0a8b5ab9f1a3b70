#include <gmock/gmock.h>
#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QScrollBar>

#include "app/gui/compare/compare_page.h"
#include "engine/library/library.h"
#include "engine/metrics/differences.h"
#include "tests/gui/window_fixture.h"

namespace dragoman::testing {
namespace {

using Activity = gui::ComparisonController::Activity;
using Stage = Column::Stage;
constexpr auto fatally = QAbstractItemModelTester::FailureReportingMode::Fatal;

class ComparePage : public Window {
protected:
    void install(const std::string& name, Family family) const {
        Installer(folders, Hub(hub.options())).import({writeModel(scratch / name, {family})}, {});
    }

    void openPage() {
        Settings{.search = SearchMode::Greedy, .direction = {"en", "de"}}.save(folders);
        open();
        find<QPushButton>("Compare").click();
        ASSERT_TRUE(eventually([&] { return has("columnModel"); }));
        for (QAbstractItemModel* model :
             {static_cast<QAbstractItemModel*>(&table()), find<QTreeWidget>("sweepTable").model()})
            testers.emplace_back(model, fatally);
    }

    void openWithTwo() {
        install("first", Family::Marian);
        install("second", Family::T5);
        openPage();
    }

    gui::ComparePage& page() const { return *window->findChild<gui::ComparePage*>(); }
    gui::ComparisonTable& table() const { return page().controller().table(); }
    const Comparison& comparison() const { return table().comparison(); }

    void enter(int sentences) const {
        QString text;
        for (int i = 0; i < sentences; ++i) text += QString("The fox number %1 runs.\n\n").arg(i);
        find<gui::SourceEdit>("compareText").replaceAll(text);
        ASSERT_TRUE(eventually([&] { return find<QPushButton>("compare").isEnabled(); }));
    }

    bool comesToRest() const {
        return eventually([&] { return page().controller().activity() == Activity::None; });
    }

    void compareAll() const {
        find<QPushButton>("compare").click();
        ASSERT_TRUE(comesToRest());
    }

    /// Until the first column is under way.
    void start() const {
        find<QPushButton>("compare").click();
        ASSERT_TRUE(eventually([&] { return !comparison().columns.empty(); }));
    }

    /// By then whatever a stopped run had still to say has been said.
    void letOldRunEnd() const {
        ASSERT_TRUE(eventually([&] { return !page().controller().isWindingDown(); }));
        QApplication::processEvents();
    }

    std::list<QAbstractItemModelTester> testers;
};

TEST_F(ComparePage, OpensWithTheTwoBestAndScoresAgainstAReference) {
    openWithTwo();
    writeFile(scratch / "en.txt", "Snow falls.\n12\nIt is <b>cold</b>.\n");
    writeFile(scratch / "de.txt", "Es schneit.\n12\nEs ist kalt.\n");
    writeFile(scratch / "short.txt", "Es schneit.\n");
    page().input().openText((scratch / "en.txt").c_str());
    ASSERT_TRUE(eventually([&] { return page().input().hasText(); }));
    page().input().openReferences((scratch / "short.txt").c_str());
    ASSERT_TRUE(labelComesToSay("compareNotice", "3 and 1"));
    page().input().openReferences((scratch / "de.txt").c_str());
    ASSERT_TRUE(eventually([&] { return find<QPushButton>("compareReference").text().contains("de.txt"); }));
    compareAll();
    EXPECT_NE(comparison().columns.at(0).system.name, comparison().columns.at(1).system.name);
    EXPECT_FALSE(find<QLabel>("findings").isVisible());
    EXPECT_EQ(table().rowAt(table().index(2, 0)), 1);
    press("statistics");
    EXPECT_TRUE(labelComesToSay("findings", "2 of 3 rows differ"));
    EXPECT_TRUE(labelComesToSay("headline", "chrF"));

    find<QComboBox>("rowFilter").setCurrentText("Rows that differ");
    ASSERT_EQ(table().rowCount(), 2);
    for (const auto& [order, size] : {std::pair{"Most different first", &RowSummary::difference},
                                      {"Widest score gap first", &RowSummary::scoreGap}}) {
        find<QComboBox>("rowOrder").setCurrentText(order);
        EXPECT_GE(comparison().rows[table().rowAt(table().index(0, 0))].*size,
                  comparison().rows[table().rowAt(table().index(1, 0))].*size);
    }
    page().exportTo((scratch / "de.txt").c_str());
    EXPECT_TRUE(labelComesToSay("compareNotice", "another name"));
    page().exportTo((scratch / "report.html").c_str());
    ASSERT_TRUE(labelComesToSay("toast", "Saved"));
    EXPECT_THAT(contentOf(scratch / "report.html"), ::testing::HasSubstr("&#60;b&#62;cold"));

    find<QPushButton>("blindTest").click();
    EXPECT_FALSE(find<QLabel>("headline").isVisible());
    find<QPushButton>("blindPick1").click();
    find<QPushButton>("blindTie").click();
    EXPECT_TRUE(labelComesToSay("blindText", "None better: 1"));
}

TEST_F(ComparePage, AReferenceKeepsTheResultsAndItsRecommendationCanBeUsed) {
    openWithTwo();
    QString text;
    for (int i = 0; i < 24; ++i) text += QString("Snow falls. The fox number %1 runs.\n").arg(i);
    find<gui::SourceEdit>("compareText").replaceAll(text);
    ASSERT_TRUE(eventually([&] { return find<QPushButton>("compare").isEnabled(); }));
    compareAll();
    const Column second = comparison().columns.at(1);
    ASSERT_EQ(second.cells.size(), 48);
    std::string references;
    for (std::size_t row = 0; row < 48; ++row)
        references += second.cells[row]->text + (row % 2 == 0 ? " " : "\n");
    writeFile(scratch / "de.txt", references);

    page().input().openReferences((scratch / "de.txt").c_str());
    ASSERT_TRUE(labelComesToSay("verdict", gui::textOf(second.label) + " translates this text better"));
    EXPECT_EQ(comparison().columns[1].timing.seconds, second.timing.seconds);
    EXPECT_NEAR(comparison().columns[1].quality->chrf, 100, 1e-9);
    press("useRecommended");
    EXPECT_TRUE(eventually([&] { return Settings::load(folders).model == second.system.name; }));
    press("toastAction");
    EXPECT_TRUE(eventually([&] { return Settings::load(folders).model.empty(); }));
}

TEST_F(ComparePage, NeverScoresAgainstTheReferencesOfAnotherTextOrLanguage) {
    Installer(folders, Hub(hub.options())).import({writeModel(scratch / "french", {.to = "fr"})}, {});
    openWithTwo();
    writeFile(scratch / "pairs.tsv", "Snow.\tSchnee.\nRain.\tRegen.\n");
    page().input().openText((scratch / "pairs.tsv").c_str());
    ASSERT_TRUE(eventually([&] { return page().input().hasText(); }));
    find<gui::SourceEdit>("compareText").replaceAll("Rain.\nSnow.");
    compareAll();
    EXPECT_TRUE(labelComesToSay("compareNotice", "Line 1 of the text is not the source"));
    pick("compareTo", "French");
    EXPECT_TRUE(labelComesToSay("compareNotice", "no longer the reference"));
    compareAll();
    EXPECT_EQ(comparison().text->direction.to, "fr");
    EXPECT_FALSE(comparison().columns.at(0).quality);
}

TEST_F(ComparePage, WithOneModelOffersASecondAndComparesSettings) {
    install("first", Family::Marian);
    openPage();
    EXPECT_TRUE(labelComesToSay("compareOffer", "Only one model"));
    EXPECT_TRUE(find<QPushButton>("compareOfferAction").isVisible());
    for (int i = 0; i < 2; ++i) find<QPushButton>("addColumn").click();
    EXPECT_FALSE(find<QPushButton>("addColumn").isVisible());
    enter(2);
    compareAll();
    std::set<std::array<std::string, 3>> settings;
    for (const Column& column : comparison().columns) settings.insert(column.system.settings());
    EXPECT_EQ(settings.size(), 4);
    EXPECT_EQ(comparison().finishedColumns(), 4);
    find<QPushButton>("removeColumn").click();
    EXPECT_EQ(table().rowCount(), 0);
    EXPECT_EQ(window->findChildren<gui::ColumnCard*>().size(), 3);
}

TEST_F(ComparePage, LeavesNoStaleRowsAfterAStopAnEditOrARemoval) {
    openWithTwo();
    enter(3000);
    start();
    QTest::keyClick(&find<gui::SourceEdit>("compareText"), Qt::Key_Escape);
    const auto filled = [&] {
        return std::ranges::count_if(comparison().columns[0].cells, &std::optional<Cell>::has_value);
    };
    const auto atStop = filled();
    letOldRunEnd();
    EXPECT_EQ(filled(), atStop);
    EXPECT_EQ(comparison().columns[1].stage, Stage::Stopped);
    EXPECT_TRUE(labelComesToSay("verdict", "takes two finished"));

    start();
    enter(2);
    EXPECT_EQ(table().rowCount(), 0);
    compareAll();
    letOldRunEnd();
    EXPECT_EQ(table().rowCount(), 2);
    EXPECT_EQ(comparison().finishedColumns(), 2);

    enter(3000);
    start();
    Library(folders).remove("second");
    QEvent activation(QEvent::WindowActivate);
    QApplication::sendEvent(window.get(), &activation);
    ASSERT_TRUE(labelComesToSay("compareNotice", "removed"));
    letOldRunEnd();
    EXPECT_EQ(table().rowCount(), 0);
    for (const QComboBox* box : window->findChildren<QComboBox*>("columnModel"))
        EXPECT_EQ(box->currentText(), "first");
}

TEST_F(ComparePage, AFailingColumnShowsItsErrorAndTheOtherFinishes) {
    openWithTwo();
    const std::string doomed =
        window->findChildren<QComboBox*>("columnModel").front()->currentText().toStdString();
    enter(2);
    writeFile(Library(folders).find(doomed)->folder / "config.json", "{");
    compareAll();
    EXPECT_TRUE(labelComesToSay("details", "config.json"));
    EXPECT_TRUE(comparison().columns.at(1).isDone());
    EXPECT_EQ(table().index(0, 1).data().toString(), "");
}

TEST_F(ComparePage, AClickedPointOfASweepBecomesTheDefault) {
    openWithTwo();
    enter(3000);
    find<QPushButton>("sweep").click();
    ASSERT_TRUE(labelComesToSay("compareStatus", "of 10"));
    find<QPushButton>("stopComparing").click();
    EXPECT_EQ(page().controller().activity(), Activity::None);
    enter(2);
    find<QPushButton>("sweep").click();
    ASSERT_TRUE(comesToRest());
    auto& plot = find<gui::PlotView>("sweepPlot");
    const std::vector<Plot::Point> points = plot.plot().points;
    ASSERT_EQ(points.size(), 10);
    const Plot::Point slowest = std::ranges::min(points, {}, &Plot::Point::x);
    const System system = page().controller().sweep()->results.columns[slowest.column].system;
    const QPointF place(slowest.x, slowest.y);
    QMouseEvent release(QEvent::MouseButtonRelease, place, place, Qt::LeftButton, {}, {});
    QApplication::sendEvent(&plot, &release);
    ASSERT_TRUE(labelComesToSay("toast", "Translate now uses"));
    EXPECT_EQ(find<QComboBox>("search").currentIndex(), static_cast<int>(system.options.search));
    testers.clear();
    window.reset();
    const Settings saved = Settings::load(folders);
    EXPECT_EQ(std::tie(saved.model, saved.search, saved.precision),
              std::tie(system.name, system.options.search, system.models[0].precision));
}

/// A table with no window around it.
class ComparedRows : public Window {
protected:
    void show(const std::string& language, const std::array<std::string, 2>& texts, std::size_t rows = 1) {
        Comparison comparison({{"en", language}, std::vector<std::string>(rows, "Source")}, {{"a"}, {"b"}});
        const Differences found = differencesAmong({texts[0], texts[1]});
        for (std::size_t i = 0; i < 2; ++i)
            comparison.columns[i].cells.assign(rows, Cell{.text = texts[i], .differing = found.spans[i]});
        table.show(std::move(comparison));
    }

    /// The first translation's one mark: its text, and where in the cell's width it starts and ends.
    std::tuple<QString, qreal, qreal> mark() const {
        QStyleOptionViewItem option;
        option.rect = {0, 0, 400, 100};
        const auto& paragraphs = view.painter().paragraphsOf(option, table.index(0, 1));
        const QTextLayout& layout = *paragraphs.front().layout;
        const QTextLayout::FormatRange range = layout.formats().at(0);
        EXPECT_TRUE(range.format.fontUnderline() && range.format.fontWeight() == QFont::Bold);
        return {layout.text().mid(range.start, range.length), layout.lineAt(0).cursorToX(range.start),
                layout.lineAt(0).cursorToX(range.start + range.length)};
    }

    gui::ComparisonTable table;
    QAbstractItemModelTester tester{&table, fatally};
    gui::RowsView view{table};
};

TEST_F(ComparedRows, MarkDifferencesWithoutColourInAnyScript) {
    // It starts with a Latin name, and must still run from the right.
    show("ar", {"BBC ذهب الولد", "BBC ذهب الطفل"});
    const auto [word, start, end] = mark();
    EXPECT_EQ(word, "الولد");
    EXPECT_TRUE(end < start && end > 200);
    EXPECT_EQ(table.index(0, 1).data(Qt::AccessibleDescriptionRole).toString(), "Differs: الولد");
    show("zh", {"😀我们明天去学校。", "😀我们今天去学校。"});
    EXPECT_EQ(std::get<0>(mark()), "明天");
}

TEST_F(ComparedRows, MeasureOnlyThoseInView) {
    view.resize(800, 400);
    view.show();
    show("de", {"Kurz.", "Knapp."}, 10'000);
    QApplication::processEvents();
    view.verticalScrollBar()->setValue(view.verticalScrollBar()->maximum());
    QApplication::processEvents();
    EXPECT_EQ(view.rowAt(view.viewport()->height() - 3), 9999);
    int measured = 0;
    for (int row = 0; row < 10'000; ++row)
        measured += view.rowHeight(row) != view.verticalHeader()->defaultSectionSize() ? 1 : 0;
    EXPECT_THAT(measured, ::testing::AllOf(::testing::Gt(10), ::testing::Lt(80)));
}

}  // namespace

}  // namespace dragoman::testing
