find_package(Boost 1.74 REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

add_library(dragoman_server STATIC
    forms.cpp
    gate.cpp
    http_server.cpp
    libre_translate.cpp
    microsoft_translator.cpp
    model_host.cpp
    model_routes.cpp
    opennmt_config.cpp
    opennmt_routes.cpp
    server.cpp
    server_config.cpp
    text_service.cpp)
target_link_libraries(dragoman_server PUBLIC dragoman_engine PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::RE2)
compile_by_folder(dragoman_server)
set_source_files_properties(http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
