#include "app/cli/line_reader.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/support/error.h"
#include "engine/text/unicode.h"

namespace dragoman::cli {
namespace {

constexpr std::size_t runBytes = 256 * std::size_t{1024};
constexpr std::size_t mostLineBytes = 64'000'000;
constexpr int paragraphWaitMilliseconds = 100;

}  // namespace

LineReader::LineReader(const std::string& path, LineBreaks lineBreaks)
    : name_(path == "-" ? "standard input" : path), lineBreaks_(lineBreaks) {
    if (path == "-") return;
    opened_.reset(std::fopen(path.c_str(), "rb"));
    if (!opened_) throw FileError(path, "cannot open: {}", std::generic_category().message(errno));
    descriptor_ = fileno(opened_.get());
}

std::string_view LineReader::peek() {
    if (peeked_ > 0) return std::string_view(buffer_).substr(0, peeked_);
    std::size_t length = buffer_.rfind('\n') + 1;
    while (!ended_ && (length == 0 || (buffer_.size() < runBytes &&
                                       isReady(endsInWrappedLine(length) ? paragraphWaitMilliseconds : 0)))) {
        const std::size_t known = buffer_.size();
        ended_ = !readMore();
        if (const auto last = std::string_view(buffer_).substr(known).rfind('\n'); last != std::string::npos)
            length = known + last + 1;
        if (buffer_.size() - length > mostLineBytes)
            throw FileError(name_, "has a line that is over the limit of 64 MB");
    }
    peeked_ = ended_ ? buffer_.size() : length;
    // A full run ends with a paragraph if it can, and otherwise with a sentence.
    if (!ended_ && buffer_.size() >= runBytes && lineBreaks_ == LineBreaks::Rejoin) {
        std::size_t cut = std::max(buffer_.rfind("\n\n") + 1, buffer_.rfind("\n\r\n") + 1);
        if (cut < length / 2)
            for (cut = length; cut > length / 2 && endsInWrappedLine(cut);)
                cut = buffer_.rfind('\n', cut - 2) + 1;
        if (cut >= length / 2 && cut > 0) peeked_ = cut;
    }
    return std::string_view(buffer_).substr(0, peeked_);
}

bool LineReader::endsInWrappedLine(std::size_t length) const {
    const std::string_view lines = std::string_view(buffer_).substr(0, length - 1);
    return lineBreaks_ == LineBreaks::Rejoin && mayBeWrapped(lines.substr(lines.rfind('\n') + 1));
}

std::string LineReader::next() {
    std::string lines(peek());
    buffer_.erase(0, std::exchange(peeked_, 0));
    firstLine_ = nextLine_;
    nextLine_ += std::ranges::count(lines, '\n');
    return lines;
}

bool LineReader::readMore() {
    std::array<char, 65536> block;
    ssize_t count = 0;
    do count = read(descriptor_, block.data(), block.size());
    while (count < 0 && errno == EINTR);
    if (count < 0) throw FileError(name_, "cannot read: {}", std::generic_category().message(errno));
    buffer_.append(block.data(), count);
    return count > 0;
}

bool LineReader::isReady(int milliseconds) const {
    pollfd input{.fd = descriptor_, .events = POLLIN};
    return poll(&input, 1, milliseconds) > 0;
}

std::vector<std::string> readLines(const std::string& path) {
    LineReader reader(path);
    std::vector<std::string> lines;
    for (std::string text = reader.next(); !text.empty(); text = reader.next()) {
        requireUtf8(text, reader.name(), reader.firstLine());
        for (const TextSpan& line : splitLines(text)) lines.emplace_back(line.in(text));
    }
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
