add_library(dragoman_platform STATIC
    child_process.cpp
    core_count.cpp
    files.cpp
    mapped_file.cpp
    memory.cpp
    streams.cpp
    system.cpp)
target_include_directories(dragoman_platform PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(dragoman_platform PUBLIC fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
compile_by_folder(dragoman_platform)
