#pragma once

#include <QImage>
#include <optional>
#include <variant>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/parts/worker.h"

class QMimeData;

namespace dragoman::gui {

/// Pixels, or the path of a file.
using Picture = std::variant<QImage, QString>;

/// The picture that was copied or dragged, unless text came with it. Its address is no text.
std::optional<Picture> pictureIn(const QMimeData* content);

/// Reads the text of a picture by OCR, on another thread.
class PictureReader : public QObject {
    Q_OBJECT

public:
    /// A blank language is guessed.
    void read(Picture picture, const std::string& language);
    /// Nothing more is heard of the picture in hand.
    void stop();
    bool isReading() const { return isReading_; }

Q_SIGNALS:
    void stateChanged();
    void textRead(const QString& text);
    void noticed(const dragoman::gui::Notice& notice);

private:
    void setReading(bool isReading);

    bool isReading_ = false;
    Worker worker_;
};

}  // namespace dragoman::gui
