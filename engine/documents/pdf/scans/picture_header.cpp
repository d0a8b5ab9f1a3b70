#include "engine/documents/pdf/scans/picture_header.h"

#include <cstdint>

#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {
namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t maxPicturePixels = 80'000'000;
constexpr std::uint64_t maxPictureSide = 30'000;
constexpr std::uint64_t maxPictureBytes = 100'000'000;
constexpr int maxPicturePages = 500;

constexpr std::string_view pngStart = "\x89PNG\r\n\x1A\n";
constexpr std::string_view jpegStart = "\xFF\xD8\xFF";

[[noreturn]] void refuseDamagedPicture() {
    throw Error("is damaged or truncated; get a new copy");
}

struct Numbers {
    std::string_view bytes;
    bool isBigEndian = true;

    std::uint64_t at(std::uint64_t offset, std::size_t size) const {
        if (offset + size > bytes.size()) refuseDamagedPicture();
        std::uint64_t number = 0;
        for (std::size_t i = 0; i < size; ++i)
            number =
                number << 8 | static_cast<unsigned char>(bytes[offset + (isBigEndian ? i : size - 1 - i)]);
        return number;
    }
};

void requireSize(std::uint64_t width, std::uint64_t height) {
    if (width == 0 || height == 0) refuseDamagedPicture();
    if (std::max(width, height) > maxPictureSide || width * height > maxPicturePixels)
        throw Error("has {} × {} pixels, over the limit of {} million, or of {} on a side; scale it down",
                    width, height, maxPicturePixels / 1'000'000, maxPictureSide);
}

void checkJpeg(const Numbers& file) {
    for (std::uint64_t at = 2; file.at(at, 1) == 0xFF;) {
        const std::uint64_t marker = file.at(at + 1, 1);
        // The start of a frame, in any coding. Three markers in that range are of other things.
        if ((marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            requireSize(file.at(at + 7, 2), file.at(at + 5, 2));
            if (file.at(at + 9, 1) == 4)
                throw Error("is a JPEG in a printer's colours (CMYK); save it in RGB first");
            return;
        }
        at += marker == 0xFF ? 1 : 2 + file.at(at + 2, 2);
    }
    refuseDamagedPicture();
}

void checkTiff(const Numbers& file) {
    constexpr std::uint64_t widthTag = 256;
    constexpr std::uint64_t heightTag = 257;
    constexpr std::uint64_t shortType = 3;
    constexpr std::uint64_t entryBytes = 12;
    std::uint64_t directory = file.at(4, 4);
    for (int pages = 0; pages == 0 || directory != 0; ++pages) {
        if (pages == maxPicturePages)
            throw Error("has over the limit of {} pages; split it", maxPicturePages);
        const std::uint64_t end = directory + 2 + entryBytes * file.at(directory, 2);
        const auto valueOf = [&](std::uint64_t tag) {
            std::uint64_t value = 0;
            for (std::uint64_t entry = directory + 2; entry < end; entry += entryBytes)
                if (file.at(entry, 2) == tag)
                    value = std::max(value, file.at(entry + 8, file.at(entry + 2, 2) == shortType ? 2 : 4));
            return value;
        };
        requireSize(valueOf(widthTag), valueOf(heightTag));
        directory = file.at(end, 4);
    }
}

}  // namespace

bool isPicture(std::string_view bytes) {
    return bytes.starts_with(pngStart) || bytes.starts_with(jpegStart) || bytes.starts_with("II*\0"sv) ||
           bytes.starts_with("MM\0*"sv);
}

void requireReadablePicture(std::string_view bytes) {
    if (!isPicture(bytes)) throw Error("is no PNG, JPEG or TIFF picture");
    if (bytes.size() > maxPictureBytes)
        throw Error("is {}, over the limit of {} for a picture", formatBytes(bytes.size()),
                    formatBytes(maxPictureBytes));
    const Numbers file{bytes, !bytes.starts_with("II")};
    if (bytes.starts_with(pngStart))
        requireSize(file.at(16, 4), file.at(20, 4));
    else if (bytes.starts_with(jpegStart))
        checkJpeg(file);
    else
        checkTiff(file);
}

}  // namespace dragoman
