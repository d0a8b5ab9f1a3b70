#pragma once

#include <deque>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/parts/worker.h"
#include "engine/api/engine.h"
#include "engine/install/installer.h"
#include "engine/install/other_catalogues.h"

namespace dragoman::gui {

/// The library and the catalogue as the window knows them, and the work on them that the user has asked for.
/// That runs on another thread, one task at a time.
class LibraryController : public QObject {
    Q_OBJECT

public:
    struct Task {
        QString title;
        std::string download;  // the id of what it downloads, which makes it one that can be paused
        Worker::Work work;
        std::function<void(const QString&)> onFailure;  // by default, a notice
    };
    /// What an import lacked.
    enum class Lack { Languages, Pieces };

    LibraryController(Folders folders, HubOptions hub,
                      std::vector<OtherCatalogue> catalogues = otherCatalogues());

    /// False until the library has been read.
    bool isKnown() const { return isKnown_; }
    const Folders& folders() const { return folders_; }
    const fs::path& folder() const { return contents_.folder; }
    const std::vector<InstalledModel>& installed() const { return contents_.installed; }
    const std::vector<StagingFolder::Unfinished>& unfinished() const { return contents_.unfinished; }
    const Catalogue& catalogue() const { return contents_.catalogue; }
    /// The first is under way.
    const std::deque<Task>& tasks() const { return tasks_; }
    bool isDownloading(const std::string& id) const;
    /// In words a second, if it has been measured.
    std::optional<double> speedOf(const std::string& name) const;

    /// Reads the library again, to find what another program has done.
    void refresh();
    /// Stops the task that is under way. What it downloaded stays.
    void stopTask();

    // These four go online.
    /// As one task. `then` is called unless it is stopped.
    void installFor(const std::vector<Direction>& directions, const std::function<void()>& then);
    void installStarter();
    /// If the model cannot be had, the next one for `wanted` is offered.
    void install(const std::string& id, const Direction& wanted = {});
    void fetchCatalogues();

    void import(ImportRequest request);
    void connectTo(const std::string& name, const Connection& connection);
    void exportTo(const std::string& name, const fs::path& file);
    void verify(const std::string& name);
    /// `others` has its jobs paused meanwhile.
    void measure(const InstalledModel& model, ModelRequest request, Engine& others);
    /// Stops its work, and waits. It must come before the end of an engine that measure() was given.
    void finish() { worker_.finish(); }
    /// `then` is called if it went well.
    void rename(const std::string& name, const std::string& newName, const std::function<void()>& then);
    void remove(const std::string& name);
    void moveTo(const fs::path& folder);

    /// A notice whose way out downloads the best model that is not installed.
    Notice offering(const QString& lack, const Direction& wanted);

Q_SIGNALS:
    void changed();
    void tasksChanged();
    void progressed(const QString& activity, int percent);
    void noticed(const dragoman::gui::Notice& notice);
    void importLacks(const dragoman::ImportRequest& request, dragoman::gui::LibraryController::Lack lack);

private:
    struct Contents {
        fs::path folder;
        std::vector<InstalledModel> installed;
        std::vector<StagingFolder::Unfinished> unfinished;
        Catalogue catalogue;
        std::map<std::string, double> speeds;  // by name
    };

    void adopt(Contents contents);
    void enqueue(Task task);
    void runFirst();
    void finishFirst();
    Worker::Continuation announcing(const InstalledModel& model);
    Worker::Continuation saying(const QString& text);
    Notice offering(const QString& lack, const Offer& offer, const Direction& wanted);

    Folders folders_;
    HubOptions hub_;
    std::vector<OtherCatalogue> catalogues_;  // Mozilla's is the first
    bool isKnown_ = false;
    Contents contents_;
    std::deque<Task> tasks_;
    QStringList reportedProblems_;
    Worker reader_;
    Worker worker_;
};

}  // namespace dragoman::gui
