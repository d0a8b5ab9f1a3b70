#include "app/gui/desktop/window_state.h"

#include "app/gui/parts/wording.h"
#include "engine/support/json_file.h"
#include "engine/support/stored_json.h"
#include "platform/files.h"

namespace dragoman::gui {
namespace {

constexpr int formatVersion = 1;
constexpr std::chrono::milliseconds savingDelay(500);

bool isTooLong(const QString& text) {
    return text.size() > WindowState::maxCharacters;
}

WindowState::Values read(const fs::path& path) {
    if (!fs::exists(path)) return {};
    const JsonFile file(path);
    file.requireVersion(formatVersion);
    const auto text = [&](const char* key) { return textOf(file.get<std::string>(key, "")); };
    std::map<std::string, QStringList> documents;
    const auto projects = file.get<std::vector<std::string>>("unfinished_projects", {});
    std::size_t place = 0;
    for (const std::string& each : file.get<std::vector<std::string>>("unfinished_documents", {})) {
        documents[place < projects.size() ? projects[place] : ""] += textOf(each);
        ++place;
    }
    return {QByteArray::fromBase64(text("geometry").toLatin1()), text("page"), text("text"), documents,
            text("compare_text")};
}

void write(const fs::path& path, const WindowState::Values& values) {
    std::vector<std::string> documents;
    std::vector<std::string> projects;
    for (const auto& [project, files] : values.unfinishedDocuments) {
        for (const QString& each : files) documents.push_back(each.toStdString());
        projects.resize(documents.size(), project);
    }
    const auto kept = [](const QString& text) { return isTooLong(text) ? "" : text.toStdString(); };
    const Json stored{{"version", formatVersion},
                      {"geometry", values.geometry.toBase64().toStdString()},
                      {"page", values.page.toStdString()},
                      {"text", kept(values.text)},
                      {"compare_text", kept(values.compareText)},
                      {"unfinished_documents", documents},
                      {"unfinished_projects", projects}};
    AtomicFile file(path);
    // Some disks have no permissions.
    std::error_code ignored;
    fs::permissions(file.file().path(), fs::perms::owner_read | fs::perms::owner_write, ignored);
    file.append(jsonText(stored, 2) + "\n");
    file.commit();
}

}  // namespace

WindowState::WindowState(const Folders& folders) : file_(folders.settings / "window.json") {
    writer_.setMaxThreadCount(1);
    saving_.setSingleShot(true);
    connect(&saving_, &QTimer::timeout, this, &WindowState::save);
    try {
        values_ = read(file_);
    } catch (const std::exception& error) {
        isUnreadable_ = true;
        const QString message = tr("The window was not restored. %1").arg(asSentence(messageOf(error)));
        QTimer::singleShot(0, this, [this, message] { Q_EMIT failed(message); });
    }
}

void WindowState::change(const std::function<void(Values&)>& edit) {
    const Values before = values_;
    edit(values_);
    for (const auto text : {&Values::text, &Values::compareText})
        if (isTooLong(values_.*text) && !isTooLong(before.*text))
            Q_EMIT failed(tr("This text is too long to be kept for the next start."));
    if (values_ != before && !saving_.isActive()) saving_.start(savingDelay);
}

void WindowState::save() {
    saving_.stop();
    writer_.start([this, values = values_] {
        try {
            if (isUnreadable_) setAsideIfDamaged(file_, formatVersion, [this] { read(file_); });
            isUnreadable_ = false;
            write(file_, values);
        } catch (const std::exception& error) {
            if (!std::exchange(hasFailed_, true))
                Q_EMIT failed(tr("The text in the window will not be there at the next start. %1")
                                  .arg(asSentence(messageOf(error))));
        }
    });
}

}  // namespace dragoman::gui
