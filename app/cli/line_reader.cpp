#include "app/cli/line_reader.h"

#include <algorithm>
#include <utility>

#include "app/cli/console.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman::cli {
namespace {

constexpr std::size_t runBytes = 256 * std::size_t{1024};
constexpr std::size_t maxLineBytes = 64'000'000;
constexpr std::chrono::milliseconds paragraphWait(100);

}  // namespace

LineReader::LineReader(const std::string& path, LineBreaks lineBreaks, std::string encoding)
    : input_(path), lineBreaks_(lineBreaks), hints_{.given = std::move(encoding)} {}

const std::string& LineReader::peek() {
    if (!run_.empty()) return run_;
    const std::size_t length = readRun();
    DecodedText decoded = decodeFile(name(), std::string_view(buffer_).substr(0, length), hints_);
    buffer_.erase(0, length);
    if (!decoded.notice.empty()) tell(decoded.notice);
    // The first run that is not ASCII settles the encoding of the rest.
    if (!std::ranges::all_of(decoded.text, isAscii)) hints_.declared = decoded.encoding;
    return run_ = std::move(decoded.text);
}

/// How much of the buffer the next run is.
std::size_t LineReader::readRun() {
    std::size_t length = buffer_.rfind('\n') + 1;
    const auto hasMore = [&] {
        return input_.isReadyWithin(endsInWrappedLine(length) ? paragraphWait : std::chrono::milliseconds());
    };
    while (!ended_ && (length == 0 || (buffer_.size() < runBytes && hasMore()))) {
        const std::size_t known = buffer_.size();
        ended_ = !input_.readInto(buffer_);
        if (known < 4 && hints_.firstLine == 1) decodeIfWide();
        if (ended_) break;
        if (const auto last = std::string_view(buffer_).substr(known).rfind('\n'); last != std::string::npos)
            length = known + last + 1;
        if (buffer_.size() - length > maxLineBytes)
            throw FileError(name(), "has a line that is over the limit of 64 MB");
    }
    if (ended_) return buffer_.size();
    if (buffer_.size() < runBytes || lineBreaks_ != LineBreaks::Rejoin) return length;
    // A full run ends with a paragraph if it can, and otherwise with a sentence.
    std::size_t cut = std::max(buffer_.rfind("\n\n") + 1, buffer_.rfind("\n\r\n") + 1);
    if (cut < length / 2)
        for (cut = length; cut > length / 2 && endsInWrappedLine(cut);)
            cut = buffer_.rfind('\n', cut - 2) + 1;
    return cut >= length / 2 && cut > 0 ? cut : length;
}

/// In UTF-16 and UTF-32 a line feed is no byte of its own, so such a text is read whole.
void LineReader::decodeIfWide() {
    const bool isGivenWide = !hints_.given.empty() && encodedIn(hints_.given, "\n") != "\n";
    if (wideEncodingOf(buffer_).empty() && !isGivenWide) return;
    if (!std::exchange(ended_, true)) input_.readRestInto(buffer_, maxLineBytes);
    buffer_ = withoutByteOrderMark(decodeFile(name(), buffer_, hints_).text);
    hints_.declared = "UTF-8";
}

bool LineReader::endsInWrappedLine(std::size_t length) const {
    const std::string_view lines = std::string_view(buffer_).substr(0, length - 1);
    return lineBreaks_ == LineBreaks::Rejoin && mayBeWrapped(lines.substr(lines.rfind('\n') + 1));
}

std::string LineReader::next() {
    firstLine_ = hints_.firstLine;
    hints_.firstLine += std::ranges::count(peek(), '\n');
    return std::exchange(run_, {});
}

std::vector<std::string> readLines(const std::string& path) {
    LineReader reader(path);
    std::vector<std::string> lines;
    for (std::string text = reader.next(); !text.empty(); text = reader.next())
        for (const TextSpan& line : splitLines(text)) lines.emplace_back(line.in(text));
    return lines;
}

std::vector<std::string> readAlignedLines(const std::string& path, const std::vector<std::string>& lines,
                                          const std::string& origin) {
    std::vector<std::string> aligned = readLines(path);
    if (aligned.size() != lines.size())
        throw Error("{} and {} differ in their number of lines: {} and {}", origin, path, lines.size(),
                    aligned.size());
    return aligned;
}

std::string joinLines(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text.append(line).append("\n");
    return text;
}

}  // namespace dragoman::cli
