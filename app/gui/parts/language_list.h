#pragma once

#include <QFrame>

class QLineEdit;
class QListWidget;

namespace dragoman::gui {

/// What a LanguagePicker opens: its languages under headings, and a field that narrows them down.
class LanguageList : public QFrame {
    Q_OBJECT

public:
    struct Entry {
        QString name;
        QString code;
        QString heading;
    };

    explicit LanguageList(QWidget* picker);

    /// Under its picker.
    void open(QList<Entry> entries, const QString& chosen, const QString& typed);

Q_SIGNALS:
    void picked(const QString& code);

protected:
    bool eventFilter(QObject* field, QEvent* event) override;

private:
    void fill();
    void pickCurrent();

    QWidget* picker_;
    QList<Entry> entries_;
    QString chosen_;
    QLineEdit* words_;
    QListWidget* list_;
};

}  // namespace dragoman::gui
