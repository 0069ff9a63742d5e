# Adds each of the folders that has a CMakeLists.txt.
function(sidelobe_folders)
    foreach(folder IN LISTS ARGN)
        file(GLOB list CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.tx[t])
        if(list)
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()

# The sources in and below the current folder, less those for another system.
function(sidelobe_sources result)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    if(WIN32)
        list(FILTER sources EXCLUDE REGEX "_posix\\.cpp$")
    else()
        list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
    endif()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder the static library sl_NAME. The other arguments go to target_link_libraries.
function(sidelobe_library name)
    sidelobe_sources(sources)
    add_library(sl_${name} STATIC ${sources})
    target_include_directories(sl_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(sl_${name} ${ARGN})
endfunction()

# Makes each *_test.cpp in the current folder a Qt Test program, FOLDER_NAME_test, that links the other arguments.
# The target LABEL_tests builds them. Tests run in the checkout's root, and keep their cache in the build folder.
function(sidelobe_tests label)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
    cmake_path(GET folder FILENAME prefix)
    if(NOT TARGET ${label}_tests)
        add_custom_target(${label}_tests)
    endif()
    file(GLOB files CONFIGURE_DEPENDS *_test.cpp)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM stem)
        set(test ${prefix}_${stem})
        add_executable(${test} ${file})
        set_target_properties(${test} PROPERTIES AUTOMOC ON)
        target_link_libraries(${test} PRIVATE sl_testing ${ARGN})
        add_dependencies(${label}_tests ${test})
        add_test(NAME ${test} COMMAND ${test} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(${test} PROPERTIES LABELS ${label} TIMEOUT 600
            SKIP_REGULAR_EXPRESSION "Totals: [0-2] passed, 0 failed, [1-9][0-9]* skipped"
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;SIDELOBE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/${test}")
    endforeach()
endfunction()
