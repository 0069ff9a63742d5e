find_program(SIDELOBE_PYTHON python3 HINTS /usr/bin)
if(SIDELOBE_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME docs_manual COMMAND ${SIDELOBE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py -v)
    set_tests_properties(docs_manual PROPERTIES LABELS docs TIMEOUT 900
        ENVIRONMENT SIDELOBE_CLI=$<TARGET_FILE:sidelobe-cli>)
endif()
