#pragma once

#include <QStringList>

#include "engine/api/translation.h"

namespace dragoman::gui {

/// For each flag of a sentence, what is wrong, and with which words.
QStringList reasonsFor(const Translation& translation, std::string_view source);

}  // namespace dragoman::gui
