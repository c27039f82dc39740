cmake_minimum_required(VERSION 3.16)
project(hello CXX)

# Point CMAKE_PREFIX_PATH at the unpacked SDK.
find_package(cuelight 0.1 REQUIRED)

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE cuelight::cuelight)

add_executable(hello_static hello.cpp)
target_link_libraries(hello_static PRIVATE cuelight::static)
