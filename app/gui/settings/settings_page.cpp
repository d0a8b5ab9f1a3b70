#include "app/gui/settings/settings_page.h"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QStandardItemModel>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "app/gui/settings/store_control.h"
#include "kernels/cpu/cpu_backend.h"
#include "platform/core_count.h"

namespace dragoman::gui {
namespace {

/// The labels are in the order of the enumeration.
template <class Enum>
QComboBox* choiceOf(SettingsStore& settings, Enum Settings::*field, const QStringList& labels) {
    auto* box = new QComboBox;
    box->addItems(labels);
    const auto show = [box, &settings, field] {
        const QSignalBlocker blocker(box);
        box->setCurrentIndex(static_cast<int>(settings.current().*field));
    };
    show();
    QObject::connect(&settings, &SettingsStore::changed, box, show);
    QObject::connect(box, &QComboBox::currentIndexChanged, &settings, [&settings, field](int index) {
        settings.change([&](Settings& changed) { changed.*field = static_cast<Enum>(index); });
    });
    return box;
}

QSpinBox* numberOf(SettingsStore& settings, int Settings::*field, int minimum, int maximum) {
    auto* box = new QSpinBox;
    box->setRange(minimum, maximum);
    const auto show = [box, &settings, field] {
        const QSignalBlocker blocker(box);
        box->setValue(settings.current().*field);
    };
    show();
    QObject::connect(&settings, &SettingsStore::changed, box, show);
    box->setKeyboardTracking(false);
    QObject::connect(box, &QSpinBox::valueChanged, &settings, [&settings, field](int value) {
        settings.change([&](Settings& changed) { changed.*field = value; });
    });
    return box;
}

/// Keeps the wheel from changing a setting that passes under the pointer as the page scrolls.
class WheelGuard : public QObject {
public:
    explicit WheelGuard(QWidget* control) : QObject(control) {
        if (control->focusPolicy() == Qt::WheelFocus) control->setFocusPolicy(Qt::StrongFocus);
        control->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*control*/, QEvent* event) override {
        if (event->type() != QEvent::Wheel) return false;
        event->ignore();
        return true;
    }
};

/// Returns the label of the help.
QLabel* addRow(QGridLayout& form, const QString& label, QWidget* control, const QString& help) {
    control->setObjectName(label.toLower());
    control->setAccessibleName(label);
    control->setAccessibleDescription(help);
    control->setFixedWidth(260);
    new WheelGuard(control);
    const int row = form.rowCount();
    QLabel* name = plainLabel(label);
    name->setBuddy(control);
    form.addWidget(name, row, 0);
    form.addWidget(control, row, 1, Qt::AlignLeft);
    QLabel* explanation = quietLabel(help);
    explanation->setWordWrap(true);
    explanation->setAlignment(Qt::AlignTop);
    explanation->setContentsMargins(0, 0, 0, 14);
    form.addWidget(explanation, row + 1, 1);
    return explanation;
}

void addDeviceRow(QGridLayout& form, SettingsStore& settings, DeviceList& devices) {
    auto* box = new QComboBox;
    QLabel* help = addRow(form, SettingsPage::tr("Device"), box, {});
    box->setObjectName("defaultDevice");
    auto* retest = new QPushButton(SettingsPage::tr("Test the GPUs again"));
    retest->setObjectName("retestGpus");
    QObject::connect(retest, &QPushButton::clicked, &devices, &DeviceList::retest);
    auto* controls = new QHBoxLayout;
    controls->setSpacing(8);
    const int row = form.rowCount() - 2;
    form.removeWidget(box);
    controls->addWidget(box);
    controls->addWidget(retest);
    controls->addStretch();
    form.addLayout(controls, row, 1);
    const auto fill = [box, help, retest, &settings, &devices] {
        retest->setEnabled(devices.canRetest());
        const Settings& current = settings.current();
        box->clear();
        for (const DeviceList::Option& option : devices.options(current.device)) {
            box->addItem(option.label, textOf(option.choice.text()));
            static_cast<QStandardItemModel*>(box->model())
                ->item(box->count() - 1)
                ->setEnabled(option.isUsable);
        }
        box->setCurrentIndex(box->findData(textOf(current.device.text())));
        QStringList sentences{
            SettingsPage::tr("Automatic takes a GPU that passes a self-test, and else the CPU.")};
        sentences += devices.remarks();
        for (const auto& [model, device] : current.modelDevices)
            sentences += SettingsPage::tr("%1 has its own choice in the status bar: %2.")
                             .arg(textOf(model), devices.labelOf(device));
        help->setText(sentences.join(' '));
    };
    fill();
    QObject::connect(&devices, &DeviceList::changed, box, fill);
    QObject::connect(&settings, &SettingsStore::changed, box, fill, Qt::QueuedConnection);
    QObject::connect(box, &QComboBox::activated, &settings, [box, &settings] {
        const auto choice = DeviceChoice::parse(box->currentData().toString().toStdString());
        settings.change([&](Settings& changed) { changed.device = *choice; });
    });
}

void addServerRows(QGridLayout& form, SettingsStore& settings, const LocalServer& server) {
    auto* serve = new QCheckBox(SettingsPage::tr("Let other programs translate"));
    serve->setChecked(settings.current().serves);
    QLabel* state = addRow(form, SettingsPage::tr("Local server"), serve, {});
    state->setObjectName("serverState");
    state->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QObject::connect(serve, &QCheckBox::toggled, &settings, [&settings](bool isOn) {
        settings.change([&](Settings& changed) { changed.serves = isOn; });
    });
    const auto showState = [state, &server] {
        state->setText(
            !server.problem().isEmpty() ? SettingsPage::tr("Not running. %1").arg(server.problem())
            : server.url().isEmpty()
                ? SettingsPage::tr("For browser extensions, subtitle editors and other programs on this "
                                   "computer that speak LibreTranslate or Microsoft Translator.")
                : SettingsPage::tr("Running. Give a program this address: %1").arg(server.url()));
    };
    showState();
    QObject::connect(&server, &LocalServer::changed, state, showState);
    addRow(form, SettingsPage::tr("Port"), numberOf(settings, &Settings::serverPort, 1, maxPort),
           SettingsPage::tr("Other computers cannot reach it."));

    QStringList allowed;
    for (const std::string& origin : settings.current().allowedOrigins) allowed += textOf(origin);
    auto* origins = new QLineEdit(allowed.join(' '));
    origins->setPlaceholderText(SettingsPage::tr("None"));
    addRow(form, SettingsPage::tr("Allowed web pages"), origins,
           SettingsPage::tr(
               "Sites that may call the server, such as https://example.org, with spaces between them."));
    QObject::connect(origins, &QLineEdit::editingFinished, &settings, [origins, &settings] {
        settings.change([&](Settings& changed) {
            changed.allowedOrigins.clear();
            for (const QString& origin : origins->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts))
                changed.allowedOrigins.push_back(origin.toStdString());
        });
    });
}

}  // namespace

SettingsPage::SettingsPage(SettingsStore& settings, DeviceList& devices, const LocalServer& server,
                           const Folders& folders) {
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setWidget(new QWidget);
    auto* form = new QGridLayout(widget());
    form->setContentsMargins(28, 22, 28, 22);
    form->setHorizontalSpacing(24);
    QLabel* heading = headingLabel(tr("Settings"));
    heading->setContentsMargins(0, 0, 0, 16);
    form->addWidget(heading, 0, 0, 1, 2);
    form->setColumnStretch(1, 1);

    addRow(*form, tr("Theme"),
           choiceOf(settings, &Settings::theme, {tr("As the desktop"), tr("Light"), tr("Dark")}),
           tr("The colours of the window."));
    QSpinBox* zoom = numberOf(settings, &Settings::textZoom, minZoom, maxZoom);
    zoom->setSingleStep(10);
    zoom->setSuffix("%");
    addRow(*form, tr("Text size"), zoom,
           tr("Of the text and its translation. Ctrl with + or − changes it there."));
    QComboBox* search = choiceOf(settings, &Settings::search, {tr("Automatic"), tr("Greedy"), tr("Beam")});
    addRow(*form, tr("Search"), search,
           tr("Greedy is the fastest. A beam weighs several wordings, and is slower and often better. "
              "Automatic is "
              "greedy, and tries again where a sentence looks wrong."));
    QSpinBox* beam = numberOf(settings, &Settings::beam, 2, maxBeamSize);
    addRow(*form, tr("Beam width"), beam, tr("How many wordings a beam weighs at once."));
    addDeviceRow(*form, settings, devices);
    addRow(*form, tr("Precision"),
           choiceOf(settings, &Settings::precision, {tr("Fast"), tr("Full (float32)")}),
           tr("Fast is int8 on the CPU. Full is slower, takes up to four times the memory, and seldom gives "
              "better wordings."));
    addRow(*form, tr("Fast on a GPU"),
           choiceOf(settings, &Settings::int8OnGpu, {tr("float16, if it fits"), tr("int8")}),
           tr("int8 takes half the memory, and is as exact as on the CPU."));
    QSpinBox* threads = numberOf(settings, &Settings::threads, 0, maxThreads);
    threads->setSpecialValueText(tr("Automatic (%1)").arg(usableCores()));
    addRow(*form, tr("Threads"), threads, tr("Fewer threads leave more of the computer to other programs."));

    QSpinBox* memory = numberOf(settings, &Settings::memoryMegabytes, 0, maxMemoryMegabytes);
    memory->setSingleStep(500);
    memory->setSuffix(tr(" MB"));
    memory->setSpecialValueText(tr("Automatic (%1)").arg(sizeText(Engine::usualMemoryBudget())));
    addRow(*form, tr("Memory"), memory,
           tr("For loaded models. Those that were used least recently make room for the one in use."));
    QSpinBox* idle = numberOf(settings, &Settings::idleMinutes, 0, maxIdleMinutes);
    idle->setSuffix(tr(" min"));
    idle->setSpecialValueText(tr("Never"));
    addRow(*form, tr("Unload after"), idle,
           tr("A model that is not used for this long leaves the memory, and comes back when it is needed."));

    addRow(*form, tr("Stored sentences"), new StoreControl(settings, folders),
           tr("The translated sentences of documents stay on this computer, so that a job can resume and a "
              "revised document costs only its changes."));

    addServerRows(*form, settings, server);
    form->setRowStretch(form->rowCount(), 1);

    const auto enableBeam = [beam, &settings] {
        beam->setEnabled(settings.current().search != SearchMode::Greedy);
    };
    enableBeam();
    connect(&settings, &SettingsStore::changed, this, enableBeam);
    setFocusPolicy(Qt::NoFocus);
    startFocusAt(*this, findChild<QComboBox*>());
}

}  // namespace dragoman::gui
