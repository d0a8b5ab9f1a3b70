#include "app/gui/translate/word_choices.h"

#include <QKeyEvent>
#include <QScrollBar>
#include <QVBoxLayout>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/metrics/differences.h"
#include "engine/text/unicode.h"

namespace dragoman::gui {
namespace {

constexpr int maxWordChoices = 6;
constexpr int maxWaysOn = 3;
constexpr int maxListWidth = 440;

/// The word that a position is in or at the end of. Empty if there is none.
TextSpan wordAt(const std::string& text, std::size_t at) {
    TextSpan found;
    for (const TextSpan& word : wordsAndMarksOf(text))
        if (word.begin <= at && at <= word.end && hasAny(word.in(text), isWordPart)) found = word;
    return found;
}

}  // namespace

WordChoices::WordChoices(QPlainTextEdit& editor, Finder finder)
    : QObject(&editor),
      editor_(editor),
      finder_(std::move(finder)),
      frame_(new QFrame),
      list_(new ChoiceList("wordChoices", tr("Other words"))) {
    frame_->setProperty("look", "floating");
    frame_->setParent(&editor);
    frame_->hide();
    list_->setFocusPolicy(Qt::NoFocus);
    QLabel* keys = quietLabel(tr("Click one, or press Tab. Esc closes"));
    keys->setContentsMargins(14, 0, 0, 0);
    auto* layout = new QVBoxLayout(frame_);
    layout->setContentsMargins(2, 6, 2, 6);
    layout->setSpacing(2);
    layout->addWidget(list_);
    layout->addWidget(keys);

    editor.installEventFilter(this);
    editor.viewport()->installEventFilter(this);
    connect(&editor, &QPlainTextEdit::textChanged, this, [this] {
        if (editor_.document()->revision() != revision_) dismiss();
    });
    connect(editor.verticalScrollBar(), &QScrollBar::actionTriggered, this, &WordChoices::dismiss);
    connect(list_, &QListWidget::clicked, this, [this](const QModelIndex& index) { pick(index.row()); });
    connect(&live_, &LiveTranslation::arrived, this, &WordChoices::receive);
}

void WordChoices::dismiss() {
    live_.cancel();
    if (frame_) frame_->hide();
}

void WordChoices::offerAtCursor() {
    isTyping_ = false;
    ask(false);
}

void WordChoices::ask(bool isTyping) {
    dismiss();
    QTextCursor cursor = editor_.textCursor();
    const int position = cursor.position();
    if (cursor.hasSelection() || editor_.isReadOnly()) return;
    const std::optional<Sentence> sentence = finder_(position, [self = QPointer(this), position, isTyping] {
        if (self && self->editor_.hasFocus() && self->editor_.textCursor().position() == position)
            self->ask(isTyping);
    });
    if (!sentence || position < sentence->place.begin || position > sentence->place.end) return;
    place_ = sentence->place;
    cursor.setPosition(place_.begin);
    cursor.setPosition(place_.end, QTextCursor::KeepAnchor);
    shown_ = cursor.selectedText();
    const std::string text = shown_.toStdString();
    const std::size_t at = shown_.left(position - place_.begin).toStdString().size();
    const TextSpan word = wordAt(text, at);
    if (shown_.contains(QChar::ParagraphSeparator) || (!isTyping && word.empty())) return;
    typed_ = textOf(text.substr(0, isTyping ? at : word.begin));
    wordStart_ = static_cast<int>(
        countUtf16Units(text.substr(0, isTyping ? skipBack(text, at, continuesWord) : word.begin)));
    revision_ = editor_.document()->revision();

    Job job{.options = sentence->options, .priority = Priority::Typed};
    job.options.alternatives = isTyping ? maxWaysOn - 1 : maxWordChoices;
    job.segments.push_back({.text = sentence->source, .typed = typed_.toStdString()});
    live_.start(sentence->translator, std::move(job));
}

void WordChoices::receive(const TranslationNews& news) {
    if (news.sentences.empty()) return;
    const SharedTranslation& best = news.sentences.front().second;
    // The person has finished the sentence.
    if (isTyping_ && textOf(best->text) == shown_.trimmed()) return;
    choices_ = best->alternatives;
    choices_.insert(choices_.begin(), {.text = best->text, .whole = best});
    // A server of an earlier release does not go on from a person's words.
    std::erase_if(choices_, [&](const Alternative& each) {
        const QString text = textOf(each.text);
        return !text.startsWith(typed_) || text == shown_ || text.trimmed().size() <= wordStart_;
    });
    if (!choices_.empty()) showList();
}

void WordChoices::showList() {
    QWidget* window = editor_.window();
    frame_->setParent(window);
    list_->setFont(editor_.font());
    const int width = std::min(maxListWidth, editor_.width() - 16);
    QFont bold = editor_.font();
    bold.setBold(true);
    QList<MarkedText> rows;
    for (const Alternative& choice : choices_) {
        // The first way on is shown whole, since one key takes it.
        const QString rest = textOf(choice.text).mid(wordStart_);
        MarkedText row = withDifferences(rest, shown_.mid(wordStart_));
        if (!isTyping_ || !rows.empty())
            row.text = QFontMetrics(bold).elidedText(rest, Qt::ElideRight, width - 48);
        rows += row;
    }
    list_->offer(rows);
    list_->setCurrentRow(0);
    hasArrowed_ = false;

    const auto lineAt = [&](int position) {
        QTextCursor cursor(editor_.document());
        cursor.setPosition(position);
        return editor_.cursorRect(cursor).translated(editor_.viewport()->mapTo(window, QPoint()));
    };
    const int under = lineAt(place_.end).bottom() + 6;
    const int over = lineAt(place_.begin).top() - 6;
    const int wanted = list_->heightOfRows(width - 6) + editor_.fontMetrics().height() + 20;
    const bool goesUnder = under + wanted <= window->height() || window->height() - under >= over;
    const int height = std::clamp(goesUnder ? window->height() - under : over, std::min(wanted, 110), wanted);
    const int left = editor_.mapTo(window, QPoint()).x();
    frame_->setGeometry(
        std::clamp(lineAt(place_.begin + wordStart_).left() - 17, left + 8,
                   left + editor_.width() - width - 8),
        std::clamp(goesUnder ? under : over - height, 0, std::max(window->height() - height, 0)), width,
        height);
    frame_->show();
    frame_->raise();
}

void WordChoices::pick(int row) {
    const Alternative choice = choices_.at(row);
    const int begin = place_.begin;
    const std::size_t end =
        wordAt(choice.text, textOf(choice.text).left(wordStart_ + 1).toStdString().size()).end;
    const int after = std::max(static_cast<int>(countUtf16Units(choice.text.substr(0, end))), wordStart_);
    dismiss();
    isTyping_ = false;
    Q_EMIT picked(begin, textOf(choice.text), choice.whole);
    QTextCursor cursor(editor_.document());
    cursor.setPosition(std::min(begin + after, editor_.document()->characterCount() - 1));
    editor_.setTextCursor(cursor);
}

bool WordChoices::takes(const QKeyEvent& key) const {
    const int code = key.key();
    // Enter has a job of its own, unless the person is plainly choosing.
    return isOpen() &&
           (code == Qt::Key_Escape || code == Qt::Key_Tab || code == Qt::Key_Up || code == Qt::Key_Down ||
            (hasArrowed_ && (code == Qt::Key_Return || code == Qt::Key_Enter)));
}

void WordChoices::press(const QKeyEvent& key) {
    if (key.key() == Qt::Key_Escape) return dismiss();
    if (key.key() != Qt::Key_Up && key.key() != Qt::Key_Down) return pick(list_->currentRow());
    hasArrowed_ = true;
    list_->setCurrentRow((list_->currentRow() + (key.key() == Qt::Key_Up ? list_->count() - 1 : 1)) %
                         list_->count());
}

/// Before the editor has it.
void WordChoices::followKey(const QKeyEvent& key) {
    const bool writes = !key.text().isEmpty() && key.text().front().isPrint();
    if (key.key() == Qt::Key_Shift || key.key() == Qt::Key_AltGr) return;
    dismiss();
    // A letter that is mended inside a word asks for nothing.
    const QTextCursor cursor = editor_.textCursor();
    const auto isLetterAt = [&](int position) {
        return editor_.document()->characterAt(position).isLetterOrNumber();
    };
    const bool isInsideWord = isLetterAt(cursor.selectionStart() - 1) && isLetterAt(cursor.selectionEnd());
    isTyping_ = (writes && !isInsideWord) || (isTyping_ && (writes || key.key() == Qt::Key_Backspace));
    if (isTyping_)
        QTimer::singleShot(0, this, [this] {
            if (isTyping_) ask(true);
        });
}

bool WordChoices::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::FocusOut || type == QEvent::Hide || type == QEvent::Move ||
        type == QEvent::MouseButtonPress || type == QEvent::Wheel) {
        isTyping_ = false;
        dismiss();
    }
    if (watched != &editor_) {
        if (type == QEvent::MouseButtonRelease &&
            static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton)
            QTimer::singleShot(0, this, &WordChoices::offerAtCursor);
        return false;
    }
    if (type == QEvent::InputMethod && !static_cast<QInputMethodEvent*>(event)->commitString().isEmpty())
        followKey({QEvent::KeyPress, 0, {}, static_cast<QInputMethodEvent*>(event)->commitString()});
    if (type != QEvent::KeyPress && type != QEvent::ShortcutOverride) return false;
    const auto& key = *static_cast<QKeyEvent*>(event);
    const bool isOurs = takes(key);
    if (isOurs) event->accept();
    if (type == QEvent::KeyPress) isOurs ? press(key) : followKey(key);
    return isOurs;
}

}  // namespace dragoman::gui
