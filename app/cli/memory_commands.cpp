#include "app/cli/memory_commands.h"

#include "app/cli/console.h"
#include "app/cli/project_commands.h"
#include "app/cli/switches.h"
#include "engine/storage/sentence_store.h"
#include "platform/files.h"

namespace dragoman::cli {
namespace {

std::string units(std::size_t count) {
    return fmt::format("{} {}", count, count == 1 ? "translation" : "translations");
}

void switchStore(bool isOn) {
    storeSwitch(&Settings::storesSentences, isOn);
    tell(isOn ? "the sentences of documents are stored"
              : "no more sentences are stored; 'dragoman-cli store clear' removes those that were");
}

}  // namespace

TranslationMemory MemoryCommands::openMemory() const {
    return TranslationMemory(Folders::fromEnvironment().inProject(projectMeant(project_).id));
}

void MemoryCommands::addTo(CLI::App& app) {
    addMemory(
        *app.add_subcommand("memory", "Manage the translation memory, whose sentences documents take over")
             ->require_subcommand(1));
    addStore(*app.add_subcommand("store", "Manage the stored sentences that let a document resume")
                  ->require_subcommand(1));
}

void MemoryCommands::addMemory(CLI::App& memory) {
    const auto add = [&](const char* name, const char* description,
                         const std::function<void(const Direction&)>& action) {
        CLI::App* command = memory.add_subcommand(name, description);
        command->add_option("--from", direction_.from, "Source language")
            ->required(std::string_view(name) == "add");
        command->add_option("--to", direction_.to, "Target language")
            ->required(std::string_view(name) == "add");
        command->add_option("--project", project_, "Default: the default project");
        return command->callback([this, action] { action(directionMeant(direction_)); });
    };
    add("list", "List what is remembered", [this](const Direction& direction) {
        for (const auto& [own, source, target, id] : openMemory().list(direction))
            print(json_ ? lineOf({{"from", own.from}, {"to", own.to}, {"source", source}, {"text", target}})
                        : fmt::format("{}\t{}\t{}\t{}\n", own.from, own.to, source, target));
    })->add_flag("--json", json_, "One JSON object a line");
    CLI::App* adding = add("add", "Remember a translation", [this](const Direction& direction) {
        openMemory().add({{direction, source_, target_}});
    });
    adding->add_option("SOURCE", source_, "A sentence")->required();
    adding->add_option("TARGET", target_, "Its translation")->required();
    add("remove", "Forget the translation of a sentence",
        [this](const Direction& direction) {
            if (!openMemory().remove(direction, source_))
                throw Error("that sentence is not in the translation memory");
        })
        ->add_option("SOURCE", source_, "The sentence")
        ->required();
    add("import", "Add the units of a TMX file",
        [this](const Direction& direction) {
            tell("imported " + units(openMemory().importTmx(file_, direction)));
        })
        ->add_option("FILE", file_, "TMX")
        ->required();
    add("export", "Write a TMX file",
        [this](const Direction& direction) {
            tell(fmt::format("wrote {} to {}", units(openMemory().exportTmx(file_, direction)), file_));
        })
        ->add_option("FILE", file_, "TMX")
        ->required();
    add("clear", "Forget all translations, or those of two languages",
        [this](const Direction& direction) { tell("forgot " + units(openMemory().clear(direction))); });
}

void MemoryCommands::addStore(CLI::App& store) {
    store.add_subcommand("show", "Show how much is stored")
        ->callback([this] {
            const Folders folders = Folders::fromEnvironment();
            const SentenceStore::Size size = SentenceStore::sizeIn(folders);
            const bool isOn = Settings::load(folders).storesSentences;
            print(json_ ? lineOf({{"on", isOn}, {"sentences", size.sentences}, {"bytes", size.bytes}})
                        : fmt::format("{}, with {} sentences in {}\n", isOn ? "On" : "Off", size.sentences,
                                      formatBytes(size.bytes)));
        })
        ->add_flag("--json", json_, "One JSON object");
    store.add_subcommand("clear", "Remove all stored sentences")->callback([] {
        SentenceStore::clear(Folders::fromEnvironment());
    });
    store.add_subcommand("on", "Store the sentences of documents")->callback([] { switchStore(true); });
    store.add_subcommand("off", "Store no more sentences")->callback([] { switchStore(false); });
}

}  // namespace dragoman::cli
