#pragma once

#include "engine/documents/pdf/scans/scanned_page.h"

// OCR, or optical character recognition, by Tesseract. Errors read on from the file's name.
namespace dragoman::pdf {

/// Gives the pages the text that they show, and returns notices. A blank language is told from a first
/// reading in English. Throws MissingPackage if Tesseract or a language that was named is not installed.
std::vector<std::string> recognise(std::string_view pdf, const std::vector<ScannedPage>& pages,
                                   const std::string& language, const Progress& progress);

/// A page for each picture of a PNG, JPEG or TIFF file, with its pixels as they are.
std::string pdfOfPicture(std::string_view bytes, const std::stop_token& stop);

}  // namespace dragoman::pdf
