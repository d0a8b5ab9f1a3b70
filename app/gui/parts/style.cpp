#include "app/gui/parts/style.h"

#include <QActionGroup>
#include <cmath>

namespace dragoman::gui {

QColor mixed(const QColor& from, const QColor& to, float share) {
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share),
                            std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

QColor warningColour(const QPalette& palette) {
    return mixed(QColor(230, 130, 0), palette.text().color(), 0.1F);
}

QString styleSheetFor(const QPalette& palette) {
    const QColor window = palette.window().color();
    const QColor text = palette.windowText().color();
    // Qt outlines a box in a darker shade of the window, which a dark window does not show.
    const QString boxes = window.lightness() < text.lightness()
                              ? "QCheckBox::indicator:unchecked { border: 1px solid %1; border-radius: 2px; "
                                "background: palette(base); }"
                              : "";
    return (boxes + R"(
        [look="quiet"] { color: %1; }
        [look="hairline"] { background: %2; }
        [look="flat"] { border: 1px solid transparent; border-radius: 5px; padding: 4px 9px; }
        [look="flat"]:hover, [look="page"]:hover { background: %3; }
        [look="flat"]:focus, [look="page"]:focus { border-color: palette(highlight); }
        [look="page"] { border: 1px solid transparent; border-radius: 6px; padding: 8px 12px; text-align: left; outline: 0; }
        [look="page"]:checked { background: %4; font-weight: bold; }
        [look="choices"] { padding: 0 8px; background: palette(base); outline: 0; }
        [look="choices"]::item { padding: 6px; border-radius: 5px; color: palette(text); }
        [look="choices"]::item:hover { background: %3; }
        [look="choices"]::item:selected { background: %4; }
        [look="rows"] { gridline-color: %2; border: none; border-top: 1px solid %2; outline: 0; }
        [look="rows"] QHeaderView::section { background: palette(base); color: %1; border: none; border-bottom: 1px solid %2; padding: 6px 14px; }
        [look="rows"] QPlainTextEdit { border: 2px solid palette(highlight); padding-left: 7px; }
        [look="entries"] { outline: 0; }
        [look="entries"]::item { padding: 6px 4px; color: palette(text); }
        [look="entries"]::item:selected { background: %4; }
        [look="entries"] QHeaderView::section { background: palette(base); color: %1; border: none; border-bottom: 1px solid %2; padding: 6px 7px; }
        [look="paper"] { background: palette(base); }
        [look="notice"] { background: %5; }
        [look="news"] { background: %4; }
        [look="card"] { background: palette(base); border: 1px solid %2; border-radius: 8px; }
        [look="badge"], [look="warning"] { background: %4; border-radius: 4px; padding: 1px 7px; }
        [look="warning"] { background: %5; }
        [look="flat"]::menu-indicator { image: none; }
        [look="languages"] { combobox-popup: 0; }
    )")
        .arg(mixed(window, text, 0.65F).name(), mixed(window, text, 0.14F).name(),
             mixed(window, text, 0.07F).name(), mixed(window, palette.highlight().color(), 0.22F).name(),
             mixed(palette.base().color(), warningColour(palette), 0.18F).name());
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* quietLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setProperty("look", "quiet");
    return label;
}

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * 1.6);
    font.setBold(true);
    label->setFont(font);
    return label;
}

QToolButton* flatButton(const QString& text, const QString& name) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(name);
    button->setProperty("look", "flat");
    return button;
}

QPushButton* addButton(QBoxLayout& row, const QString& text, const char* name,
                       const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    QObject::connect(button, &QPushButton::clicked, button, action);
    row.addWidget(button);
    return button;
}

QPushButton* pageButton(const QString& title) {
    auto* button = new QPushButton(title);
    button->setObjectName(title);
    button->setProperty("look", "page");
    button->setCheckable(true);
    // Room for its bold form.
    QFont bold = button->font();
    bold.setBold(true);
    button->setMinimumWidth(QFontMetrics(bold).horizontalAdvance(title) + 28);
    return button;
}

QAction* addChoice(QMenu& menu, QString label, bool isChosen) {
    QAction* action = menu.addAction(label.replace('&', "&&"));
    (new QActionGroup(action))->addAction(action)->setCheckable(true);
    action->setChecked(isChosen);
    return action;
}

QWidget* hairline(Qt::Orientation orientation) {
    auto* line = new QWidget;
    line->setProperty("look", "hairline");
    if (orientation == Qt::Horizontal)
        line->setFixedHeight(1);
    else
        line->setFixedWidth(1);
    return line;
}

}  // namespace dragoman::gui
