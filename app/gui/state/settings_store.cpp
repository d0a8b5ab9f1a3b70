#include "app/gui/state/settings_store.h"

#include <QTimer>

#include "app/gui/parts/wording.h"
#include "platform/error.h"

namespace dragoman::gui {

SettingsStore::SettingsStore(Folders folders) : folders_(std::move(folders)) {
    writer_.setMaxThreadCount(1);
    try {
        current_ = Settings::load(folders_);
    } catch (const std::exception& error) {
        QString message = tr("The default settings are in use. %1").arg(asSentence(messageOf(error)));
        current_ = Settings::salvage(folders_);
        try {
            if (Settings::setAsideIfDamaged(folders_)) {
                message += tr(" The file was set aside, with \"unreadable\" at the end of its name.");
                current_.save(folders_);
            }
        } catch (const std::exception&) {
            message += tr(" Changes will not be saved.");
        }
        QTimer::singleShot(0, this, [this, message] { Q_EMIT failed(message); });
    }
}

void SettingsStore::change(const std::function<void(Settings&)>& edit) {
    const Settings before = current_;
    edit(current_);
    if (current_ == before) return;
    writer_.start([this, before, settings = current_] {
        try {
            settings.saveChanges(folders_, before);
        } catch (const std::exception& error) {
            Q_EMIT failed(tr("The settings were not saved. %1").arg(asSentence(messageOf(error))));
        }
    });
    Q_EMIT changed();
}

}  // namespace dragoman::gui
