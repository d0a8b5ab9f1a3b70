#pragma once

#include <QStringList>
#include <optional>

namespace dragoman::gui {

/// What a start of the program asks for.
struct Launch {
    QStringList files;  // absolute
    std::optional<QString> text;
    bool wantsClipboard = false;
    /// With it, Wayland lets a window come to the front.
    QByteArray activationToken;

    bool operator==(const Launch&) const = default;
};

}  // namespace dragoman::gui
