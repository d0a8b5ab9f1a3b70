#include "app/gui/translate/translate_page.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QShortcut>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "app/gui/translate/language_notice.h"
#include "app/gui/translate/scroll_follower.h"
#include "app/gui/translate/text_zoom.h"

namespace dragoman::gui {
namespace {

// Reading and splitting a long text again is not worth doing at every key.
constexpr int longText = 20000;
constexpr int longTextPauseMilliseconds = 300;

QWidget* pane(std::initializer_list<QWidget*> contents, QLabel* remark,
              std::initializer_list<QWidget*> buttons) {
    auto* paper = new QWidget;
    paper->setProperty("look", "paper");
    remark->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(16, 6, 12, 10);
    footer->setSpacing(8);
    footer->addWidget(remark, 1);
    for (QWidget* button : buttons) footer->addWidget(button);
    QVBoxLayout* layout = tightColumn(paper);
    for (QWidget* content : contents) layout->addWidget(content, content == *contents.begin() ? 1 : 0);
    layout->addLayout(footer);
    return paper;
}

QString stoppedText() {
    return TranslatePage::tr("Stopped. Ctrl+Enter goes on");
}

QString timingOf(const JobReport& report, std::size_t words) {
    if (report.targetTokens == 0) return {};
    const QString time = report.seconds < 1 ? TranslatePage::tr("%1 ms").arg(1000 * report.seconds, 0, 'f', 0)
                                            : TranslatePage::tr("%1 s").arg(report.seconds, 0, 'f', 1);
    return TranslatePage::tr("%1 in %2").arg(counted(static_cast<qsizetype>(words), Noun::Word), time);
}

}  // namespace

TranslatePage::TranslatePage(ModelController& models, SettingsStore& settings, GlossaryTable& glossary,
                             ProjectStore& projects, Form form)
    : models_(models),
      glossary_(glossary),
      settings_(settings),
      projects_(projects),
      source_(new SourceEdit),
      target_(new TargetEdit),
      matcher_(*source_, *target_),
      alternatives_(new AlternativesPanel),
      wordChoices_(new WordChoices(*target_, std::bind_front(&TranslatePage::sentenceAt, this))),
      languageNotice_(new LanguageNotice(models)),
      length_(quietLabel()),
      remark_(quietLabel()),
      pivot_(quietLabel()),
      status_(quietLabel()),
      lines_(new LineSwitch),
      clear_(makeButton(tr("Clear"), "clear")),
      askAlternatives_(makeButton(tr("Alternatives"), "alternatives")),
      copy_(makeButton(tr("Copy"), "copy")),
      formattedCopy_(new FormattedCopy),
      device_(new DeviceButton(models, settings)) {
    auto* languages = new LanguageBar(models, settings);
    arrange(languages, form);
    new TextZoom(*this, settings, {source_, target_});
    new ScrollFollower(*this, *source_, *target_);
    connectActions(languages);
    connectRefining();
    connectPictures();
    addShortcuts();
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &TranslatePage::translate);
    connect(&live_, &LiveTranslation::arrived, this, &TranslatePage::receive);
    connect(source_, &SourceEdit::textChanged, this, &TranslatePage::sourceChanged);
    connect(source_, &SourceEdit::refused, this, [this](const QString& reason) { Q_EMIT noticed({reason}); });
    connect(target_, &TargetEdit::sheetChanged, this, &TranslatePage::showSheet);
    connect(&glossary, &GlossaryTable::glossaryChanged, this, &TranslatePage::followChoice);
    connect(&models, &ModelController::changed, this, [this] {
        if (models_.state() != ModelController::State::NoModel) glossary_.open(models_.chosenDirection());
    });
    connect(&settings, &SettingsStore::changed, this, &TranslatePage::followChoice);
    connect(&models, &ModelController::changed, this, &TranslatePage::followChoice);
    connect(&models, &ModelController::progressed, this, [this](const QString& activity, int percent) {
        status_->setText(QString("%1… %2%").arg(activity).arg(percent));
    });
    followChoice();
    sourceChanged();
    showSheet();
}

void TranslatePage::arrange(QWidget* languages, Form form) {
    source_->setObjectName("source");
    source_->setAccessibleName(tr("Text to translate"));
    source_->setPlaceholderText(tr("Type or paste text, or a picture of it"));
    target_->setObjectName("target");
    target_->setAccessibleName(tr("Translation"));
    remark_->setObjectName("remark");
    status_->setObjectName("status");
    pivot_->setObjectName("pivot");
    pivot_->setAlignment(Qt::AlignCenter);
    pivot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    copy_->setToolTip(tr("Copy the translation (Ctrl+Shift+C)"));
    askAlternatives_->setToolTip(tr("Other wordings of the sentence at the cursor (Alt+A)"));
    addKeys(askAlternatives_, QKeySequence("Alt+A"));
    startFocusAt(*this, source_);
    setPrimary(copy_);

    const bool isCompact = form == Form::Compact;
    auto* panes = new QBoxLayout(isCompact ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    panes->addWidget(pane({source_}, length_, {lines_, clear_}), 1);
    panes->addWidget(hairline(isCompact ? Qt::Horizontal : Qt::Vertical));
    panes->addWidget(pane({target_, alternatives_}, remark_, {askAlternatives_, formattedCopy_, copy_}),
                     isCompact ? 2 : 1);
    auto* statusBar = new QWidget;
    auto* footer = new QHBoxLayout(statusBar);
    footer->setContentsMargins(4, 3, 16, 3);
    footer->addWidget(device_);
    footer->addWidget(pivot_, 1);
    footer->addWidget(status_);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(languages);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addWidget(languageNotice_);
    layout->addLayout(panes, 1);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addWidget(statusBar);
    if (!isCompact) return;
    for (QWidget* each : std::initializer_list<QWidget*>{statusBar, length_, clear_}) each->hide();
}

void TranslatePage::connectActions(const LanguageBar* languages) {
    connect(languages, &LanguageBar::swapping, this, &TranslatePage::swapTexts);
    connect(clear_, &QPushButton::clicked, this, [this] {
        setSource({});
        source_->setFocus();
    });
    connect(lines_, &LineSwitch::chosen, this, &TranslatePage::translate);
    connect(target_, &TargetEdit::edited, this, [this] {
        if (!live_.isRunning() && !pause_.isActive()) announceTranslation();
    });
    connect(copy_, &QPushButton::clicked, this, &TranslatePage::copy);
    connect(source_, &SourceEdit::pasted, formattedCopy_, &FormattedCopy::notePaste);
    connect(formattedCopy_, &QPushButton::clicked, this, &TranslatePage::copyFormatted);
    connect(formattedCopy_, &FormattedCopy::finished, this, &TranslatePage::noticed);
    connect(device_, &DeviceButton::settingsWanted, this, &TranslatePage::settingsWanted);
}

void TranslatePage::connectPictures() {
    connect(source_, &SourceEdit::picturePasted, this, &TranslatePage::insertPicture);
    connect(&pictures_, &PictureReader::textRead, source_, &SourceEdit::insert);
    connect(&pictures_, &PictureReader::noticed, this, &TranslatePage::noticed);
    connect(&pictures_, &PictureReader::stateChanged, this,
            [this] { length_->setText(pictures_.isReading() ? tr("Reading the picture…") : ""); });
}

void TranslatePage::setSource(const QString& text) {
    pictures_.stop();
    source_->replaceAll(text);
}

void TranslatePage::insertPicture(Picture picture) {
    pictures_.read(std::move(picture), settings_.current().direction.from);
}

void TranslatePage::addShortcuts() {
    const auto add = [this](const char* keys, void (TranslatePage::*action)()) {
        connect(new QShortcut(QKeySequence(keys), this), &QShortcut::activated, this, action);
    };
    add("Ctrl+Return", &TranslatePage::translate);
    add("Ctrl+Enter", &TranslatePage::translate);
    add("Esc", &TranslatePage::cancel);
    add("Ctrl+Shift+C", &TranslatePage::copy);
}

void TranslatePage::swapTexts() {
    if (target_->sheet().tally().untranslated == 0) {
        lastSwap_ = {source_->text(), target_->sheet().text()};
        setSource(lastSwap_.after);
    } else if (source_->text() == lastSwap_.after) {
        // The way back has no model, or is not done.
        std::swap(lastSwap_.before, lastSwap_.after);
        setSource(lastSwap_.after);
    }
}

void TranslatePage::showStored(const History::Entry& entry) {
    toShow_ = entry;
    setSource(storedSource_ = textOf(entry.source));
    translate();
}

void TranslatePage::sourceChanged() {
    live_.cancel();
    wordChoices_->dismiss();
    alternatives_->dismiss();
    const int length = source_->document()->characterCount() - 1;
    clear_->setEnabled(length > 0);
    if (!source_->isInserting()) pause_.start(length > longText ? longTextPauseMilliseconds : 0);
}

void TranslatePage::settleSource() {
    if (pause_.isActive()) Q_EMIT sourceSettled(source_->text());
}

void TranslatePage::followChoice() {
    const bool loading = models_.state() == ModelController::State::Loading;
    if (models_.identity().empty())
        status_->setText(loading ? tr("Loading the model…")
                         : models_.state() == ModelController::State::NoRoute
                             ? tr("No model for these languages")
                             : tr("No model is loaded"));
    target_->showPlaceholder(loading ? tr("Getting the model ready…") : tr("The translation appears here"));

    TranslationOptions options = settings_.translationOptions();
    options.glossary = glossary_.glossary();
    showPivot();
    if (models_.identity() == modelIdentity_ && options == options_ && !toShow_) return;
    alternatives_->dismiss();
    modelIdentity_ = models_.identity();
    options_ = options;
    target_->restart(models_.chosenDirection().to);
    if (!modelIdentity_.empty() && std::exchange(stoppedWhileLoading_, false))
        return status_->setText(stoppedText());
    translate();
}

void TranslatePage::translate() {
    stoppedWhileLoading_ = isMemoryStale_ = false;
    pause_.stop();
    live_.cancel();
    if (source_->isInserting()) return;
    const QString text = source_->text();
    const auto characters = std::ranges::count_if(text, [](QChar each) { return !each.isLowSurrogate(); });
    length_->setText(text.isEmpty() ? "" : counted(characters, Noun::Character));
    formattedCopy_->followSource(text);
    Q_EMIT sourceSettled(text);
    std::string utf8 = text.toStdString();
    models_.followLanguageOf(utf8);
    lines_->followSource(text);
    TranslationOptions options = options_;
    options.lineBreaks = lines_->choice();
    if (text != storedSource_) {
        storedSource_.clear();
        toShow_.reset();
    }
    // Edits belong to a target language, and there is none until the library has been read.
    if (toShow_ && models_.library().isKnown()) {
        const History::Entry entry = *std::exchange(toShow_, {});
        target_->restart(models_.chosenDirection().to);
        target_->adopt({entry, options.lineBreaks});
    }
    if (Translator translator = models_.use([this] { translate(); }))
        live_.start(std::move(translator), std::move(utf8),
                    {.options = options, .priority = Priority::Typed, .wantsProvisional = true},
                    {{projects_.folders(), directionInMemory()}});
    if (live_.isRunning() && models_.engine().isPaused())
        status_->setText(tr("Waiting while Compare times a model"));
}

void TranslatePage::cancel() {
    pictures_.stop();
    if (alternatives_->isVisible()) {
        alternatives_->dismiss();
        return target_->setFocus();
    }
    Q_EMIT escaped();
    stoppedWhileLoading_ =
        models_.state() == ModelController::State::Loading && !source_->document()->isEmpty();
    if (!live_.isRunning() && !pause_.isActive()) return;
    settleSource();
    pause_.stop();
    live_.cancel();
    status_->setText(stoppedText());
}

void TranslatePage::receive(const TranslationNews& news) {
    if (news.spans) {
        alternatives_->dismiss();
        matcher_.sheetCaughtUp();
        words_ = news.words;
    }
    target_->apply(news);
    if (!news.isLast()) return status_->setText(tr("Translating… Esc stops"));
    if (!news.report) {
        status_->clear();
        Q_EMIT noticed(models_.noticeOf(news.failure, [this] { translate(); }));
        return;
    }
    const bool allKnown = news.report->sentences == 0 && target_->sheet().tally().sentences > 0;
    status_->setText(
        allKnown ? tr("%1, translated earlier").arg(counted(static_cast<qsizetype>(words_), Noun::Word))
                 : timingOf(*news.report, words_));
    showDevice(*news.report);
    if (storedSource_.isEmpty()) announceTranslation();
}

void TranslatePage::announceTranslation() {
    const TranslationSheet& sheet = target_->sheet();
    if (sheet.tally().untranslated > 0 ||
        std::cmp_greater(source_->document()->characterCount(), History::maxSourceBytes))
        return;
    Q_EMIT translated({models_.chosenDirection(), source_->text().toStdString(), sheet.text().toStdString(),
                       std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()), 0,
                       sheet.tally().edited > 0});
}

void TranslatePage::showDevice(const JobReport& report) {
    device_->showDevices(report.used);
    if (std::exchange(deviceNotices_, report.notices) == report.notices) return;
    QStringList notices;
    for (const std::string& each : report.notices) notices += asSentence(each);
    Q_EMIT noticed({notices.join('\n')});
}

void TranslatePage::showSheet() {
    const TranslationSheet::Tally tally = target_->sheet().tally();
    askAlternatives_->setEnabled(tally.sentences > tally.untranslated);
    copy_->setEnabled(!target_->document()->isEmpty());
    formattedCopy_->setEnabled(tally.sentences > 0 && tally.untranslated == 0);
    if (tally.provisional > 0)
        remark_->setText(tr("Grey text is provisional · %L1 of %L2 done")
                             .arg(tally.sentences - tally.untranslated)
                             .arg(tally.sentences));
    else if (tally.untranslated > 0)
        remark_->setText(tr("%L1 of %2 translated")
                             .arg(tally.sentences - tally.untranslated)
                             .arg(counted(tally.sentences, Noun::Sentence)));
    else if (tally.flagged > 0)
        remark_->setText(tr("%1 to check").arg(counted(tally.flagged, Noun::Sentence)));
    else if (tally.edited > 0)
        remark_->setText(tr("%1 edited").arg(counted(tally.edited, Noun::Sentence)));
    else if (tally.remembered > 0)
        remark_->setText(tr("%1 from your memory").arg(counted(tally.remembered, Noun::Sentence)));
    else
        remark_->setText(tally.sentences > 0 ? tr("Click a word to change it") : "");
    remark_->setToolTip(tally.flagged > 0
                            ? tr("Point at the underlined words of the translation for the reason")
                        : tally.edited > 0 ? tr("Right-click a tinted sentence to restore it")
                                           : "");
}

void TranslatePage::showPivot() {
    const std::vector<Route::Leg>& legs = models_.chosenRoute().legs;
    pivot_->setText(
        !models_.drafterName().empty() && !legs.empty()
            ? tr("Drafts by %1").arg(textOf(models_.drafterName()))
        : legs.size() < 2
            ? ""
            : tr("Through English: %1, then %2").arg(textOf(legs[0].model.name), textOf(legs[1].model.name)));
}

void TranslatePage::copy() {
    if (!copy_->isEnabled()) return;
    QGuiApplication::clipboard()->setText(target_->sheet().text());
    if (!live_.isRunning() && !pause_.isActive()) announceTranslation();
    const TranslationSheet::Tally tally = target_->sheet().tally();
    const QString open = counted(tally.untranslated, Noun::Sentence);
    Q_EMIT noticed({.text = tally.untranslated == 0 ? tr("Copied")
                            : tally.untranslated == tally.provisional
                                ? tr("Copied, with %1 still provisional").arg(open)
                                : tr("Copied, with %1 still missing").arg(open),
                    .isGoodNews = true});
}

void TranslatePage::copyFormatted() {
    if (const Translator translator = models_.use([this] { copyFormatted(); }))
        formattedCopy_->copy({.translator = translator,
                              .options = options_,
                              .folders = projects_.folders(),
                              .usesStore = false,
                              .priority = Priority::Typed,
                              .wanted = settings_.current().direction},
                             target_->sheet());
}

}  // namespace dragoman::gui
