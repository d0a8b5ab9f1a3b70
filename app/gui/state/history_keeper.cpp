#include "app/gui/state/history_keeper.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr std::chrono::seconds standingTime(2);

/// Whether one could have become the other by a few keys.
bool isRevision(std::string_view before, std::string_view after) {
    constexpr std::size_t fewBytes = 4;
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    before.remove_prefix(start);
    after.remove_prefix(start);
    const auto end =
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
    return before.size() - end <= std::max(fewBytes, start + end);
}

}  // namespace

HistoryKeeper::HistoryKeeper(const Folders& folders, const SettingsStore& settings)
    : settings_(settings), history_(folders) {
    thread_.setMaxThreadCount(1);
    standing_.setSingleShot(true);
    connect(&standing_, &QTimer::timeout, this, &HistoryKeeper::flush);
}

void HistoryKeeper::note(const History::Entry& entry) {
    if (!passedOver_.empty() && entry.source == passedOver_ && !entry.isCorrected) return;
    if (!entry.source.empty()) passedOver_.clear();
    if (pending_ &&
        (!isRevision(pending_->source, entry.source) || (pending_->isCorrected && !entry.isCorrected)))
        flush();
    pending_.reset();
    if (settings_.current().keepsHistory) pending_ = entry;
    standing_.start(standingTime);
}

void HistoryKeeper::flush() {
    const std::optional<History::Entry> entry = std::exchange(pending_, {});
    if (!entry || entry->source.empty() || !settings_.current().keepsHistory) return;
    run([this, entry] {
        history_.add(*entry);
        Q_EMIT changed();
    });
}

void HistoryKeeper::search(const QString& words, std::size_t maximum) {
    flush();
    run([this, words, maximum] { Q_EMIT found(history_.search(words.toStdString(), maximum)); });
}

void HistoryKeeper::remove(const std::vector<std::int64_t>& ids) {
    run([this, ids] {
        history_.remove(ids);
        Q_EMIT changed();
    });
}

void HistoryKeeper::clear() {
    pending_.reset();
    run([this] {
        history_.clear();
        lastFailure_.clear();
        Q_EMIT changed();
    });
}

void HistoryKeeper::run(const std::function<void()>& work) {
    thread_.start([this, work] {
        try {
            work();
        } catch (const std::exception& error) {
            const QString message = tr("The history cannot be used. %1").arg(asSentence(messageOf(error)));
            if (std::exchange(lastFailure_, message) != message) Q_EMIT failed(message);
        }
    });
}

}  // namespace dragoman::gui
