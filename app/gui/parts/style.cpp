#include "app/gui/parts/style.h"

#include <QActionGroup>
#include <QShortcut>
#include <QStyle>
#include <cmath>

namespace dragoman::gui {

namespace {

constexpr const char* controlsSheet = R"(
    QPushButton, QComboBox, QLineEdit, QSpinBox {
        border: 1px solid @outline; border-radius: 6px; min-height: 18px; outline: 0; }
    QPushButton { background: @face; padding: 5px 13px; }
    QComboBox { background: @face; padding: 5px 6px 5px 10px; combobox-popup: 0; }
    QLineEdit, QSpinBox { background: palette(base); padding: 5px 7px; }
    QPushButton:hover, QComboBox:hover { background: @hover; }
    QPushButton:pressed, QPushButton:checked { background: @chosen; }
    QPushButton:focus, QComboBox:focus, QLineEdit:focus, QSpinBox:focus { border-color: @accent; }
    QPushButton:disabled, QComboBox:disabled, QSpinBox:disabled {
        color: @disabled; border-color: @hairline; background: transparent; }
    QPushButton[look="primary"]:enabled { background: @filled; border-color: @filled; color: white; }
    QPushButton[look="primary"]:hover { background: @pressed; }
    QPushButton[look="primary"]:focus { border-color: palette(text); }
    QPushButton::menu-indicator {
        image: url(:/icons/chevron.svg); width: 12px; subcontrol-position: right center; right: 7px; }
    QComboBox::drop-down, QSpinBox::up-button, QSpinBox::down-button { border: none; width: 22px; }
    QComboBox::down-arrow, QSpinBox::down-arrow { image: url(:/icons/chevron.svg); width: 12px; }
    QSpinBox::up-arrow { image: url(:/icons/chevron-up.svg); width: 12px; }
    QComboBox QAbstractItemView { background: palette(base); border: 1px solid @disabled; outline: 0; }
    QComboBox QAbstractItemView::item { min-height: 28px; padding: 0 6px; border: none; }
    QComboBox QAbstractItemView::item:selected { background: @selected; color: palette(text); }
    QAbstractItemView QLineEdit { border-radius: 0; padding: 0 4px; }
    QCheckBox { spacing: 8px; }
    QCheckBox::indicator {
        width: 14px; height: 14px; border: 1px solid @quiet; border-radius: 4px; background: palette(base); }
    QCheckBox::indicator:checked { background: @filled; border-color: @filled; image: url(:/icons/tick.svg); }
    QProgressBar { border: none; border-radius: 3px; background: @outline; max-height: 6px; }
    QProgressBar::chunk { border-radius: 3px; background: @accent; }
    QScrollBar { background: transparent; }
    QScrollBar:vertical { width: 12px; }
    QScrollBar:horizontal { height: 12px; }
    QScrollBar::handle { background: @outline; border-radius: 3px; margin: 3px; min-height: 24px; }
    QScrollBar::handle:hover { background: @disabled; }
    QScrollBar::handle:disabled { background: transparent; }
    QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
    QScrollBar::add-page, QScrollBar::sub-page { background: none; }
    QHeaderView::section {
        background: palette(base); color: @quiet; border: none; border-bottom: 1px solid @hairline;
        padding: 6px 7px; }
)";

constexpr const char* looksSheet = R"(
    [look="quiet"] { color: @quiet; }
    [look="hairline"] { background: @hairline; }
    QPushButton[look="page"], QPushButton[look="status"] {
        background: transparent; border-color: transparent; }
    #sidebar QPushButton { text-align: left; }
    QPushButton[look="page"] { padding: 7px 11px; }
    QPushButton[look="status"] { padding: 2px 10px; color: @quiet; }
    QPushButton[look="page"]:hover, QPushButton[look="status"]:hover { background: @hover; }
    QPushButton[look="page"]:focus, QPushButton[look="status"]:focus { border-color: @accent; }
    QPushButton[look="page"]:checked { background: @chosen; font-weight: bold; }
    QPushButton[look="icon"] { padding: 5px 6px; }
    QPushButton[look="menu"] { padding-right: 14px; }
    [look="choices"] { padding: 0 4px; background: palette(base); border: none; outline: 0; }
    [look="choices"]::item { padding: 5px; border-radius: 5px; color: palette(text); }
    [look="choices"]::item:disabled { color: @quiet; }
    [look="choices"]::item:hover { background: @hover; }
    [look="choices"]::item:selected { background: @selected; }
    [look="rows"] { gridline-color: @hairline; background: palette(base); border: none;
                    border-top: 1px solid @hairline; outline: 0; }
    #memoryUnits { border: 1px solid @hairline; }
    [look="rows"] QHeaderView::section { padding: 6px 14px; }
    [look="rows"] QPlainTextEdit { border: 2px solid @accent; border-radius: 4px; background: palette(base); }
    [look="entries"] { border: 1px solid @hairline; gridline-color: @hairline; background: palette(base);
                       outline: 0; }
    [look="entries"]::item { padding: 6px 4px; border: none; }
    [look="entries"]::item:selected { background: @selected; color: palette(text); }
    [look="paper"] { background: palette(base); }
    [look="notice"] { background: @warning; }
    [look="news"] { background: @chosen; }
    [look="card"] { background: palette(base); border: 1px solid @hairline; border-radius: 8px; }
    [look="floating"] { background: palette(base); border: 1px solid @disabled; border-radius: 8px; }
    [look="toast"] { background: palette(window-text); border-radius: 8px; }
    [look="toast"] QLabel { color: palette(window); }
    [look="badge"], [look="warning"] { background: @chosen; border-radius: 4px; padding: 1px 7px; }
    [look="warning"] { background: @warning; }
)";

}  // namespace

QColor mixed(const QColor& from, const QColor& to, float share) {
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share),
                            std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

QColor warningColour(const QPalette& palette) {
    return mixed(QColor(230, 130, 0), palette.text().color(), 0.1F);
}

QColor accentOf(const QPalette& palette) {
    return palette.color(QPalette::Active, QPalette::Highlight);
}

QColor selectedColour(const QPalette& palette) {
    return mixed(palette.base().color(), accentOf(palette), 0.13F);
}

QColor quietColour(const QPalette& palette) {
    return mixed(palette.base().color(), palette.color(QPalette::Active, QPalette::Text), 0.65F);
}

QString styleSheetFor(const QPalette& palette) {
    const QColor window = palette.window().color();
    const QColor base = palette.base().color();
    const QColor text = palette.windowText().color();
    const QColor filled = accentOf(palette).darker(112);
    const std::initializer_list<std::pair<const char*, QColor>> colours{
        {"@quiet", mixed(window, text, 0.68F)},
        {"@disabled", mixed(window, text, 0.38F)},
        {"@outline", mixed(window, text, 0.24F)},
        {"@hairline", mixed(window, text, 0.13F)},
        {"@hover", mixed(window, text, 0.07F)},
        {"@face", window.lightness() < text.lightness() ? mixed(window, text, 0.06F) : base},
        {"@chosen", mixed(window, accentOf(palette), 0.2F)},
        {"@selected", selectedColour(palette)},
        {"@accent", accentOf(palette)},
        {"@filled", filled},
        {"@pressed", filled.darker(115)},
        {"@warning", mixed(base, warningColour(palette), 0.18F)}};
    QString sheet = QString::fromUtf8(controlsSheet) + looksSheet;
    for (const auto& [name, colour] : colours) sheet.replace(name, colour.name());
    return sheet;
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

QPushButton* makeButton(const QString& text, const QString& name) {
    auto* button = new QPushButton;
    button->setText(text);
    button->setObjectName(name);

    return button;
}

QPushButton* addButton(QBoxLayout& row, const QString& text, const char* name,
                       const std::function<void()>& action) {
    QPushButton* button = makeButton(text, name);
    QObject::connect(button, &QPushButton::clicked, button, action);
    row.addWidget(button);
    return button;
}

QPushButton* iconButton(Icon icon, const QString& description, const QString& name) {
    QPushButton* button = makeButton({}, name);
    button->setProperty("look", "icon");
    button->setIcon(iconOf(icon));
    button->setAccessibleName(description);
    button->setToolTip(description);
    return button;
}

void setPrimary(QPushButton* button, bool isPrimary) {
    if ((button->property("look") == "primary") == isPrimary) return;
    button->setProperty("look", isPrimary ? "primary" : "");
    button->style()->polish(button);
    button->update();
}

QProgressBar* progressBar(int width) {
    auto* bar = new QProgressBar;
    bar->setAccessibleName(QProgressBar::tr("Progress"));
    bar->setTextVisible(false);
    bar->setFixedWidth(width);
    return bar;
}

QLineEdit* searchField(QWidget& page, const char* name, const QString& description) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(description);
    field->setPlaceholderText(description);
    field->addAction(iconOf(Icon::Search), QLineEdit::LeadingPosition);
    QObject::connect(new QShortcut(QKeySequence::Find, &page), &QShortcut::activated, field, [field] {
        field->setFocus();
        field->selectAll();
    });
    return field;
}

QLabel* wrapped(QLabel* label) {
    label->setWordWrap(true);
    // A long path must not widen the window.
    label->setMinimumWidth(100);
    return label;
}

QFont readingFont(QFont usual) {
    usual.setPointSizeF(std::max(usual.pointSizeF() * 1.3, 13.0));
    return usual;
}

QPushButton* pageButton(const QString& title) {
    auto* button = new QPushButton(title);

    button->setProperty("look", "page");
    button->setCheckable(true);
    // Room for its bold form.
    QFont bold = button->font();
    bold.setBold(true);
    button->setMinimumWidth(QFontMetrics(bold).horizontalAdvance(title) + 28);
    return button;
}

QAction* addKeyAction(QWidget& owner, const QString& text, const char* name, const QKeySequence& keys,
                      const std::function<void()>& action) {
    auto* made = new QAction(text, &owner);
    made->setObjectName(name);
    made->setShortcut(keys);
    made->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    QObject::connect(made, &QAction::triggered, &owner, action);
    owner.addAction(made);
    return made;
}

void addKeys(QPushButton* button, const QKeySequence& keys) {
    QObject::connect(new QShortcut(keys, button), &QShortcut::activated, button, &QPushButton::click);
}

QAction* addChoice(QMenu& menu, QString label, bool isChosen) {
    QAction* action = menu.addAction(label.replace('&', "&&"));
    (new QActionGroup(action))->addAction(action)->setCheckable(true);
    action->setChecked(isChosen);
    return action;
}

QVBoxLayout* tightColumn(QWidget* owner) {
    auto* layout = new QVBoxLayout(owner);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    return layout;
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
