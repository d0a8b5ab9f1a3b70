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

# A library of all the sources in some folders. scripts/layers.py has the order of the folders.
function(add_part name)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
    add_library(${name} STATIC ${sources})
    compile_by_folder(${name})
endfunction()

# The core is all that translating text needs. Its base, which has no network, is also that of the file readers.
add_part(dragoman_base support types text language numbers segmentation quality bitext tokenizer checkpoints)
target_sources(dragoman_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/resources.cpp)
target_include_directories(dragoman_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(dragoman_base
    PUBLIC dragoman_kernels nlohmann_json::nlohmann_json
    PRIVATE ICU::uc ICU::i18n PkgConfig::RE2 ${CLD2_LIBRARY} ${SENTENCEPIECE_LIBRARY} PkgConfig::ZIP
        ZLIB::ZLIB PkgConfig::ZSTD PkgConfig::YAML pugixml::pugixml LibArchive::LibArchive)
add_part(dragoman_core http network sentence search library api remote preparation devices model pipeline scheduler facade)
target_include_directories(dragoman_core SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(dragoman_core PUBLIC dragoman_base PRIVATE Eigen3::Eigen OpenSSL::Crypto LibArchive::LibArchive)

# The optional parts.
add_part(dragoman_documents documents)
target_link_libraries(dragoman_documents PUBLIC dragoman_base PRIVATE EXPAT::EXPAT PkgConfig::MARKDOWN)
add_part(dragoman_metrics metrics)
target_link_libraries(dragoman_metrics PUBLIC dragoman_base)
add_part(dragoman_storage storage document_jobs)
target_link_libraries(dragoman_storage PUBLIC dragoman_core dragoman_documents dragoman_metrics PRIVATE SQLite::SQLite3)
add_part(dragoman_install install)
target_link_libraries(dragoman_install PUBLIC dragoman_core dragoman_metrics)
add_part(dragoman_compare compare)
target_link_libraries(dragoman_compare PUBLIC dragoman_core dragoman_metrics)

add_library(dragoman_engine INTERFACE)
target_link_libraries(dragoman_engine INTERFACE dragoman_storage dragoman_install dragoman_compare)

# Every weight of a model passes through these files.
set_source_files_properties(checkpoints/stored_tensor.cpp checkpoints/containers/ggml_blocks.cpp support/fast_hash.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
leave_unsanitized(preparation/low_rank.cpp)
