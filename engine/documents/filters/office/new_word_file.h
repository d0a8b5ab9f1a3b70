#pragma once

#include <string>
#include <vector>

namespace dragoman {

/// Makes a DOCX file from nothing. It has the styles Normal, List, FootnoteText, and Heading1 to Heading3.
class NewWordFile {
public:
    /// Returns a paragraph for the body. It is shrunk to the page if need be. The sizes are in points.
    std::string addPicture(std::string bytes, const char* extension, double width, double height);

    std::string finish(const std::string& body, const std::string& language);

private:
    std::vector<std::pair<std::string, std::string>> pictures_;  // by their names in the package
};

}  // namespace dragoman
