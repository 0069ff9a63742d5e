# The icon, the version and the manifest that a Windows program carries.
enable_language(RC)
find_program(SIDELOBE_RSVG rsvg-convert REQUIRED)
find_program(SIDELOBE_ICOTOOL icotool REQUIRED)

set(drawings "")
foreach(size 16 24 32 48 64 256)
    list(APPEND drawings COMMAND ${SIDELOBE_RSVG} --width ${size} -o icon-${size}.png ${desktop}/sidelobe.svg)
endforeach()
add_custom_command(OUTPUT ${icon} DEPENDS ${desktop}/sidelobe.svg ${drawings}
    COMMAND ${SIDELOBE_ICOTOOL} --create -o ${icon}
        icon-16.png icon-24.png icon-32.png icon-48.png icon-64.png --raw icon-256.png)

function(sidelobe_windows_resources program description license)
    set(script ${PROJECT_BINARY_DIR}/${program}.rc)
    get_target_property(type ${program} TYPE)
    string(COMPARE EQUAL ${type} SHARED_LIBRARY IS_LIBRARY)
    configure_file(${desktop}/windows.rc.in ${script} @ONLY)
    set_source_files_properties(${script} PROPERTIES OBJECT_DEPENDS "${icon};${desktop}/sidelobe.manifest")
    add_library(${program}-resources OBJECT ${script})
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:${program}-resources>)
endfunction()
