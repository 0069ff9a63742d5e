# The system's Python, which has the SciPy that tools/packages.txt names.
find_program(SIDELOBE_PYTHON python3 HINTS /usr/bin)
if(CMAKE_CROSSCOMPILING OR NOT SIDELOBE_PYTHON)
    return()
endif()

add_executable(sidelobe-test-cli test_cli.cpp)
target_link_libraries(sidelobe-test-cli PRIVATE sl_cli sl_protocol sl_cpu sl_reference)
add_dependencies(sidelobe-test-cli sidelobe-test-worker sidelobe-reader)

pkg_check_modules(SOAPY QUIET IMPORTED_TARGET SoapySDR>=0.8)
if(SOAPY_FOUND)
    add_library(sidelobe-test-radio MODULE test_radio.cpp)
    target_link_libraries(sidelobe-test-radio PRIVATE PkgConfig::SOAPY)
    set_target_properties(sidelobe-test-radio PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-radio)
endif()

file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    add_test(NAME cli_${stem} COMMAND ${SIDELOBE_PYTHON} -B -m unittest -v ${stem}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(cli_${stem} PROPERTIES LABELS cli TIMEOUT 600
        ENVIRONMENT "SIDELOBE_CLI=$<TARGET_FILE:sidelobe-cli>;PYTHONPATH=${PROJECT_BINARY_DIR}/python;SIDELOBE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/cli_${stem}")
endforeach()
set_tests_properties(cli_bits_test cli_edges_test cli_evm_test cli_record_devices_test
    cli_pictures_test cli_report_test cli_recordings_test cli_cache_test cli_isolation_test
    PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
