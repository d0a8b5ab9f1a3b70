#pragma once

#include <vector>

#include "engine/segmentation/layout.h"
#include "engine/text/encodings.h"
#include "platform/streams.h"

namespace dragoman::cli {

/// Reads a file or standard input in runs of whole lines, so that memory does not grow with its length.
class LineReader {
public:
    /// "-" is standard input. It tells the user if it has to guess the encoding.
    explicit LineReader(const std::string& path, LineBreaks lineBreaks = LineBreaks::Keep,
                        std::string encoding = {});

    const std::string& name() const { return input_.name(); }
    /// The number of the first line that next() last gave.
    std::size_t firstLine() const { return firstLine_; }

    /// The lines that are ready, waiting only for the first: a program that writes one line gets its answer.
    /// Where lines are rejoined, it also waits a moment for the rest of a paragraph. Empty at the end.
    std::string next();
    /// What next() will give.
    const std::string& peek();

private:
    std::size_t readRun();
    void decodeIfWide();
    bool endsInWrappedLine(std::size_t length) const;

    InputStream input_;
    LineBreaks lineBreaks_;
    EncodingHints hints_;
    std::string buffer_;  // bytes
    std::string run_;     // text
    bool ended_ = false;
    std::size_t firstLine_ = 1;
};

/// All lines of a file.
std::vector<std::string> readLines(const std::string& path);

/// The lines of a file that must have one for each of `lines`, which came from `origin`.
std::vector<std::string> readAlignedLines(const std::string& path, const std::vector<std::string>& lines,
                                          const std::string& origin);

std::string joinLines(const std::vector<std::string>& lines);

}  // namespace dragoman::cli
