#pragma once

#include <optional>

#include "engine/documents/page_box.h"
#include "platform/child_process.h"
#include "platform/error.h"

// The programs that read what cannot be trusted, each in a limited child process. Poppler's library is under
// the GPL, which is another reason. Errors read on from the file's name.
namespace dragoman::pdf {

/// Something that the user can install is missing.
class MissingPackage : public Error {
    using Error::Error;
};

/// Throws unless it ran to its end, well or not. `package` is the one that has the program.
ChildResult runTool(std::vector<std::string> command, const char* package, std::string_view input,
                    const std::stop_token& stop, const std::vector<std::string>& variables = {});

/// Of dragoman-pdf. Throws unless it succeeds.
std::string answerOfPdfTool(const char* command, ChildInput input, const std::stop_token& stop);

struct Rendering {
    enum class Format { Ppm, Png, Jpeg };

    PageBox box;  // the whole page if it has no width
    double dotsPerInch = 0;
    Format format = Format::Ppm;
    /// In place of the resolution: the width in pixels of what a viewer shows.
    int width = 0;
};

std::string rendered(std::string_view pdf, const Rendering& rendering, const std::stop_token& stop);

}  // namespace dragoman::pdf
