#include "app/gui/settings/settings_page.h"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QSpinBox>
#include <QStandardItemModel>
#include <QStandardPaths>

#include "app/gui/parts/style.h"
#include "app/gui/parts/toast.h"
#include "app/gui/parts/wording.h"
#include "app/gui/settings/project_control.h"
#include "app/gui/settings/settings_form.h"
#include "app/gui/settings/store_control.h"
#include "kernels/cpu/cpu_backend.h"
#include "platform/core_count.h"

namespace dragoman::gui {
namespace {

void addPopUpRow(SettingsForm& form) {
    QString program = QStandardPaths::findExecutable("dragoman").isEmpty()
                          ? QGuiApplication::applicationFilePath()
                          : "dragoman";
    if (program.contains(' ')) program = '"' + program + '"';
    auto* command = new QLineEdit(program + " --clipboard");
    command->setReadOnly(true);
    QPushButton* copy = makeButton(SettingsPage::tr("Copy"), "copyCommand");
    QObject::connect(copy, &QPushButton::clicked, command, [command] {
        QGuiApplication::clipboard()->setText(command->text());
        Toast::say(*command, {SettingsPage::tr("Copied")});
    });
    form.addRow(
        SettingsPage::tr("Pop-up"), command,
        SettingsPage::tr("Select text in any program, press a key, and read its translation in a small "
                         "window. To set that up, "
                         "add this command as a custom shortcut in your desktop's keyboard settings."),
        copy);
}

QWidget* generalTab(SettingsStore& settings, ProjectStore& projects) {
    auto* form = new SettingsForm(settings);
    form->addRow(SettingsPage::tr("Theme"),
                 form->choiceOf(&Settings::theme, {SettingsPage::tr("As the desktop"),
                                                   SettingsPage::tr("Light"), SettingsPage::tr("Dark")}),
                 SettingsPage::tr("The colours of the window."));
    QSpinBox* zoom = form->numberOf(&Settings::textZoom, minZoom, maxZoom);
    zoom->setSingleStep(10);
    zoom->setSuffix("%");
    form->addRow(SettingsPage::tr("Text size"), zoom,
                 SettingsPage::tr("Of the text and its translation. Ctrl with + or − changes it there."));
    addPopUpRow(*form);
    form->addRow(SettingsPage::tr("Project"), new ProjectPicker(projects, "settingsProject"),
                 SettingsPage::tr("If you work for several clients, give each a project: its own glossaries, "
                                  "memory and output folder."),
                 projectButtons(projects));
    return form;
}

void addDeviceRow(SettingsForm& form, DeviceList& devices) {
    SettingsStore& settings = form.settings();
    auto* box = new QComboBox;
    box->setObjectName("defaultDevice");
    QPushButton* retest = makeButton(SettingsPage::tr("Test the GPUs again"), "retestGpus");
    QObject::connect(retest, &QPushButton::clicked, &devices, &DeviceList::retest);
    QLabel* help = form.addRow(SettingsPage::tr("Device"), box, {}, retest);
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

QWidget* performanceTab(SettingsStore& settings, DeviceList& devices) {
    auto* form = new SettingsForm(settings);
    QComboBox* search =
        form->choiceOf(&Settings::search,
                       {SettingsPage::tr("Automatic"), SettingsPage::tr("Greedy"), SettingsPage::tr("Beam")});
    form->addRow(SettingsPage::tr("Search"), search,
                 SettingsPage::tr(
                     "Greedy is the fastest. A beam weighs several wordings, and is slower and often better. "
                     "Automatic is "
                     "greedy, and tries again where a sentence looks wrong."));
    QSpinBox* beam = form->numberOf(&Settings::beam, 2, maxBeamSize);
    form->addRow(SettingsPage::tr("Beam width"), beam,
                 SettingsPage::tr("How many wordings a beam weighs at once."));
    addDeviceRow(*form, devices);
    form->addRow(
        SettingsPage::tr("Precision"),
        form->choiceOf(&Settings::precision, {SettingsPage::tr("Fast"), SettingsPage::tr("Full (float32)")}),
        SettingsPage::tr(
            "Fast is int8 on the CPU. Full is slower, takes up to four times the memory, and seldom gives "
            "better wordings."));
    form->addRow(SettingsPage::tr("Fast on a GPU"),
                 form->choiceOf(&Settings::int8OnGpu,
                                {SettingsPage::tr("float16, if it fits"), SettingsPage::tr("int8")}),
                 SettingsPage::tr("int8 takes half the memory, and is as exact as on the CPU."));
    QSpinBox* threads = form->numberOf(&Settings::threads, 0, maxThreads);
    threads->setSpecialValueText(SettingsPage::tr("Automatic (%1)").arg(usableCores()));
    form->addRow(SettingsPage::tr("Threads"), threads,
                 SettingsPage::tr("Fewer threads leave more of the computer to other programs."));

    QSpinBox* memory = form->numberOf(&Settings::memoryMegabytes, 0, maxMemoryMegabytes);
    memory->setSingleStep(500);
    memory->setSuffix(SettingsPage::tr(" MB"));
    memory->setSpecialValueText(
        SettingsPage::tr("Automatic (%1)").arg(sizeText(Engine::usualMemoryBudget())));
    form->addRow(SettingsPage::tr("Model memory"), memory,
                 SettingsPage::tr(
                     "For loaded models. Those that were used least recently make room for the one in use."));
    QSpinBox* idle = form->numberOf(&Settings::idleMinutes, 0, maxIdleMinutes);
    idle->setSuffix(SettingsPage::tr(" min"));
    idle->setSpecialValueText(SettingsPage::tr("Never"));
    form->addRow(
        SettingsPage::tr("Unload after"), idle,
        SettingsPage::tr(
            "A model that is not used for this long leaves the memory, and comes back when it is needed."));

    const auto enableBeam = [beam, &settings] {
        beam->setEnabled(settings.current().search != SearchMode::Greedy);
    };
    enableBeam();
    QObject::connect(&settings, &SettingsStore::changed, beam, enableBeam);
    return form;
}

QWidget* privacyTab(SettingsStore& settings, const Folders& folders) {
    auto* form = new SettingsForm(settings);
    QCheckBox* history = form->switchOf(&Settings::keepsHistory, SettingsPage::tr("Keep a history"));
    history->setObjectName("keepHistory");
    form->addRow(SettingsPage::tr("History"), history,
                 SettingsPage::tr(
                     "What you translate stays on this computer, for History. Without it, neither the text "
                     "in the window nor the list of finished documents is kept for the next start."));
    QCheckBox* store =
        form->switchOf(&Settings::storesSentences, SettingsPage::tr("Keep the sentences of documents"));
    store->setObjectName("storeSentences");
    form->addRow(SettingsPage::tr("Stored sentences"), store,
                 SettingsPage::tr("They stay on this computer, so that a job can resume and a revised "
                                  "document costs only its changes."),
                 new StoreControl(folders));
    form->addRow(SettingsPage::tr("Network"), plainLabel(SettingsPage::tr("Only when you ask")),
                 SettingsPage::tr(
                     "Dragoman goes online to download a model or a catalogue that you asked for. Your text "
                     "leaves this computer only for a remote model that you have connected and chosen."));
    return form;
}

QWidget* serverTab(SettingsStore& settings, const LocalServer& server) {
    auto* form = new SettingsForm(settings);
    QLabel* state =
        form->addRow(SettingsPage::tr("Local server"),
                     form->switchOf(&Settings::serves, SettingsPage::tr("Let other programs translate")), {});
    state->setObjectName("serverState");
    state->setTextInteractionFlags(Qt::TextSelectableByMouse);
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
    form->addRow(SettingsPage::tr("Port"), form->numberOf(&Settings::serverPort, 1, maxPort),
                 SettingsPage::tr("Other computers cannot reach it."));

    QStringList allowed;
    for (const std::string& origin : settings.current().allowedOrigins) allowed += textOf(origin);
    auto* origins = new QLineEdit(allowed.join(' '));
    origins->setPlaceholderText(SettingsPage::tr("None"));
    form->addRow(
        SettingsPage::tr("Allowed web pages"), origins,
        SettingsPage::tr(
            "Sites that may call the server, such as https://example.org, with spaces between them."));
    QObject::connect(origins, &QLineEdit::editingFinished, &settings, [origins, &settings] {
        settings.change([&](Settings& changed) {
            changed.allowedOrigins.clear();
            for (const QString& origin : origins->text().replace(',', ' ').split(' ', Qt::SkipEmptyParts))
                changed.allowedOrigins.push_back(origin.toStdString());
        });
    });
    return form;
}

}  // namespace

SettingsPage::SettingsPage(SettingsStore& settings, ProjectStore& projects, DeviceList& devices,
                           const LocalServer& server)
    : TabbedPage(tr("Settings")) {
    addTab(QT_TR_NOOP("General"), scrolling(generalTab(settings, projects)));
    addTab(QT_TR_NOOP("Performance"), scrolling(performanceTab(settings, devices)));
    addTab(QT_TR_NOOP("Privacy"), scrolling(privacyTab(settings, projects.folders())));
    addTab(QT_TR_NOOP("Server"), scrolling(serverTab(settings, server)));
}

}  // namespace dragoman::gui
