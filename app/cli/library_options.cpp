#include "app/cli/library_options.h"

#include "engine/install/other_catalogues.h"

namespace dragoman::cli {

void LibraryOptions::addTo(CLI::App& models, ExitStatus& status) {
    const auto add = [&](const char* name, const char* description, auto run) -> CLI::App& {
        return *models.add_subcommand(name, description)->callback([&status, run] { status = run(); });
    };
    add("list", "Show the installed models", [this] {
        return listModels(json_);
    }).add_flag("--json", json_, "One JSON object a line");

    CLI::App& search = add("search", "Show the models that can be downloaded", [this] {
        return searchModels({names_, direction_, json_});
    });
    search.add_option("WORD", names_, "A language, two languages, or a part of a name");
    search.add_option("--from", direction_.from, "Source language");
    search.add_option("--to", direction_.to, "Target language");
    search.add_flag("--json", json_, "One JSON object a line");

    CLI::App& install = add("install", "Download a model, or go on with a download that was stopped",
                            [this] { return installModel(name_, direction_); });
    CLI::Option* id = install.add_option("ID", name_, "A catalogue name or a hub id (default: the starter)");
    CLI::Option* from =
        install
            .add_option("--from", direction_.from, "With --to: get the recommended model for these languages")
            ->excludes(id);
    from->needs(install.add_option("--to", direction_.to, "Target language")->needs(from));

    addImport(models, status);
    addConnect(models, status);
    CLI::App& save = add("export", "Write a model as one file, to import on another computer, or for Triton",
                         [this] { return exportModel(export_); });
    save.add_flag("--force", export_.replaces, "Replace the file if it exists, or add a version for Triton");
    save.add_option("NAME", export_.name, "An installed model")->required();
    CLI::Option* file = save.add_option("-o,--output,FILE", export_.file,
                                        "A .tar or .zip file, or a folder (default: NAME.tar)");
    save.add_option("--triton", export_.repository, "Add it to this model repository of Triton's")
        ->excludes(file);

    add("remove", "Delete installed models, or unfinished downloads", [this] { return removeModels(names_); })
        .add_option("NAME", names_, "An installed model")
        ->required();
    CLI::App& rename =
        add("rename", "Give an installed model another name", [this] { return renameModel(name_, place_); });
    rename.add_option("NAME", name_, "An installed model")->required();
    rename.add_option("NEW_NAME", place_, "Of a to z, digits, dots, dashes and underscores")->required();
    add("verify", "Compare the files of models with their checksums", [this] {
        return verifyModels(names_);
    }).add_option("NAME", names_, "Default: all");

    std::vector<std::string> catalogues;
    for (const OtherCatalogue& each : otherCatalogues()) catalogues.push_back(each.name);
    CLI::App& refresh = add("refresh", "Fetch other projects' catalogues",
                            [this] { return refreshCatalogues(name_, place_); });
    CLI::Option* which =
        refresh.add_option("CATALOGUE", name_, "Default: all")->check(CLI::IsMember(catalogues));
    refresh.add_option("--url", place_, "Another address for it, such as a mirror's")->needs(which);

    add("folder", "Show where the models are kept, or move them", [this] {
        return chooseFolder(place_);
    }).add_option("PATH", place_, "The folder to move them to");
}

void LibraryOptions::addConnect(CLI::App& models, ExitStatus& status) {
    CLI::App& command = *models.add_subcommand("connect", "Add a model that Triton serves to the library");
    command.add_option("NAME", connect_.name, "Its name in the library")->required();
    command
        .add_option("URL", connect_.urls,
                    "triton://HOST:PORT/MODEL, or tritons:// for HTTPS; one for each server")
        ->required();
    command.add_option("--token-file", connect_.tokenFile,
                       "A file with a bearer token (default: DRAGOMAN_TRITON_TOKEN)");
    command
        .add_option("--timeout", connect_.timeoutSeconds, "Seconds to wait for each answer (default: 120)")
        ->check(CLI::Range(1, maxTimeoutSeconds));
    command.callback([this, &status] { status = connectModel(connect_); });
}

void LibraryOptions::addImport(CLI::App& models, ExitStatus& status) {
    CLI::App& command =
        *models.add_subcommand("import", "Copy a model from a folder, a file or an archive into the library");
    command.add_option("PATH", import_.path, "A folder, a model's file, or an archive")->required();
    command.add_option("--name", import_.name,
                       "Its name in the library (default: after its metadata, or the path)");
    command.add_option("--from", import_.hints.direction.from,
                       "Its source language, in place of what its files say");
    command.add_option("--to", import_.hints.direction.to, "Its target language, likewise");
    command.add_option("--prompt", import_.hints.prompt, "Text that it needs before each sentence");
    Hints& hints = import_.hints;
    CLI::Option* subwords = command.add_option("--source-subwords,--source-spm", hints.source.subwords,
                                               "A SentencePiece model, or BPE codes, that lie elsewhere");
    command
        .add_option("--target-subwords,--target-spm", hints.target.subwords,
                    "Those of the target, if they are others")
        ->needs(subwords);
    CLI::Option* dictionary = command.add_option("--source-dictionary", hints.source.dictionary,
                                                 "A fairseq dictionary that lies elsewhere");
    command
        .add_option("--target-dictionary", hints.target.dictionary, "That of the target, if it is another")
        ->needs(dictionary);
    command.add_option(
        "--words", hints.source.words,
        "How its text was split into words: none, moses, aggressive, conservative, or the options of "
        "OpenNMT's tokenizer in JSON (default: as its files show)");
    command.callback([this, &status] { status = importModel(import_); });
}

}  // namespace dragoman::cli
