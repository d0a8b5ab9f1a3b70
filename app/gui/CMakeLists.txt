find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets Svg Network)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources main.cpp)
add_library(dragoman_gui STATIC ${sources})
set_target_properties(dragoman_gui PROPERTIES AUTOMOC ON)
target_link_libraries(dragoman_gui PUBLIC dragoman_engine Qt6::Widgets Qt6::Svg Qt6::Network PRIVATE dragoman_server)
# The engine has members named `slots`.
target_compile_definitions(dragoman_gui PUBLIC QT_NO_KEYWORDS)
compile_by_folder(dragoman_gui)
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(dragoman_gui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})

add_executable(dragoman main.cpp)
target_link_libraries(dragoman PRIVATE dragoman_gui)
