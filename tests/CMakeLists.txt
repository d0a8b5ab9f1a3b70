find_package(GTest REQUIRED)
find_package(pugixml REQUIRED)
find_path(SIMDE_INCLUDE_DIR simde/x86/avx2.h REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
include(GoogleTest)

# Tests spend their time in the product, so their own code need not be fast, only quick to build.
add_compile_options(-O0)

add_library(test_support STATIC support/fake_hub.cpp support/fixtures.cpp support/http_client.cpp support/made_up_pdf.cpp support/tiny_model.cpp
    support/tiny_decoder.cpp support/toolkit_files.cpp)
target_link_libraries(test_support
    PUBLIC dragoman_engine GTest::gmock
    PRIVATE PkgConfig::HTTPLIB PkgConfig::RE2 OpenSSL::Crypto)

add_dependencies(test_support dragoman-pdf)

add_library(fake_triton STATIC support/fake_triton.cpp)
target_link_libraries(fake_triton PUBLIC test_support dragoman_serving PRIVATE PkgConfig::HTTPLIB)

add_library(made_up_translation STATIC support/made_up_translation.cpp)
target_link_libraries(made_up_translation PUBLIC dragoman_engine)

function(add_suite name)
    add_executable(${name} ${ARGN})
    compile_by_folder(${name})
    target_link_libraries(${name} PRIVATE test_support GTest::gtest_main)
    gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 1500)
endfunction()

add_suite(kernel_tests kernels/op_test.cpp kernels/runtime_test.cpp)
foreach(lanes 8 16)
    add_library(emulated_${lanes} OBJECT kernels/emulated/vnni_kernels.cpp)
    target_include_directories(emulated_${lanes} BEFORE PRIVATE kernels/emulated ${PROJECT_SOURCE_DIR})
    target_compile_definitions(emulated_${lanes} PRIVATE EMULATED_LANES=${lanes} HWY_NAMESPACE=emulated${lanes})
    target_compile_options(emulated_${lanes} PRIVATE -O1 -Wno-psabi)
    target_link_libraries(kernel_tests PRIVATE emulated_${lanes})
endforeach()
leave_unsanitized(kernels/emulated/vnni_kernels.cpp)

add_suite(search_tests engine/search_test.cpp)
if(is_sanitized)
    add_library(sanitized_kernels OBJECT ${PROJECT_SOURCE_DIR}/kernels/cpu/kernel_table.cpp)
    target_compile_options(sanitized_kernels PRIVATE -O1 -fno-math-errno)
    target_link_libraries(sanitized_kernels PRIVATE dragoman_kernels)
    target_link_libraries(kernel_tests PRIVATE sanitized_kernels)
    target_link_libraries(search_tests PRIVATE sanitized_kernels)
endif()

add_suite(engine_tests
    engine/checkpoint_test.cpp
    engine/decoders_test.cpp
    engine/formats_test.cpp
    engine/history_test.cpp
    engine/low_rank_test.cpp
    engine/pool_test.cpp
    engine/scheduler_test.cpp
    engine/settings_test.cpp
    engine/text_test.cpp
    engine/toolkits_test.cpp
    engine/torch_file_test.cpp)
target_link_libraries(engine_tests PRIVATE PkgConfig::ZIP)
add_suite(library_tests library/catalogue_test.cpp library/download_test.cpp library/integrity_test.cpp library/library_test.cpp)
add_suite(text_tests
    text/checks_test.cpp
    text/continuation_test.cpp
    text/firefox_test.cpp
    text/glossary_test.cpp
    text/numbers_test.cpp
    text/pipeline_test.cpp
    text/retry_test.cpp
    text/segments_test.cpp
    text/tokenizers_test.cpp)
add_suite(compare_tests compare/comparing_test.cpp compare/metrics_test.cpp compare/references_test.cpp)
target_link_libraries(compare_tests PRIVATE pugixml::pugixml)
add_suite(document_tests
    documents/data_formats_test.cpp
    documents/files_test.cpp
    documents/markup_formats_test.cpp
    documents/messages_test.cpp
    documents/near_matches_test.cpp
    documents/office_test.cpp
    documents/pdf_layout_test.cpp
    documents/pdf_test.cpp
    documents/placement_test.cpp
    documents/subtitles_test.cpp
    documents/translation_test.cpp)
target_link_libraries(document_tests PRIVATE made_up_translation PkgConfig::RE2 pugixml::pugixml)
add_suite(server_tests
    server/access_test.cpp
    server/config_test.cpp
    server/dialects_test.cpp
    server/lifetime_test.cpp
    server/opennmt_test.cpp)
target_link_libraries(server_tests PRIVATE dragoman_server)
add_suite(remote_tests remote/remote_test.cpp)
target_link_libraries(remote_tests PRIVATE fake_triton)
add_suite(embedding_tests embedding/library_test.cpp)
target_link_libraries(embedding_tests PRIVATE dragoman_library)
add_dependencies(embedding_tests triton_dragoman dragoman-cli)
target_compile_definitions(embedding_tests PRIVATE BUILD_PATH="${PROJECT_BINARY_DIR}" SOURCE_PATH="${PROJECT_SOURCE_DIR}"
    IS_SANITIZED=$<BOOL:${is_sanitized}>)
add_suite(allocation_tests engine/allocation_test.cpp)

add_subdirectory(cuda)

add_suite(cli_tests cli/cli_test.cpp cli/compare_test.cpp cli/desktop_test.cpp cli/devices_test.cpp cli/documents_test.cpp cli/everyday_test.cpp cli/models_test.cpp cli/remote_test.cpp cli/serve_test.cpp)
target_link_libraries(cli_tests PRIVATE uses_emulation fake_triton)
if(TARGET dragoman-cuda)
    add_dependencies(cli_tests dragoman-cuda)
    target_compile_definitions(cli_tests PRIVATE HAS_CUDA_PLUGIN)
endif()
add_dependencies(cli_tests dragoman-cli)
target_compile_definitions(cli_tests PRIVATE CLI_PATH="$<TARGET_FILE:dragoman-cli>")

if(DRAGOMAN_GUI)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    add_suite(gui_tests gui/compare_test.cpp gui/desktop_test.cpp gui/device_test.cpp gui/documents_test.cpp gui/models_page_test.cpp gui/refining_test.cpp gui/remote_test.cpp gui/review_test.cpp gui/server_test.cpp gui/sheet_test.cpp gui/stored_work_test.cpp gui/window_test.cpp)
    target_link_libraries(gui_tests PRIVATE dragoman_gui dragoman_server fake_triton Qt6::Test uses_emulation cuda_emulation)
    add_dependencies(gui_tests dragoman-cli)
    target_compile_definitions(gui_tests PRIVATE CLI_PATH="$<TARGET_FILE:dragoman-cli>")
    add_executable(refining bench/refining.cpp)
    target_link_libraries(refining PRIVATE dragoman_engine)
    add_executable(window-at-work bench/window_at_work.cpp)
    target_link_libraries(window-at-work PRIVATE dragoman_gui Qt6::Test)
    add_dependencies(cli_tests dragoman)
    target_compile_definitions(cli_tests PRIVATE WINDOW_PATH="$<TARGET_FILE:dragoman>")
    if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
        add_library(qt_hand_overs OBJECT support/qt_hand_overs.cpp)
        target_link_libraries(qt_hand_overs PRIVATE Qt6::Core)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS support/qt_hand_overs.cpp)
        file(READ support/qt_hand_overs.cpp source)
        string(REGEX REPLACE "\"[ \n]+\"" "" source "${source}")
        string(REGEX MATCHALL "__wrap__Z[A-Za-z0-9_]+" wrapped "${source}")
        list(TRANSFORM wrapped REPLACE "^__wrap_" "LINKER:--wrap=")
        target_link_options(qt_hand_overs INTERFACE ${wrapped})
        target_link_libraries(gui_tests PRIVATE qt_hand_overs)
        target_link_libraries(dragoman PRIVATE qt_hand_overs)
    endif()
endif()

# Only ./check fuzz links them, but they are always compiled and linted.
add_library(fuzz_readers OBJECT fuzz/fuzz_documents.cpp fuzz/fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE dragoman_engine)

add_executable(print-metrics support/print_metrics.cpp)
target_link_libraries(print-metrics PRIVATE dragoman_engine)

add_executable(print-tokens support/print_tokens.cpp)
target_link_libraries(print-tokens PRIVATE dragoman_engine)

add_executable(review-answers bench/review_answers.cpp)
target_link_libraries(review-answers PRIVATE dragoman_engine)

add_executable(pseudo-translate support/pseudo_translate.cpp)
target_link_libraries(pseudo-translate PRIVATE made_up_translation)

add_executable(typing-beside-book bench/typing_beside_book.cpp)
target_link_libraries(typing-beside-book PRIVATE dragoman_engine)

add_executable(instant-gpu bench/instant_gpu.cpp)
target_compile_options(instant-gpu PRIVATE -O2) # its backend's own time is counted as the host's
target_link_libraries(instant-gpu PRIVATE dragoman_engine uses_emulation)

add_executable(write-tiny-models support/write_tiny_models.cpp)
target_link_libraries(write-tiny-models PRIVATE test_support)
