find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)
find_package(LibArchive REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_package(EXPAT REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
pkg_check_modules(MARKDOWN REQUIRED IMPORTED_TARGET md4c md4c-html)
pkg_check_modules(CHARDET REQUIRED IMPORTED_TARGET uchardet)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(CLD2_LIBRARY cld2 REQUIRED)
find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)

file(GLOB resources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/models/*.json ${PROJECT_SOURCE_DIR}/resources/*/*.txt ${PROJECT_SOURCE_DIR}/resources/*/*.json)
foreach(path IN LISTS resources)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${path})
    file(READ ${PROJECT_SOURCE_DIR}/${path} content)
    string(APPEND RESOURCE_CASES "    if (path == \"${path}\") return R\"resource(${content})resource\";\n")
endforeach()
configure_file(support/resources.cpp.in resources.cpp @ONLY)

add_library(dragoman_engine STATIC
    ${CMAKE_CURRENT_BINARY_DIR}/resources.cpp
    checkpoints/checkpoint.cpp
    checkpoints/containers/byte_reader.cpp
    checkpoints/containers/ctranslate2_binary.cpp
    checkpoints/containers/marian_binary.cpp
    checkpoints/containers/npz.cpp
    checkpoints/containers/pickle.cpp
    checkpoints/containers/safetensors.cpp
    checkpoints/containers/torch_file.cpp
    checkpoints/containers/zip_archive.cpp
    checkpoints/ctranslate2/ctranslate2_folder.cpp
    checkpoints/ctranslate2/ctranslate2_network.cpp
    checkpoints/hugging_face/bart_layout.cpp
    checkpoints/hugging_face/hugging_face.cpp
    checkpoints/hugging_face/marian.cpp
    checkpoints/hugging_face/multilingual.cpp
    checkpoints/hugging_face/t5.cpp
    checkpoints/language_tags.cpp
    checkpoints/marian/marian_folder.cpp
    checkpoints/marian/marian_network.cpp
    checkpoints/model_files.cpp
    checkpoints/model_spec.cpp
    checkpoints/named_languages.cpp
    checkpoints/position_tables.cpp
    checkpoints/published_files.cpp
    checkpoints/shortlist.cpp
    checkpoints/stored_tensor.cpp
    checkpoints/tokenizer.cpp
    checkpoints/vocabulary.cpp
    compare/blind_test.cpp
    compare/comparing.cpp
    compare/comparison.cpp
    compare/measurement.cpp
    compare/plot.cpp
    compare/report.cpp
    compare/report_html.cpp
    compare/runner.cpp
    compare/sweep.cpp
    compare/wording.cpp
    devices/device_choice.cpp
    devices/device_plan.cpp
    devices/gpus.cpp
    devices/precision_choice.cpp
    devices/self_test.cpp
    documents/document.cpp
    documents/encoded_text.cpp
    documents/filters/epub.cpp
    documents/filters/foreign_text.cpp
    documents/filters/html.cpp
    documents/filters/labels.cpp
    documents/filters/markdown/blocks.cpp
    documents/filters/markdown/extensions.cpp
    documents/filters/markdown/front_matter.cpp
    documents/filters/markdown/jsx.cpp
    documents/filters/markdown/markdown.cpp
    documents/filters/markdown/markdown_writer.cpp
    documents/filters/messages/access_keys.cpp
    documents/filters/messages/catalogue_notices.cpp
    documents/filters/messages/gettext.cpp
    documents/filters/messages/gettext_file.cpp
    documents/filters/messages/json_messages.cpp
    documents/filters/messages/message.cpp
    documents/filters/messages/message_syntax.cpp
    documents/filters/messages/placeholders.cpp
    documents/filters/messages/plural_forms.cpp
    documents/filters/messages/xliff.cpp
    documents/filters/office/box_fitting.cpp
    documents/filters/office/box_sizes.cpp
    documents/filters/office/cell_texts.cpp
    documents/filters/office/code_columns.cpp
    documents/filters/office/drawing.cpp
    documents/filters/office/formulas.cpp
    documents/filters/office/languages.cpp
    documents/filters/office/office_open_xml.cpp
    documents/filters/office/open_document.cpp
    documents/filters/office/open_document_sheets.cpp
    documents/filters/office/open_document_styles.cpp
    documents/filters/office/relationships.cpp
    documents/filters/office/word.cpp
    documents/filters/office/word_direction.cpp
    documents/filters/office/word_properties.cpp
    documents/filters/office/workbook.cpp
    documents/filters/plain_text.cpp
    documents/filters/reflowed_pdf.cpp
    documents/filters/subtitles/cue.cpp
    documents/filters/subtitles/cue_reader.cpp
    documents/filters/subtitles/cue_translator.cpp
    documents/filters/subtitles/line_fitting.cpp
    documents/filters/subtitles/subrip.cpp
    documents/filters/subtitles/substation.cpp
    documents/filters/tables/delimited.cpp
    documents/filters/tables/table_columns.cpp
    documents/formats.cpp
    documents/inline/inset_placement.cpp
    documents/inline/mark_placement.cpp
    documents/inline/passage_builder.cpp
    documents/inline/passage_writer.cpp
    documents/inline/translated_cells.cpp
    documents/inline/typography.cpp
    documents/inline/unique_marks.cpp
    documents/inline/word_pairs.cpp
    documents/markup/html_reader.cpp
    documents/markup/markup_tree.cpp
    documents/markup/references.cpp
    documents/markup/rewriter.cpp
    documents/markup/tag.cpp
    documents/markup/xml_reader.cpp
    documents/other_formats.cpp
    documents/package.cpp
    documents/paragraph.cpp
    documents/pass.cpp
    documents/pdf/bands.cpp
    documents/pdf/child_process.cpp
    documents/pdf/continuations.cpp
    documents/pdf/line_breaks.cpp
    documents/pdf/line_joiner.cpp
    documents/pdf/lines.cpp
    documents/pdf/page.cpp
    documents/pdf/passages.cpp
    documents/pdf/pdf_text.cpp
    documents/pdf/reading_order.cpp
    documents/pdf/recovery.cpp
    documents/pdf/roles.cpp
    documents/pdf/running_heads.cpp
    documents/pdf/tables.cpp
    documents/pdf/text_direction.cpp
    documents/pdf/tool_output.cpp
    library/archive.cpp
    library/catalogue.cpp
    library/checksum.cpp
    library/downloader.cpp
    library/file_copy.cpp
    library/http.cpp
    library/hub_download.cpp
    library/hub_listing.cpp
    library/installed_model.cpp
    library/library.cpp
    library/model_integrity.cpp
    library/model_names.cpp
    library/other_catalogues.cpp
    library/routing.cpp
    library/source_finder.cpp
    library/staging_folder.cpp
    metrics/bleu.cpp
    metrics/ceiling.cpp
    metrics/chrf.cpp
    metrics/counts.cpp
    metrics/differences.cpp
    metrics/significance.cpp
    network/checked_mapping.cpp
    network/network.cpp
    network/packed_file.cpp
    network/weight_cache.cpp
    network/weights.cpp
    precision/float_trial.cpp
    precision/mixed_precision.cpp
    screen/low_rank.cpp
    screen/prepared_screen.cpp
    screen/screen_trial.cpp
    screen/state_sample.cpp
    search/batch.cpp
    search/lane.cpp
    search/records.cpp
    search/search_memory.cpp
    search/searcher.cpp
    sentence/letter_guesser.cpp
    sentence/lexicon.cpp
    sentence/lone_names.cpp
    sentence/model_input.cpp
    sentence/model_output.cpp
    sentence/placements.cpp
    sentence/readable_text.cpp
    service/answer_review.cpp
    service/attempt.cpp
    service/batcher.cpp
    service/calibration.cpp
    service/candidate.cpp
    service/documents/corrections.cpp
    service/documents/document_files.cpp
    service/documents/document_languages.cpp
    service/documents/document_run.cpp
    service/documents/document_translation.cpp
    service/documents/finished_documents.cpp
    service/documents/sentence_store.cpp
    service/documents/translation_memory.cpp
    service/documents/translation_record.cpp
    service/first_trial.cpp
    service/glossary_files.cpp
    service/history.cpp
    service/installer.cpp
    service/job_run.cpp
    service/letter_poll.cpp
    service/model.cpp
    service/model_gathering.cpp
    service/model_pool.cpp
    service/prepared_model.cpp
    service/retry_plan.cpp
    service/samples.cpp
    service/sentence_task.cpp
    service/settings.cpp
    service/term_poll.cpp
    service/translation.cpp
    service/translator.cpp
    service/workplace.cpp
    service/workplaces.cpp
    support/database.cpp
    support/fast_hash.cpp
    support/files.cpp
    support/folders.cpp
    support/json_file.cpp
    support/mapped_file.cpp
    support/memory.cpp
    support/stored_json.cpp
    support/unpacker.cpp
    support/yaml.cpp
    text/accounting.cpp
    text/alignment.cpp
    text/checks.cpp
    text/coverage.cpp
    text/encodings.cpp
    text/flags.cpp
    text/glossary.cpp
    text/language_detection.cpp
    text/language_rules.cpp
    text/languages.cpp
    text/layout.cpp
    text/numbers/amounts.cpp
    text/numbers/conversions.cpp
    text/numbers/digit_runs.cpp
    text/numbers/labels.cpp
    text/numbers/number_format.cpp
    text/numbers/number_mending.cpp
    text/numbers/number_pairs.cpp
    text/numbers/number_style.cpp
    text/numbers/number_words.cpp
    text/numbers/numeral.cpp
    text/numbers/source_numbers.cpp
    text/numbers/spelled_numbers.cpp
    text/numbers/times_and_dates.cpp
    text/numbers/units.cpp
    text/parallel_text.cpp
    text/protected_spans.cpp
    text/segments.cpp
    text/sentence_ends.cpp
    text/spreadsheet.cpp
    text/table_header.cpp
    text/text_file.cpp
    text/tmx.cpp
    text/unicode.cpp
    text/writing.cpp)
# Every weight of a model passes through these files.
set_source_files_properties(checkpoints/stored_tensor.cpp support/fast_hash.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
leave_unsanitized(screen/low_rank.cpp)
target_include_directories(dragoman_engine SYSTEM PRIVATE ${CURL_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_link_libraries(dragoman_engine
    PUBLIC dragoman_kernels fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE Eigen3::Eigen ICU::uc ICU::i18n PkgConfig::RE2 ${CLD2_LIBRARY}
        ${CMAKE_DL_LIBS} OpenSSL::Crypto PkgConfig::ZIP ${SENTENCEPIECE_LIBRARY}
        ZLIB::ZLIB PkgConfig::ZSTD PkgConfig::YAML LibArchive::LibArchive pugixml::pugixml
        EXPAT::EXPAT SQLite::SQLite3 PkgConfig::MARKDOWN PkgConfig::CHARDET)
compile_by_folder(dragoman_engine)
