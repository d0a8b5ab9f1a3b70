#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QUrl>

#include "app/gui/desktop/single_instance.h"
#include "app/gui/main_window.h"
#include "app/gui/translate/source_edit.h"
#include "engine/text/encodings.h"
#include "platform/memory.h"
#include "platform/streams.h"
#include "platform/system.h"

namespace dragoman::gui {
namespace {

constexpr int wrongUsage = 2;

QString standardInput() {
    InputStream input("-");
    std::string bytes;
    input.readRestInto(bytes, 4 * maxSourceCharacters);
    const DecodedText decoded = decodeFile(input.name(), bytes);
    if (!decoded.notice.empty()) fmt::print(stderr, "dragoman: {}\n", decoded.notice);
    return QString::fromStdString(std::string(withoutByteOrderMark(decoded.text)));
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
    dragoman::prepareProcess();
    dragoman::keepHeapsSmall();
    try {
        return dragoman::gui::run(count, words);
    } catch (const std::exception& error) {
        fmt::print(stderr, "dragoman: {}\n", dragoman::messageOf(error));
        return 1;
    }
}
