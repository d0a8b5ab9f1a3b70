#include "app/gui/desktop/file_kinds.h"

#include "app/gui/parts/wording.h"
#include "engine/checkpoints/model_file_kinds.h"
#include "engine/documents/formats.h"
#include "engine/documents/other_formats.h"

namespace dragoman::gui {

bool mayBeModel(const QFileInfo& file) {
    const fs::path path = pathOf(file.filePath());
    return (file.isDir() || formatByExtension(path) == nullptr) && looksLikeModel(path);
}

bool isTranslationMemory(const QString& file) {
    return file.endsWith(".tmx", Qt::CaseInsensitive);
}

bool isPlainText(const QString& file) {
    const std::string path = pathOf(file);
    if (std::error_code unknown; fs::is_directory(path, unknown)) return false;
    const DocumentFormat* named = formatByExtension(path);
    if (named != nullptr) return named->name == "text";
    return !isOldOfficeName(path) && !namesOtherFormat(path) && !isTranslationMemory(file) &&
           !looksLikeModel(path);
}

}  // namespace dragoman::gui
