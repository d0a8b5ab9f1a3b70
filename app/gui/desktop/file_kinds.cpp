#include "app/gui/desktop/file_kinds.h"

#include <QDir>

#include "app/gui/parts/wording.h"
#include "engine/documents/formats.h"
#include "engine/documents/other_formats.h"
#include "engine/library/archive.h"

namespace dragoman::gui {
namespace {

bool hasModelEnding(const QFileInfo& file) {
    static const QStringList endings{"npz",         "bin", "gz",   "zst",  "yml",
                                     "safetensors", "pt",  "gguf", "onnx", "spm"};
    return endings.contains(file.suffix()) || isArchive(pathOf(file.filePath()));
}

}  // namespace

/// A folder of documents may hold an archive or a YAML file too, so only weights make it a model's.
bool mayBeModel(const QFileInfo& file) {
    if (!file.isDir()) return formatByExtension(pathOf(file.filePath())) == nullptr && hasModelEnding(file);
    const QDir folder(file.filePath());
    const QStringList weights{"*.npz",         "*.npz.gz", "*model*.bin", "*model*.bin.gz", "*model*.bin.zst",
                              "*.safetensors", "*.gguf",   "*.onnx",      "*.spm",          "spiece.model"};
    return !folder.entryList(weights, QDir::Files).empty() || folder.exists("model/model.bin") ||
           folder.exists("snapshots");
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
           !hasModelEnding(QFileInfo(file));
}

}  // namespace dragoman::gui
