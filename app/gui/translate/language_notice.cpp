#include "app/gui/translate/language_notice.h"

#include "app/gui/parts/language_picker.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

LanguageNotice::LanguageNotice(ModelController& models) : NoticeBar("languageNotice"), models_(models) {
    connect(&models, &ModelController::changed, this, &LanguageNotice::showLack);
    connect(&models, &ModelController::detectionChanged, this, &LanguageNotice::showLack);
    connect(&models.library(), &LibraryController::tasksChanged, this, &LanguageNotice::showLack);
}

void LanguageNotice::showLack() {
    Direction wanted = models_.chosenDirection();
    QString lack;
    if (models_.lacksDetected()) {
        wanted = {models_.detected().code, wanted.to == models_.detected().code ? wanted.from : wanted.to};
        lack = tr("This looks like %1, and no installed model translates from it.")
                   .arg(nameOfLanguage(wanted.from));
    } else if (models_.state() == ModelController::State::NoRoute) {
        lack = wanted.from.empty()
                   ? tr("No installed model translates into %1.").arg(nameOfLanguage(wanted.to))
               : wanted.to.empty()
                   ? tr("No installed model translates from %1.").arg(nameOfLanguage(wanted.from))
                   : tr("No installed model translates %1 into %2.")
                         .arg(nameOfLanguage(wanted.from), nameOfLanguage(wanted.to));
    }
    for (auto [side, other] : {std::pair(&wanted.from, &wanted.to), {&wanted.to, &wanted.from}})
        if (side->empty() && *other != pivotLanguage) *side = pivotLanguage;
    Notice notice = lack.isEmpty() ? Notice{} : models_.library().offering(lack, wanted);
    if (models_.state() == ModelController::State::NoRoute &&
        !routesToOffer(models_.installed(), models_.chosenDirection()).empty())
        notice = {tr("Only a remote model has these languages. Choose it above to send your text there.")};
    if (const std::string& actual = models_.actualLanguage();
        !actual.empty() && baseLanguage(actual) != baseLanguage(models_.chosenDirection().from))
        notice = {tr("This looks like %1, not %2.")
                      .arg(nameOfLanguage(actual), nameOfLanguage(models_.chosenDirection().from)),
                  tr("Translate from %1").arg(nameOfLanguage(actual)),
                  [this] { models_.adoptActualLanguage(); }};
    for (const Route::Leg& leg : models_.chosenRoute().legs)
        if (notice.text.isEmpty() && !leg.model.suspicion.empty())
            notice.text = tr("%1 is suspect: %2.").arg(textOf(leg.model.name), textOf(leg.model.suspicion));
    if (const Route& route = models_.chosenRoute();
        notice.text.isEmpty() && !route.legs.empty() && !route.namesLanguages())
        notice.text = tr("%1 does not say which languages it is for.").arg(textOf(route.name()));
    // What was dismissed stays away until there is something else to say.
    if (std::exchange(lackShown_, notice.text) != notice.text || !notice.action.isEmpty())
        say(std::move(notice));
}

}  // namespace dragoman::gui
