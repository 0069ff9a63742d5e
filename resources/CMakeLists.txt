# Embeds the fonts in a target, since a bare machine has none. The icons are the glyphs of one of them.
function(sidelobe_embed_fonts target)
    foreach(name Inter-Regular.otf Inter-SemiBold.otf MaterialIcons-Regular.ttf)
        string(MAKE_C_IDENTIFIER SIDELOBE_FONT_${name} font)
        find_file(${font} ${name} REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/share/fonts
            PATH_SUFFIXES opentype/inter truetype/material-design-icons-iconfont)
        set_source_files_properties(${${font}} PROPERTIES QT_RESOURCE_ALIAS ${name})
        list(APPEND fonts ${${font}})
    endforeach()
    qt_add_resources(${target} fonts PREFIX /fonts FILES ${fonts})
endfunction()

# Embeds the benchmark results that were measured for the release.
function(sidelobe_embed_benchmarks target)
    file(GLOB results CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/benchmarks/*.json)
    if(results)
        qt_add_resources(${target} benchmarks BASE ${CMAKE_CURRENT_FUNCTION_LIST_DIR} PREFIX / FILES ${results})
    endif()
endfunction()

# Embeds docs/, for the window's Help. Qt compiles each resource of a static library in a target of its own, so an
# edit of a page compiles neither the window nor the pictures.
function(sidelobe_embed_manual target)
    set(docs ${PROJECT_SOURCE_DIR}/docs)
    file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${docs}/*.md)
    file(GLOB_RECURSE pictures CONFIGURE_DEPENDS ${docs}/pictures/*.png)
    qt_add_resources(${target} manual_pages BASE ${docs} PREFIX /manual FILES ${pages})
    qt_add_resources(${target} manual_pictures BASE ${docs} PREFIX /manual FILES ${pictures} OPTIONS --no-compress)
endfunction()
