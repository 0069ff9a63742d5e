# A copy of the library, with the test worker beside it in place of the real one.
set(withWorker ${CMAKE_CURRENT_BINARY_DIR}/with-worker)
set(copy ${withWorker}/libsidelobe${CMAKE_SHARED_LIBRARY_SUFFIX})
add_custom_command(OUTPUT ${copy} DEPENDS libsidelobe sidelobe-test-worker sidelobe-reader
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:libsidelobe> ${copy}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:sidelobe-reader> ${withWorker}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:sidelobe-test-worker>
        ${withWorker}/sidelobe-gpu${CMAKE_EXECUTABLE_SUFFIX})

add_executable(capi_host host.cpp)
target_include_directories(capi_host PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(capi_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_executable(capi_example ${PROJECT_SOURCE_DIR}/examples/c/example.c)
target_link_libraries(capi_example PRIVATE libsidelobe m)
add_custom_target(capi_tests ALL DEPENDS ${copy} capi_host capi_example)

function(sidelobe_capi_test name)
    add_test(NAME capi_${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set(environment SIDELOBE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/capi SIDELOBE_BUILD=${PROJECT_BINARY_DIR})
    set_tests_properties(capi_${name} PROPERTIES LABELS capi TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

foreach(scenario unload exit-in-calls arithmetic)
    sidelobe_capi_test(${scenario} capi_host ${copy} ${scenario})
endforeach()
sidelobe_capi_test(example_c capi_example)

find_program(SIDELOBE_PYTHON python3 HINTS /usr/bin)
if(SIDELOBE_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    file(GLOB files CONFIGURE_DEPENDS *_test.py)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM stem)
        sidelobe_capi_test(${stem} ${SIDELOBE_PYTHON} -B -m unittest -v ${stem})
    endforeach()
endif()
