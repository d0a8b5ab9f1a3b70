#include <QApplication>
#include <QCommandLineParser>
#include <QFile>
#include <QFileInfo>
#include <QUrl>
#include <csignal>

#include "app/gui/desktop/single_instance.h"
#include "app/gui/main_window.h"
#include "app/gui/translate/source_edit.h"
#include "engine/support/mapped_file.h"
#include "engine/support/memory.h"
#include "engine/text/unicode.h"

namespace dragoman::gui {
namespace {

constexpr int wrongUsage = 2;

QString standardInput() {
    QFile input;
    input.open(stdin, QIODevice::ReadOnly);
    std::string text;
    for (QByteArray part; !(part = input.read(1 << 20)).isEmpty(); text.append(part.data(), part.size()))
        if (std::cmp_greater(text.size(), 4 * mostSourceCharacters))
            throw Error("standard input is longer than the window holds");
    requireUtf8(text, "standard input");
    return QString::fromStdString(text);
}

/// Ends the program for --help, --version and wrong usage.
Launch launchOf(const QCoreApplication& application) {
    QCommandLineParser parser;
    parser.setApplicationDescription(
        QCoreApplication::translate("main", "Translates text and documents offline."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption(
        {"clipboard", QCoreApplication::translate(
                          "main", "Translates the selection or the clipboard in a small window.")});
    parser.addOption(
        {"text",
         QCoreApplication::translate("main", "Translates this text, or with - that of standard input."),
         "TEXT"});
    parser.addPositionalArgument(
        "FILE", QCoreApplication::translate("main", "Text to show, or documents and folders to translate."),
        "[FILE...]");
    parser.process(application);

    Launch launch{.wantsClipboard = parser.isSet("clipboard"),
                  .activationToken = qgetenv("XDG_ACTIVATION_TOKEN")};
    for (const QString& file : parser.positionalArguments())
        launch.files +=
            file.startsWith("file://") ? QUrl(file).toLocalFile() : QFileInfo(file).absoluteFilePath();
    if (launch.wantsClipboard && (parser.isSet("text") || !launch.files.empty())) parser.showHelp(wrongUsage);
    if (parser.isSet("text"))
        launch.text = parser.value("text") == "-" ? standardInput() : parser.value("text");
    return launch;
}

int run(int count, char** words) {
    QCoreApplication::setApplicationName("Dragoman");
    QCoreApplication::setApplicationVersion(DRAGOMAN_VERSION);
    // Qt would abort.
    if (environment({"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}).empty() &&
        std::none_of(words, words + count, [](std::string_view word) {
            return word.ends_with("-platform") || word.ends_with("-display");
        })) {
        launchOf(QCoreApplication(count, words));
        throw Error("there is no display to open the window on; dragoman-cli works without one");
    }
    const QApplication application(count, words);
    QApplication::setDesktopFileName("dragoman");
    QApplication::setWindowIcon(QIcon(":/icons/dragoman.svg"));
    const Launch launch = launchOf(application);
    const Folders folders = Folders::fromEnvironment();
    SingleInstance instance(folders);
    if (instance.handOver(launch)) return 0;

    MainWindow window(folders, HubOptions::fromEnvironment());
    QObject::connect(&instance, &SingleInstance::launched, &window, &MainWindow::launch);
    window.launch(launch);
    return QApplication::exec();
}

}  // namespace
}  // namespace dragoman::gui

int main(int count, char** words) {
    // A file-size limit then shows as a failed write, with its cause.
    std::signal(SIGXFSZ, SIG_IGN);
    dragoman::surviveCutFiles();
    dragoman::keepHeapsSmall();
    try {
        return dragoman::gui::run(count, words);
    } catch (const std::exception& error) {
        fmt::print(stderr, "dragoman: {}\n", dragoman::messageOf(error));
        return 1;
    }
}
