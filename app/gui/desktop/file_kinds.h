#pragma once

#include <QFileInfo>

namespace dragoman::gui {

bool mayBeModel(const QFileInfo& file);
bool isTranslationMemory(const QString& file);

/// What the Translate page can show as it is.
bool isPlainText(const QString& file);

}  // namespace dragoman::gui
