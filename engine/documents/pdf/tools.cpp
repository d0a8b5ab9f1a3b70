#include "engine/documents/pdf/tools.h"

#include <cmath>

#include "engine/support/progress.h"
#include "platform/streams.h"
#include "platform/system.h"

namespace dragoman::pdf {
namespace {

constexpr std::chrono::seconds maxToolTime{120};
constexpr std::size_t maxToolMemory = 4'000'000'000;
constexpr std::size_t maxToolOutput =
    128'000'000;  // the text of some ten thousand pages, or a picture of one
constexpr std::size_t maxPdfToolOutput = 1'500'000'000;

ChildResult ranToEnd(ChildResult result, const std::string& program, const char* package) {
    using End = ChildResult::End;
    if (result.end == End::Stopped) throw Cancelled();
    if (result.end == End::NotInstalled)
        throw MissingPackage("needs the program {}; install the package {}", program, package);
    if (result.end == End::TooSlow)
        throw Error("takes over {} seconds to read or write; split it into smaller files",
                    maxToolTime.count());
    if (result.end == End::TooMuchOutput)
        throw Error("has too much to read at once; split it into smaller files");
    return result;
}

}  // namespace

ChildResult runTool(std::vector<std::string> command, const char* package, std::string_view input,
                    const std::stop_token& stop, const std::vector<std::string>& variables) {
    const std::string program = command.front();
    return ranToEnd(runChild(std::move(command), {.body = input}, {maxToolTime, maxToolOutput, maxToolMemory},
                             stop, variables),
                    program, package);
}

std::string answerOfPdfTool(const char* command, ChildInput input, const std::stop_token& stop) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    constexpr std::size_t memory = 0;  // a sanitizer takes terabytes of addresses
#else
    constexpr std::size_t memory = maxToolMemory;
#endif
    ChildResult result = ranToEnd(runChild({privateFile("dragoman-pdf").string(), command}, std::move(input),
                                           {maxToolTime, maxPdfToolOutput, memory}, stop),
                                  "dragoman-pdf", "dragoman");
    if (result.end != ChildResult::End::Succeeded)
        throw Error("is too damaged to keep its layout ({}); print it to a new PDF, or translate it to Word",
                    result.complaints.empty() ? "the reader crashed" : printable(result.complaints));
    return std::move(result.output);
}

std::string rendered(std::string_view pdf, const Rendering& rendering, const std::stop_token& stop) {
    const PageBox& box = rendering.box;
    std::vector<std::string> command{"pdftoppm", "-f", std::to_string(box.page), "-l",
                                     std::to_string(box.page)};
    if (rendering.width > 0)
        command.insert(command.end(),
                       {"-cropbox", "-scale-to-x", std::to_string(rendering.width), "-scale-to-y", "-1"});
    else
        command.insert(command.end(), {"-r", fmt::format("{:.3f}", rendering.dotsPerInch)});
    for (const auto& [option, points] :
         {std::pair("-x", box.left), {"-y", box.top}, {"-W", box.width}, {"-H", box.height}})
        if (box.width > 0)
            command.insert(command.end(),
                           {option, std::to_string(std::lround(points * rendering.dotsPerInch / 72))});
    if (rendering.format == Rendering::Format::Png) command.emplace_back("-png");
    if (rendering.format == Rendering::Format::Jpeg)
        command.insert(command.end(), {"-jpeg", "-jpegopt", "quality=90"});
    command.emplace_back(standardInputPath);
    ChildResult result = runTool(std::move(command), "poppler-utils", pdf, stop);
    if (result.end != ChildResult::End::Succeeded || result.output.empty())
        throw Error("is damaged, and page {} cannot be drawn", box.page);
    return std::move(result.output);
}

}  // namespace dragoman::pdf
