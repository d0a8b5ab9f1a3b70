// dragoman-pdf reads and rewrites PDFs for the engine. It is a process of its own, so that a hostile file
// meets limits of time and memory. It takes a message and a PDF on standard input.

#include <cstdio>

#include "app/pdf_tool/annotations.h"
#include "app/pdf_tool/interpreter.h"
#include "app/pdf_tool/properties.h"
#include "app/pdf_tool/writing.h"
#include "engine/documents/pdf/protocol/messages.h"
#include "platform/error.h"
#include "platform/memory.h"
#include "platform/streams.h"

namespace dragoman::pdf {
namespace {

void printDrawings(QPDF& file) {
    print(encoded(propertiesOf(file)));
    Interpreter interpreter(file);
    const std::vector<Object> pages = file.getAllPages();
    const Annotations annotations(pages);
    for (std::size_t i = 0; i < pages.size(); ++i) {
        PageDrawing drawing = interpreter.read(pages[i]);
        annotations.addTo(drawing, i);
        print(encoded(drawing));
    }
}

/// Takes it off the start of the input, and frees its bytes.
template <class Message>
Message takeMessage(std::string& input) {
    std::string_view rest = input;
    auto message = decoded<Message>(rest);
    std::string(rest).swap(input);
    return message;
}

void answer(std::string_view command, std::string input) {
    QPDF file;
    file.setSuppressWarnings(true);
    const auto opened = [&]() -> QPDF& {
        file.processMemoryFile("", input.data(), input.size());
        return file;
    };
    if (command == "read") return printDrawings(opened());
    if (command == "turn") {
        const auto pages = takeMessage<std::vector<TurnedPage>>(input);
        return printTurned(opened(), pages);
    }
    auto plan = takeMessage<Plan>(input);
    printByPlan(opened(), std::move(plan));
}

}  // namespace
}  // namespace dragoman::pdf

int main(int count, char** arguments) try {
    using namespace dragoman;
    const std::string_view command = count == 2 ? arguments[1] : "";
    if (command != "read" && command != "turn" && command != "write")
        throw Error("dragoman-pdf is run by Dragoman itself");
    ownHeap();
    std::string input;
    InputStream("-").readRestInto(input, input.max_size());
    pdf::answer(command, std::move(input));
    return std::fflush(stdout) == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fputs(dragoman::messageOf(error).c_str(), stderr);
    return 1;
}
