#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "engine/text/layout.h"

namespace dragoman::cli {

/// Reads a file or standard input in runs of whole lines, so that memory does not grow with its length.
class LineReader {
public:
    /// "-" is standard input.
    explicit LineReader(const std::string& path, LineBreaks lineBreaks = LineBreaks::Keep);

    const std::string& name() const { return name_; }
    /// The number of the first line that next() last gave.
    std::size_t firstLine() const { return firstLine_; }

    /// The lines that are ready, waiting only for the first: a program that writes one line gets its answer.
    /// Where lines are rejoined, it also waits a moment for the rest of a paragraph. Empty at the end.
    std::string next();
    /// What next() will give.
    std::string_view peek();

private:
    bool readMore();
    bool isReady(int milliseconds) const;
    bool endsInWrappedLine(std::size_t length) const;

    std::string name_;
    LineBreaks lineBreaks_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened_{nullptr, std::fclose};
    int descriptor_ = 0;
    std::string buffer_;
    std::size_t peeked_ = 0;
    bool ended_ = false;
    std::size_t firstLine_ = 1;
    std::size_t nextLine_ = 1;
};

/// All lines of a file, checked to be UTF-8.
std::vector<std::string> readLines(const std::string& path);

/// The lines of a file that must have one for each of `lines`, which came from `origin`.
std::vector<std::string> readAlignedLines(const std::string& path, const std::vector<std::string>& lines,
                                          const std::string& origin);

std::string joinLines(const std::vector<std::string>& lines);

}  // namespace dragoman::cli
