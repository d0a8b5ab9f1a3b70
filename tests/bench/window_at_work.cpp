#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QElapsedTimer>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTest>
#include <QThread>
#include <iostream>
#include <random>

#include "app/gui/compare/compare_input.h"
#include "app/gui/main_window.h"
#include "app/gui/translate/source_edit.h"
#include "engine/bitext/parallel_text.h"
#include "engine/support/json_file.h"
#include "platform/memory.h"

namespace dragoman::gui {
namespace {

/// Times each event of the window's thread.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        if (QThread::currentThread() != thread() || isTiming_) return QApplication::notify(receiver, event);
        const QScopedValueRollback timing(isTiming_, true);
        const std::string kind =
            fmt::format("{} {}", receiver->metaObject()->className(), static_cast<int>(event->type()));
        QElapsedTimer timer;
        timer.start();
        const bool result = QApplication::notify(receiver, event);
        longest = std::max(longest, {static_cast<double>(timer.nsecsElapsed()) / 1e6, kind});
        ++events;
        return result;
    }

    std::pair<double, std::string> longest;  // in ms
    int events = 0;

private:
    bool isTiming_ = false;
};

void pass(int milliseconds) {
    // The clicks come from outside any event loop, where Qt would put off deleteLater() for ever.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

class User {
public:
    explicit User(const fs::path& lines) : lines_(linesOf(readFile(lines, 10'000'000))) {
        window_.launch({});
        while (!find<QComboBox>("model").isVisible()) pass(50);
    }

    void goTo(const char* page) { QTest::mouseClick(&find<QPushButton>(page), Qt::LeftButton); }
    bool isBusy() const { return window_.windowTitle() != "Dragoman"; }

    void typeALine() {
        goTo("Translate");
        auto& source = find<SourceEdit>("source");
        QTest::keyClick(&source, Qt::Key_A, Qt::ControlModifier);
        for (const char key : line().toLatin1().left(80)) {
            if (key >= ' ') QTest::keyClick(&source, key);
            pass(60);
        }
    }

    void switchModel() {
        goTo("Translate");
        QComboBox& box = find<QComboBox>(random_() % 2 == 0 ? "model" : "to");
        box.setCurrentIndex((box.currentIndex() + 1) % 2);
        Q_EMIT box.activated(box.currentIndex());
        pass(500);
    }

    void compare() {
        goTo("Compare");
        auto& input = *window_.findChild<CompareInput*>()->findChild<SourceEdit*>();
        input.replaceAll(line() + "\n" + line());
        pass(300);
        QTest::keyClick(&input, Qt::Key_Return, Qt::ControlModifier);
        finish();
    }

    void beginDocument(const fs::path& file) {
        window_.open({file.c_str()});
        pass(500);
    }

    /// Types in, confirms and replaces in the document that was finished last.
    void review() {
        goTo("Documents");
        find<QAction>("reviewDocument").trigger();
        pass(500);
        for (int turn = 0; turn < 20; ++turn) {
            for (const char key : std::string_view(" und so\r")) {
                QTest::keyClick(QApplication::focusWidget(), key);
                pass(60);
            }
            if (turn % 5 == 0) QTest::keyClick(QApplication::focusWidget(), Qt::Key_F8);
        }
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(&find<QLineEdit>("reviewSearch"), "Schnee", {}, 60);
        QTest::keyClicks(&find<QLineEdit>("reviewReplacement"), "Firn", {}, 60);
        QTest::mouseClick(&find<QPushButton>("replaceAll"), Qt::LeftButton);
        pass(2000);
        if (!find<QLabel>("reviewProgress").text().startsWith("20 of"))
            throw Error("the review confirmed nothing");
        goTo("Models");
        goTo("Get more");
        QTest::keyClicks(&find<QLineEdit>("offerWords"), "english port", {}, 60);
    }

    void translateADocument(const fs::path& folder) {
        fs::remove_all(folder);
        writeFile(folder / "notes.md", ("# " + line() + "\n\n**Note:** " + line() + "\n").toStdString());
        beginDocument(folder / "notes.md");
        finish();
        if (std::distance(fs::directory_iterator(folder), {}) != 2) throw Error("the document got no result");
        find<QAction>("reviewDocument").trigger();
        pass(200);
        find<QPushButton>("clearDocuments").click();
    }

private:
    template <class Widget>
    Widget& find(const char* name) const {
        return *window_.findChild<Widget*>(name);
    }
    QString line() { return QString::fromStdString(lines_.at(random_() % lines_.size())); }
    void finish() const {
        for (pass(300); isBusy();) pass(100);
    }

    std::vector<std::string> lines_;
    std::mt19937 random_{1};
    MainWindow window_{Folders::fromEnvironment(), HubOptions::fromEnvironment()};
};

Json besideBook(TimedApplication& application, User& user, const fs::path& book) {
    user.typeALine();
    application.longest = {};
    application.events = 0;
    user.beginDocument(book);
    for (int turn = 0; user.isBusy(); ++turn) {
        if (turn % 2 == 0) user.typeALine();
        for (const char* page :
             {"Compare", "History", "Glossary", "Memory", "Models", "Settings", "Help", "Documents"}) {
            user.goTo(page);
            pass(1000);
        }
    }
    user.review();
    return {{"events", application.events},
            {"longest_ms", application.longest.first},
            {"longest", application.longest.second}};
}

Json allDay(User& user, const fs::path& folder, double minutes) {
    int turns = 0;
    for (const QDeadlineTimer end(static_cast<qint64>(60'000 * minutes)); !end.hasExpired(); ++turns) {
        user.typeALine();
        user.switchModel();
        user.compare();
        user.translateADocument(folder);
        user.goTo("History");
        pass(5000);
    }
    return {{"turns", turns}};
}

}  // namespace
}  // namespace dragoman::gui

/// LINES BOOK: the longest event while the book is translated. LINES FOLDER MINUTES: mixed work for that
/// long.
int main(int count, char** words) {
    using namespace dragoman::gui;
    dragoman::keepHeapsSmall();
    try {
        TimedApplication application(count, words);
        if (count < 3) return 2;
        User user(words[1]);
        std::cout << (count == 3 ? besideBook(application, user, words[2])
                                 : allDay(user, words[2], std::stod(words[3])))
                  << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
