cmake_minimum_required(VERSION 3.16)
project(SidelobeExample C)

find_package(Sidelobe 0.1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE Sidelobe::sidelobe $<$<BOOL:${UNIX}>:m>)
