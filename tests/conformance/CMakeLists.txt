# One program, run once for each back end.
sidelobe_tests(core sl_engine sl_reference)
add_dependencies(conformance_operations_test sidelobe-test-worker)
if(TARGET sidelobe-gpu)
    add_dependencies(conformance_operations_test sidelobe-gpu)
endif()
get_test_property(conformance_operations_test ENVIRONMENT environment)
get_test_property(conformance_operations_test SKIP_REGULAR_EXPRESSION skipped)
foreach(backend test-worker gpu)
    add_test(NAME conformance_${backend} COMMAND conformance_operations_test)
    set_tests_properties(conformance_${backend} PROPERTIES LABELS core TIMEOUT 600
        SKIP_REGULAR_EXPRESSION "${skipped}" ENVIRONMENT "${environment};SIDELOBE_TEST_BACKEND=${backend}")
endforeach()
