find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)

set(catalogue ${PROJECT_SOURCE_DIR}/models/catalogue.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalogue})
file(READ ${catalogue} CATALOGUE_JSON)
configure_file(library/catalogue_json.h.in generated/catalogue_json.h @ONLY)

add_library(dragoman_engine STATIC
    checkpoints/bart_layout.cpp
    checkpoints/hugging_face.cpp
    checkpoints/marian.cpp
    checkpoints/pickle.cpp
    checkpoints/position_tables.cpp
    checkpoints/safetensors.cpp
    checkpoints/stored_tensor.cpp
    checkpoints/t5.cpp
    checkpoints/tokenizer.cpp
    checkpoints/torch_file.cpp
    checkpoints/zip_archive.cpp
    library/catalogue.cpp
    library/checksum.cpp
    library/http.cpp
    library/hub_download.cpp
    library/hub_listing.cpp
    library/library.cpp
    metrics/ceiling.cpp
    metrics/chrf.cpp
    network/network.cpp
    network/packed_file.cpp
    network/weight_cache.cpp
    network/weights.cpp
    screen/low_rank.cpp
    screen/prepared_screen.cpp
    screen/screen_trial.cpp
    screen/state_sample.cpp
    search/batch.cpp
    search/beam_search.cpp
    search/greedy_search.cpp
    search/search.cpp
    search/searcher.cpp
    service/installer.cpp
    service/job_run.cpp
    service/model.cpp
    service/settings.cpp
    service/translation.cpp
    service/translator.cpp
    support/files.cpp
    support/folders.cpp
    support/json_file.cpp
    text/languages.cpp
    text/sentences.cpp
    text/unicode.cpp)
target_include_directories(dragoman_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(dragoman_engine PUBLIC DRAGOMAN_VERSION="${PROJECT_VERSION}")
target_link_libraries(dragoman_engine
    PUBLIC dragoman_kernels fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE Eigen3::Eigen ICU::uc CURL::libcurl OpenSSL::Crypto PkgConfig::ZIP ${SENTENCEPIECE_LIBRARY})
