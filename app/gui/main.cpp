#include <QApplication>
#include <QCommandLineParser>
#include <csignal>

#include "app/gui/main_window.h"

int main(int count, char** words) {
    // A file-size limit then shows as a failed write, with its cause.
    std::signal(SIGXFSZ, SIG_IGN);
    const QApplication application(count, words);
    QApplication::setApplicationName("Dragoman");
    QApplication::setApplicationVersion(DRAGOMAN_VERSION);
    QApplication::setWindowIcon(QIcon(":/icons/dragoman.svg"));

    QCommandLineParser parser;
    parser.setApplicationDescription("Translates text and documents offline.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "Text to show, or documents and folders to translate", "[FILE...]");
    parser.process(application);

    dragoman::gui::MainWindow window(dragoman::Folders::fromEnvironment(),
                                     dragoman::HubOptions::fromEnvironment());
    window.show();
    window.open(parser.positionalArguments());
    return QApplication::exec();
}
